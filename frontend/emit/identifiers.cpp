#include "frontend/emit/identifiers.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <charconv>
#include <cmath>

namespace dz::emit {
namespace {

llvm::StringSet<> set_of(llvm::StringRef words) {
  llvm::StringSet<> set;
  for (const llvm::StringRef word : llvm::split(words, ' ')) set.insert(word);
  return set;
}

bool is_reserved(llvm::StringRef name) {
#define DZ_RESERVED(words) words " "
#define DZ_RESERVED_MODULE(words)
  static const llvm::StringSet<> names = set_of(
#include "frontend/emit/reserved_names.def"
  );
  return names.contains(name);
}

// The words that mangled names give a meaning to.
bool is_mangling_word(llvm::StringRef name) {
  static const llvm::StringSet<> types =
      set_of("void bool char i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 str cstr Kind");
  static const llvm::StringSet<> forms =
      set_of("ref mut const ptr mutptr slice array opt range tuple fn view try of in path");
  return types.contains(name) || forms.contains(name.rtrim("0123456789"));
}

// Letters that every compiler accepts in a name without a warning: long in Unicode, and unchanged by normalisation.
bool is_portable(llvm::StringRef name) {
  if (llvm::isASCII(name)) return true;
  static constexpr std::array<std::pair<llvm::UTF32, llvm::UTF32>, 9> letters{{{0, 0x7F},
                                                                               {0xC0, 0x17E},
                                                                               {0x391, 0x3CE},
                                                                               {0x400, 0x45F},
                                                                               {0x3041, 0x3093},
                                                                               {0x30A1, 0x30F6},
                                                                               {0x30FC, 0x30FC},
                                                                               {0x4E00, 0x9FA5},
                                                                               {0xAC00, 0xD7A3}}};
  for (const llvm::UTF8* next = name.bytes_begin(); next != name.bytes_end();) {
    llvm::UTF32 c = 0;
    if (convertUTF8Sequence(&next, name.bytes_end(), &c, llvm::strictConversion) != llvm::conversionOK) return false;
    if (llvm::none_of(letters, [&](auto range) { return c >= range.first && c <= range.second; })) return false;
  }
  return true;
}

// The implementation's names and the generator's. An added `_` could make one such name another, as with `__LINE_`.
bool needs_prefix(llvm::StringRef name) {
  return name.starts_with("dz_") || name.starts_with("DZ_") ||
         (name.size() > 1 && name[0] == '_' && (name[1] == '_' || llvm::isUpper(name[1])));
}

}  // namespace

bool is_runtime_name(llvm::StringRef name) {
#define DZ_RESERVED(words)
#define DZ_RESERVED_MODULE(words) words " "
  static const llvm::StringSet<> names = set_of(
#include "frontend/emit/reserved_names.def"
  );
  return names.contains(name);
}

std::string identifier(llvm::StringRef name) {
  if (!is_portable(name)) return "dz_x" + llvm::toHex(name);
  if (needs_prefix(name)) return ("dz_" + name).str();
  const llvm::StringRef bare = name.rtrim('_');
  return bare.contains("__") || is_reserved(bare) ? (name + "_").str() : name.str();
}

std::string namespace_identifier(llvm::StringRef name) {
  return is_runtime_name(name.rtrim('_')) && !needs_prefix(name) ? (name + "_").str() : identifier(name);
}

std::string stem(llvm::StringRef name) {
  const bool is_plain = is_portable(name) && !needs_prefix(name) && !name.contains("__") && !name.ends_with("_");
  return is_plain ? name.str() : "dz_" + word(name);
}

std::string word(llvm::StringRef name) {
  if (!is_portable(name)) return "0" + llvm::toHex(name);
  if (!name.contains('_') && !is_mangling_word(name)) return name.str();
  return (llvm::Twine(name.size()) + name + (name.ends_with("_") ? "E" : "")).str();
}

std::string string_literal(llvm::StringRef text) {
  std::string literal = "\"";
  size_t escaped_until = 0;
  for (const auto [i, c] : llvm::enumerate(text)) {
    const auto byte = static_cast<unsigned char>(c);
    // U+2000 to U+207F hold the direction controls, which compilers warn of. A path need not be UTF-8 at all.
    if (byte >= 0x80 && i >= escaped_until && (byte & 0xC0U) != 0x80) {
      const llvm::StringRef rest = text.drop_front(i);
      if (rest.starts_with("\xE2\x80") || rest.starts_with("\xE2\x81") ||
          llvm::isLegalUTF8Sequence(rest.bytes_begin(), rest.bytes_end()) == 0) {
        escaped_until = i + 3;
      }
    }
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) {
      literal += {'\\', c};
    } else if (c == '\n' || c == '\t') {
      literal += c == '\n' ? "\\n" : "\\t";
    } else if (byte < 0x20 || byte == 0x7F || (byte >= 0x80 && i < escaped_until)) {
      literal += {'\\', llvm::hexdigit(byte >> 6U), llvm::hexdigit((byte >> 3U) & 7U), llvm::hexdigit(byte & 7U)};
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

std::string char_literal(uint32_t code_point) {
  if (code_point == '\n') return "U'\\n'";
  if (code_point < 0x20 || code_point >= 0x7F) return "U'\\x" + llvm::utohexstr(code_point) + "'";
  const auto c = static_cast<char>(code_point);
  return std::string(c == '\'' || c == '\\' ? "U'\\" : "U'") + c + '\'';
}

std::string float_literal(double value, bool is_f32) {
  const std::string suffix = is_f32 ? "f" : "";
  if (std::isnan(value)) return "__builtin_nan" + suffix + "(\"\")";
  if (std::isinf(value)) return (value < 0 ? "-__builtin_inf" : "__builtin_inf") + suffix + "()";
  std::array<char, 32> digits{};
  const std::to_chars_result end = is_f32 ? std::to_chars(digits.begin(), digits.end(), static_cast<float>(value))
                                          : std::to_chars(digits.begin(), digits.end(), value);
  const std::string text(digits.data(), end.ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
}

}  // namespace dz::emit
