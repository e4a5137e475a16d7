// Copying, comparing, searching and decoding text.
#include "support.h"

namespace dz::native {
namespace {

constexpr uint32_t ill_formed = 0xFFFD << 8 | 1;

// The offset of the first byte from `at` on that is not ASCII, or the length.
size_t skip_ascii(Str text, size_t at) {
  while (at + 8 <= text.len && (load<uint64_t>(text.ptr + at) & 0x8080808080808080) == 0) at += 8;
  while (at < text.len && text.ptr[at] < 0x80) ++at;
  return at;
}

// Copies between one and two words' worth of bytes.
template <class Word>
void copy_ends(uint8_t* target, Str text) {
  const size_t last = text.len - sizeof(Word);
  store(target, load<Word>(text.ptr));
  store(target + last, load<Word>(text.ptr + last));
}

}  // namespace

void copy_text(uint8_t* target, Str text) {
  if (text.len > 16) {
    memcpy(target, text.ptr, text.len);
  } else if (text.len >= 8) {
    copy_ends<uint64_t>(target, text);
  } else if (text.len >= 4) {
    copy_ends<uint32_t>(target, text);
  } else if (text.len > 0) {
    target[0] = text.ptr[0];
    target[text.len / 2] = text.ptr[text.len / 2];
    target[text.len - 1] = text.ptr[text.len - 1];
  }
}

int32_t compare_text(Str a, Str b) {
  const size_t common = number::min(a.len, b.len);
  const int order = common == 0 ? 0 : memcmp(a.ptr, b.ptr, common);
  if (order != 0 || a.len == b.len) return order;
  return a.len < b.len ? -1 : 1;
}

Optional<size_t> find_text(Str text, Str needle) {
  if (needle.len == 0) return {0, true};
  if (needle.len > text.len) return {};
  const void* found =
      needle.len == 1 ? memchr(text.ptr, needle.ptr[0], text.len) : memmem(text.ptr, text.len, needle.ptr, needle.len);
  if (found == nullptr) return {};
  return {str_between(text.ptr, static_cast<const uint8_t*>(found)).len, true};
}

uint32_t decode_utf8(Str text, size_t at) {
  const uint32_t lead = text.ptr[at];
  if (lead < 0x80) return lead << 8 | 1;
  const uint32_t width = number::leading_zeros(static_cast<uint8_t>(~lead));
  if (width < 2 || width > 4 || width > text.len - at) return ill_formed;
  uint32_t value = lead & (0x7F >> width);
  for (uint32_t i = 1; i < width; ++i) {
    if (!is_continuation(text.ptr[at + i])) return ill_formed;
    value = value << 6 | (text.ptr[at + i] & 0x3F);
  }
  static constexpr uint32_t least_of_width[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < least_of_width[width] || value > 0x10FFFF || is_surrogate) return ill_formed;
  return value << 8 | width;
}

Str encode_utf8(char32_t c) {
  static thread_local uint8_t bytes[4];
  if (c < 0x80) {
    bytes[0] = static_cast<uint8_t>(c);
    return {bytes, 1};
  }
  size_t width = 2;
  if (c >= 0x800) width = c < 0x10000 ? 3 : 4;
  for (size_t i = width - 1; i > 0; --i, c >>= 6) bytes[i] = static_cast<uint8_t>(0x80 | (c & 0x3F));
  bytes[0] = static_cast<uint8_t>(0xFF00 >> width | c);
  return {bytes, width};
}

bool is_utf8(Slice<const uint8_t> bytes) {
  const Str text{bytes.ptr, bytes.len};
  for (size_t at = skip_ascii(text, 0); at < text.len;) {
    const uint32_t decoded = decode_utf8(text, at);
    if (decoded == ill_formed) return false;
    at = skip_ascii(text, at + (decoded & 0xFF));
  }
  return true;
}

size_t count_chars(Str text) {
  size_t count = text.len;
  for (size_t at = skip_ascii(text, 0); at < text.len;) {
    const size_t width = decode_utf8(text, at) & 0xFF;
    count -= width - 1;
    at = skip_ascii(text, at + width);
  }
  return count;
}

}  // namespace dz::native
