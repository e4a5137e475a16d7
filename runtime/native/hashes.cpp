// The hash of text, and the wide product that it is made from.
#include "support.h"

uint64_t dz::number::multiply_high(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> 64);
#else
  constexpr uint64_t low = 0xFFFFFFFF;
  const uint64_t first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  const uint64_t second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
#endif
}

namespace dz::native {
namespace {

// Mixes sixteen bytes into `state`, by folding the halves of one wide product. The constants are digits of pi.
uint64_t absorb(uint64_t state, uint64_t first, uint64_t second) {
  const uint64_t a = first ^ 0x243F6A8885A308D3;
  const uint64_t b = second ^ state ^ 0x13198A2E03707344;
  return (a * b) ^ number::multiply_high(a, b);
}

}  // namespace

// The last reads overlap earlier ones, so there is no loop over single bytes. Every target is little-endian.
uint64_t hash_text(Str text) {
  const uint8_t* bytes = text.ptr;
  const size_t n = text.len;
  uint64_t state = 0;
  if (n > 16) {
    for (size_t at = 0; at + 16 < n; at += 16) {
      state = absorb(state, load<uint64_t>(bytes + at), load<uint64_t>(bytes + at + 8));
    }
    state = absorb(state, load<uint64_t>(bytes + n - 16), load<uint64_t>(bytes + n - 8));
  } else if (n >= 4) {
    // Four words cover any length from 4 to 16, with no branch on it.
    const size_t inner = n / 8 * 4;
    const auto word = [bytes](size_t at) -> uint64_t { return load<uint32_t>(bytes + at); };
    state = absorb(state, word(0) << 32 | word(inner), word(n - 4) << 32 | word(n - 4 - inner));
  } else if (n > 0) {
    state = absorb(state, uint64_t{bytes[0]} << 16 | uint64_t{bytes[n / 2]} << 8 | bytes[n - 1], 0);
  }
  return absorb(0, state, n);
}

}  // namespace dz::native
