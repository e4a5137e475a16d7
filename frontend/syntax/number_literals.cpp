// Integer and float literals. A number is first cut into its parts, then judged, so a malformed one is one token.
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

#include <charconv>
#include <limits>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/literals.h"

namespace dz::syntax {
namespace {

struct Number {
  llvm::StringRef whole;
  llvm::StringRef digits;  // between the prefix and the suffix: separators, fraction and exponent included
  llvm::StringRef suffix;
  unsigned radix = 10;
  bool is_float = false;
  bool has_extra_fraction = false;
};

unsigned radix_of_prefix(char letter) {
  switch (letter) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 10;
  }
}

const char* skip_decimal_digits(const char* at) {
  while (llvm::isDigit(*at) || *at == '_') ++at;
  return at;
}

bool starts_fraction(const char* at) { return at[0] == '.' && llvm::isDigit(at[1]); }

const char* skip_fraction_and_exponent(const char* at) {
  if (starts_fraction(at)) at = skip_decimal_digits(at + 1);
  if (*at != 'e' && *at != 'E') return at;
  const char* exponent = at[1] == '+' || at[1] == '-' ? at + 2 : at + 1;
  return llvm::isDigit(*exponent) ? skip_decimal_digits(exponent) : at;
}

Number cut_number(const char* start) {
  Number number;
  if (*start == '0') number.radix = radix_of_prefix(start[1]);
  const char* const digits = number.radix == 10 ? start : start + 2;
  const char* at = skip_decimal_digits(digits);
  if (number.radix == 10) {
    const char* const integer_end = at;
    at = skip_fraction_and_exponent(at);
    number.is_float = at != integer_end;
  } else {
    // An `f` is a digit only in hex; elsewhere it starts a suffix.
    while (*at == '_' || (llvm::isHexDigit(*at) && (number.radix == 16 || *at != 'f'))) ++at;
  }
  number.digits = {digits, static_cast<size_t>(at - digits)};
  while (starts_fraction(at)) {
    number.has_extra_fraction = true;
    at = skip_fraction_and_exponent(at);
  }
  const char* const suffix = at;
  while (is_ascii_name_byte(*at)) ++at;
  number.suffix = {suffix, static_cast<size_t>(at - suffix)};
  number.whole = {start, static_cast<size_t>(at - start)};
  return number;
}

NameId suffix_type(llvm::StringRef suffix) {
  if (suffix.empty()) return NameId::none;
  return llvm::StringSwitch<NameId>(suffix)
      .Case("i8", NameId::i8)
      .Case("i16", NameId::i16)
      .Case("i32", NameId::i32)
      .Case("i64", NameId::i64)
      .Case("isize", NameId::isize)
      .Case("u8", NameId::u8)
      .Case("u16", NameId::u16)
      .Case("u32", NameId::u32)
      .Case("u64", NameId::u64)
      .Case("usize", NameId::usize)
      .Case("f", NameId::f32)
      .Case("f32", NameId::f32)
      .Case("f64", NameId::f64)
      .Default(NameId::none);
}

bool is_float_type(NameId type) { return type == NameId::f32 || type == NameId::f64; }

// `3x7`, `0X1F`, `0z12`: what was cut off as a suffix was meant as a radix letter and digits.
bool has_bad_prefix(const Number& number) {
  if (number.radix != 10 || number.is_float || number.suffix.size() < 2) return false;
  const char letter = llvm::toLower(number.suffix.front());
  const llvm::StringRef rest = number.suffix.drop_front();
  if (radix_of_prefix(letter) != 10) return llvm::all_of(rest, [](char c) { return llvm::isHexDigit(c) || c == '_'; });
  return number.digits == "0" && !llvm::StringRef("iuf").contains(letter) && llvm::isDigit(rest.front());
}

bool check_shape(const Number& number, Span span, Diagnostics& diagnostics) {
  if (number.has_extra_fraction) {
    diagnostics.error(
        Code::MalformedNumber, span,
        number.radix == 10 ? "this number has a second fraction" : "only a decimal number has a fraction");
  } else if (number.digits.empty() || number.digits.front() == '_') {
    diagnostics.error(Code::MalformedNumber, span, "a digit must follow `{0}`", number.whole.take_front(2));
  } else if (has_bad_prefix(number)) {
    diagnostics.error(Code::MalformedNumber, span, "this number has no valid prefix")
        .help("the prefixes are `0x`, `0o` and `0b`");
  } else if (number.whole.back() == '_') {
    diagnostics.error(Code::TrailingSeparator, span, "a number cannot end in `_`").help("remove the last `_`");
  } else if (number.is_float && (number.digits.contains("_.") || number.digits.contains_insensitive("_e"))) {
    diagnostics.error(Code::MalformedNumber, span, "`_` must stand between digits, or before a suffix");
  } else {
    return true;
  }
  return false;
}

// The type that a suffix of C or C++ stands for.
llvm::StringRef type_of_c_suffix(const Number& number) {
  const std::string suffix = number.suffix.lower();
  if (suffix == "f") return "f32";
  if (number.is_float) return suffix == "d" || suffix == "l" ? "f64" : "";
  return llvm::StringSwitch<llvm::StringRef>(suffix)
      .Case("u", "u32")
      .Cases({"l", "ll"}, "i64")
      .Cases({"ul", "lu", "ull", "llu"}, "u64")
      .Cases({"uz", "zu"}, "usize")
      .Default("");
}

void report_unknown_suffix(const Number& number, Span span, Diagnostics& diagnostics) {
  Diagnostic& error = diagnostics.error(Code::BadSuffix, span, "`{0}` is not a suffix of numbers", number.suffix)
                          .help("a suffix is the name of an integer or float type, such as `u8` or `f32`");
  if (const llvm::StringRef type = type_of_c_suffix(number); !type.empty()) {
    const std::string advice = ("write `" + number.whole.drop_back(number.suffix.size()) + type + "`").str();
    error.help(advice).suggest({advice, false, {{span, type.str()}}});
  }
}

bool check_suffix(const Number& number, NameId type, Span span, Diagnostics& diagnostics) {
  if (number.suffix.empty()) return true;
  span.begin = span.end - static_cast<uint32_t>(number.suffix.size());
  if (type == NameId::none) {
    report_unknown_suffix(number, span, diagnostics);
  } else if (number.is_float && !is_float_type(type)) {
    diagnostics.error(Code::BadSuffix, span, "a float cannot have the integer suffix `{0}`", number.suffix);
  } else if (number.radix != 10 && is_float_type(type)) {
    diagnostics.error(Code::BadSuffix, span, "only a decimal number can have the suffix `{0}`", number.suffix);
  } else {
    return true;
  }
  return false;
}

// Whether a float that is out of range is too large, not too small.
bool is_huge(llvm::StringRef decimal) {
  const size_t exponent_at = std::min(decimal.find_first_of("eE"), decimal.size());
  const llvm::StringRef mantissa = decimal.take_front(exponent_at);
  llvm::StringRef exponent_text = decimal.substr(exponent_at + 1);
  exponent_text.consume_front("+");
  int32_t exponent = 0;
  if (!exponent_text.empty() && exponent_text.getAsInteger(10, exponent)) return !exponent_text.starts_with("-");
  const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
  return point - static_cast<int64_t>(mantissa.find_first_not_of("0.")) + exponent > 0;
}

template <class Float>
Float round_to(llvm::StringRef decimal) {
  Float value = 0;
  if (std::from_chars(decimal.begin(), decimal.end(), value).ec == std::errc{}) return value;
  return is_huge(decimal) ? std::numeric_limits<Float>::infinity() : 0;
}

FloatLiteral float_value(const Number& number, NameId type) {
  llvm::SmallString<32> decimal;
  llvm::copy_if(number.digits, std::back_inserter(decimal), [](char c) { return c != '_'; });
  return {round_to<double>(decimal), round_to<float>(decimal), type};
}

Payload integer_value(const Number& number, NameId type, const SourceText& text, Diagnostics& diagnostics) {
  IntLiteral literal{.suffix = type};
  for (const char& digit : number.digits) {
    if (digit == '_') continue;
    const uint64_t value = llvm::hexDigitValue(digit);
    if (value >= number.radix) {
      diagnostics.error(Code::DigitOutsideRadix, text.span(&digit, &digit + 1), "`{0}` is not {1} digit", digit,
                        number.radix == 2 ? "a binary" : "an octal");
      return Error{};
    }
    bool overflows = false;
    literal.magnitude = llvm::SaturatingMultiplyAdd<uint64_t>(literal.magnitude, number.radix, value, &overflows);
    literal.overflows |= overflows;
  }
  return literal;
}

}  // namespace

ScannedLiteral scan_number(const SourceText& text, const char* start, Diagnostics& diagnostics) {
  const Number number = cut_number(start);
  const char* const end = number.whole.end();
  const Span span = text.span(start, end);
  const NameId type = suffix_type(number.suffix);
  if (!check_shape(number, span, diagnostics) || !check_suffix(number, type, span, diagnostics)) return {end, Error{}};
  if (number.is_float || is_float_type(type)) return {end, float_value(number, type)};
  return {end, integer_value(number, type, text, diagnostics)};
}

}  // namespace dz::syntax
