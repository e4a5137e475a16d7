// The classes of character that the lexer tells apart.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>

namespace dz::syntax {

struct Character {
  uint32_t code_point;
  uint32_t bytes;
};

// `at` is the first byte of a character in valid UTF-8.
Character decode_character(const char* at);

// The offset of the first byte that is not valid UTF-8, or `StringRef::npos`.
size_t find_invalid_utf8(llvm::StringRef text);

// XID_Start or `_`.
bool starts_name(uint32_t code_point);
// XID_Continue.
bool continues_name(uint32_t code_point);
// White_Space.
bool is_blank(uint32_t code_point);
// Control and format characters, blank space, and whatever else Unicode lets a renderer draw as nothing.
bool is_invisible(uint32_t code_point);

inline bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

inline bool is_ascii_name_byte(char byte) {
  static constexpr auto table = [] {
    std::array<bool, 256> bytes{};
    for (size_t letter = 0; letter < 26; ++letter) bytes['a' + letter] = bytes['A' + letter] = true;
    for (size_t digit = 0; digit < 10; ++digit) bytes['0' + digit] = true;
    bytes['_'] = true;
    return bytes;
  }();
  return table[static_cast<unsigned char>(byte)];
}

}  // namespace dz::syntax
