// Character and string literals, and their escapes.
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>

#include <optional>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/literals.h"

namespace dz::syntax {
namespace {

// The closing quote, or else the end of the line.
const char* find_closing_quote(const SourceText& text, const char* start) {
  const char* at = start + 1;
  while (at != text.end && *at != '\n' && *at != *start) {
    const bool is_escape = *at++ == '\\';
    if (is_escape && at != text.end && *at != '\n') ++at;
  }
  return at;
}

bool is_scalar_value(uint32_t code_point) {
  return code_point <= 0x10FFFF && (code_point < 0xD800 || code_point > 0xDFFF);
}

// Each `take_` function removes what it reads from the front of `rest`, also when it gives nothing.

std::optional<uint32_t> take_hex_byte(llvm::StringRef& rest) {
  const llvm::StringRef digits = rest.take_front(2).take_while(llvm::isHexDigit);
  rest = rest.drop_front(digits.size());
  if (digits.size() != 2) return std::nullopt;
  return llvm::hexFromNibbles(digits[0], digits[1]);
}

std::optional<uint32_t> take_braced_scalar(llvm::StringRef& rest) {
  if (!rest.consume_front("{")) return std::nullopt;
  const llvm::StringRef digits = rest.take_while(llvm::isAlnum);
  rest = rest.drop_front(digits.size());
  uint32_t value = 0;
  if (!rest.consume_front("}") || digits.getAsInteger(16, value) || !is_scalar_value(value)) return std::nullopt;
  return value;
}

uint32_t take_plain_character(llvm::StringRef& rest) {
  const Character character = decode_character(rest.begin());
  rest = rest.drop_front(character.bytes);
  return character.code_point;
}

// After the backslash.
std::optional<uint32_t> take_escape(llvm::StringRef& rest) {
  switch (const uint32_t letter = take_plain_character(rest)) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '0': return 0;
    case '\\':
    case '"':
    case '\'': return letter;
    case 'x': return take_hex_byte(rest);
    case 'u': return take_braced_scalar(rest);
    default: return std::nullopt;
  }
}

const char* escape_help(char letter) {
  if (letter == 'x') return R"(`\x` takes exactly two hex digits, as in `\x1B`)";
  if (letter == 'u') return R"(`\u{...}` takes a Unicode scalar value in hex: up to 10FFFF, and not D800 to DFFF)";
  return R"(the escapes are `\n`, `\r`, `\t`, `\0`, `\\`, `\"`, `\'`, `\xNN` and `\u{...}`)";
}

std::optional<uint32_t> take_character(const SourceText& text, llvm::StringRef& rest, Diagnostics& diagnostics) {
  const char* const start = rest.begin();
  if (!rest.consume_front("\\")) return take_plain_character(rest);
  const std::optional<uint32_t> value = take_escape(rest);
  if (!value) {
    diagnostics
        .error(Code::BadEscape, text.span(start, rest.begin()), "`{0}` is not a valid escape",
               llvm::StringRef(start, rest.begin() - start))
        .help(escape_help(start[1]))
        .help(R"(for a backslash write `\\`, or put the text between backticks, where nothing is an escape)");
  }
  return value;
}

llvm::StringRef between(const char* open, const char* close) {
  return {open + 1, static_cast<size_t>(close - open - 1)};
}

}  // namespace

ScannedLiteral scan_character(const SourceText& text, const char* start, Diagnostics& diagnostics) {
  const char* const close = find_closing_quote(text, start);
  if (*close != '\'') {
    diagnostics.error(Code::BadCharLiteral, text.span(start, start + 1), "this character literal is not closed");
    return {close, Error{}, false};
  }
  llvm::StringRef rest = between(start, close);
  if (rest.empty()) {
    const char* const end = close[1] == '\'' ? close + 2 : close + 1;
    diagnostics.error(Code::BadCharLiteral, text.span(start, end), "a character literal cannot be empty")
        .help(R"(a quote is written `'\''`)");
    return {end, Error{}};
  }
  const std::optional<uint32_t> value = take_character(text, rest, diagnostics);
  if (!value) return {close + 1, Error{}};
  if (rest.empty()) return {close + 1, CharLiteral{*value}};
  diagnostics.error(Code::BadCharLiteral, text.span(start, close + 1), "a character literal holds only one character")
      .help("a string is written between double quotes");
  return {close + 1, Error{}};
}

ScannedLiteral scan_string(const SourceText& text, const char* start, Names& names, Diagnostics& diagnostics) {
  const char* const close = find_closing_quote(text, start);
  if (*close != '"') {
    diagnostics.error(Code::UnclosedString, text.span(start, close), "this string is not closed on its line")
        .help("add a `\"`; text that spans lines is written between backticks");
    return {close, Error{}, false};
  }
  llvm::StringRef rest = between(start, close);
  if (!rest.contains('\\')) return {close + 1, StringLiteral{names.intern(rest)}};

  llvm::SmallString<128> decoded;
  bool is_valid = true;
  while (!rest.empty()) {
    const std::optional<uint32_t> value = take_character(text, rest, diagnostics);
    is_valid &= value.has_value();
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* bytes_end = bytes.data();
    llvm::ConvertCodePointToUTF8(value.value_or(0), bytes_end);
    decoded.append(bytes.data(), bytes_end);
  }
  if (!is_valid) return {close + 1, Error{}};
  return {close + 1, StringLiteral{names.intern(decoded)}};
}

ScannedLiteral scan_raw_string(const SourceText& text, const char* start, Names& names, Diagnostics& diagnostics) {
  const char* const close = std::find(start + 1, text.end, '`');
  if (close != text.end) return {close + 1, StringLiteral{names.intern(between(start, close)), true}};
  diagnostics.error(Code::UnclosedRawString, text.span(start, start + 1), "this raw string is never closed")
      .label("it takes the rest of the file")
      .help("end it with a second backtick");
  return {close, Error{}, false};
}

bool has_only_bytes(llvm::StringRef literal) {
  for (size_t at = literal.find('\\'); at != llvm::StringRef::npos; at = literal.find('\\', at + 2)) {
    if (literal[at + 1] == 'u') return false;
  }
  return llvm::isASCII(literal);
}

}  // namespace dz::syntax
