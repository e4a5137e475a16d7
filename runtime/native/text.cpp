// Searching and decoding text.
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

// The text must have sixteen places where the needle could start. They are sifted sixteen at a time by the needle's
// first and last bytes.
Optional<size_t> find_short_needle(Str text, Str needle) {
  const size_t last = needle.len - 1;
  const size_t last_group = text.len - last - group_bytes;
  for (size_t at = 0;; at = number::min(at + group_bytes, last_group)) {
    uint32_t likely = bytes_equal_to(text.ptr + at, needle.ptr[0]);
    likely &= bytes_equal_to(text.ptr + at + last, needle.ptr[last]);
    for (; likely != 0; likely &= likely - 1) {
      const size_t start = at + number::trailing_zeros(likely);
      if (last < 2 || memcmp(text.ptr + start, needle.ptr, last) == 0) return {start, true};
    }
    if (at == last_group) return {};
  }
}

Optional<size_t> offset_in(Str text, const void* found) {
  if (found == nullptr) return {};
  return {str_between(text.ptr, static_cast<const uint8_t*>(found)).len, true};
}

bool is_whitespace(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

}  // namespace

Optional<size_t> find_text(Str text, Str needle) {
  if (needle.len == 0) return {0, true};
  if (needle.len > text.len) return {};
  if (needle.len == 1) return offset_in(text, memchr(text.ptr, needle.ptr[0], text.len));
  if (text.len - needle.len < group_bytes) {
    for (size_t at = 0; at <= text.len - needle.len; ++at) {
      if (text.ptr[at] == needle.ptr[0] && memcmp(text.ptr + at, needle.ptr, needle.len) == 0) return {at, true};
    }
    return {};
  }
  // For a longer needle, sifting could take quadratic time.
  if (needle.len <= 2 * group_bytes) return find_short_needle(text, needle);
  return offset_in(text, find_bytes(text, needle));
}

size_t find_whitespace(Str text) {
  size_t at = 0;
  for (; at + group_bytes <= text.len; at += group_bytes) {
    Group bytes;
    memcpy(&bytes, text.ptr + at, group_bytes);
    const uint32_t found = high_bits(Group((bytes == ' ') | (bytes - '\t' <= '\r' - '\t')));
    if (found != 0) return at + number::trailing_zeros(found);
  }
  while (at < text.len && !is_whitespace(text.ptr[at])) ++at;
  return at;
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
