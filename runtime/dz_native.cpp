// The bodies of dz_native.h and dz_prelude.h. They need only the C library, and the last section also POSIX.

// The same large files and clocks on every target, and `memmem`.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _FILE_OFFSET_BITS 64
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
// NOLINTEND(bugprone-reserved-identifier)

#include "dz_native.h"
#include "dz_prelude.h"

// NOLINTBEGIN(modernize-deprecated-headers): a target need not have a C++ library
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
// NOLINTEND(modernize-deprecated-headers)

namespace dz {
namespace {

Str str_of(const char* text) { return {reinterpret_cast<const uint8_t*>(text), strlen(text)}; }

Str str_between(const uint8_t* begin, const uint8_t* end) { return {begin, static_cast<size_t>(end - begin)}; }

template <class T>
T load(const void* source) {
  T value;
  memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
void store(void* target, T value) {
  memcpy(target, &value, sizeof value);
}

bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }

// Appends as much of `text` as fits.
template <size_t Capacity>
void append_clipped(uint8_t (&buffer)[Capacity], size_t& length, Str text) {
  const size_t count = number::min(text.len, Capacity - length);
  native::copy_text(buffer + length, {text.ptr, count});
  length += count;
}

// At most `limit` bytes of `text`, ending at a character boundary.
Str cut_to(Str text, size_t limit) {
  if (text.len <= limit) return text;
  while (limit > 0 && is_continuation(text.ptr[limit])) --limit;
  return {text.ptr, limit};
}

}  // namespace
}  // namespace dz

// ---- Memory ----

namespace dz::native {
namespace {

[[noreturn]] DZ_COLD void out_of_memory(size_t size, SourceLocation at) {
  panic_with("out of memory: cannot allocate {} bytes", at, size, 0, 0);
}

// Some C libraries align a block no further than its size.
bool malloc_aligns(size_t size, size_t align) { return align <= alignof(max_align_t) && align <= size; }

void* allocate_aligned(size_t size, size_t align) {
  void* block = nullptr;
  return posix_memalign(&block, number::max(align, sizeof block), number::max(size, 1)) == 0 ? block : nullptr;
}

template <class Word>
void exchange_word(uint8_t* a, uint8_t* b) {
  const Word held = load<Word>(a);
  store(a, load<Word>(b));
  store(b, held);
}

}  // namespace

uint8_t* heap_allocate(size_t size, size_t align, SourceLocation at) {
  void* block = malloc_aligns(size, align) ? malloc(size) : allocate_aligned(size, align);
  if (block == nullptr) out_of_memory(size, at);
  return static_cast<uint8_t*>(block);
}

uint8_t* heap_reallocate(uint8_t* block, size_t old_size, size_t new_size, size_t align, SourceLocation at) {
  if (block == nullptr) return heap_allocate(new_size, align, at);
  if (malloc_aligns(new_size, align)) {
    void* resized = realloc(block, new_size);
    if (resized == nullptr) out_of_memory(new_size, at);
    return static_cast<uint8_t*>(resized);
  }
  uint8_t* moved = heap_allocate(new_size, align, at);
  memcpy(moved, block, number::min(old_size, new_size));
  free(block);
  return moved;
}

void heap_free(uint8_t* block) { free(block); }

// Every caller's `size` is a constant, so that an optimised build is left with a few loads and stores.
void exchange_bytes(uint8_t* a, uint8_t* b, size_t size) {
  size_t at = 0;
  for (; at + 8 <= size; at += 8) exchange_word<uint64_t>(a + at, b + at);
  if ((size & 4) != 0) {
    exchange_word<uint32_t>(a + at, b + at);
    at += 4;
  }
  if ((size & 2) != 0) {
    exchange_word<uint16_t>(a + at, b + at);
    at += 2;
  }
  if ((size & 1) != 0) exchange_word<uint8_t>(a + at, b + at);
}

}  // namespace dz::native

// ---- Hashes ----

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

// ---- Text ----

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

// ---- Numbers as text ----

namespace dz::native {
namespace {

constexpr uint32_t max_exact_decimals = 1074;
constexpr uint32_t max_whole_digits = 309;

// Builds a number from its last digit to its first, in this thread's buffer.
class NumberText {
 public:
  NumberText() {
    static thread_local uint8_t buffer[max_whole_digits + max_exact_decimals + 32];
    first_ = end_ = buffer + sizeof buffer;
  }

  Str text() const { return str_between(first_, end_); }

  void prepend(char c) { *--first_ = static_cast<uint8_t>(c); }

  void prepend_decimal(uint64_t value) {
    uint8_t* first = first_;
    for (; value >= 100; value /= 100) {
      const auto pair = static_cast<uint32_t>(value % 100);
      *--first = static_cast<uint8_t>('0' + pair % 10);
      *--first = static_cast<uint8_t>('0' + pair / 10);
    }
    *--first = static_cast<uint8_t>('0' + value % 10);
    if (value >= 10) *--first = static_cast<uint8_t>('0' + value / 10);
    first_ = first;
  }

  void prepend_hex(uint64_t value, bool upper) {
    const char* digits = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    for (; value >= 16; value /= 16) prepend(digits[value % 16]);
    prepend(digits[value]);
  }

  void pad_with_zeros(size_t length) {
    while (text().len < length) prepend('0');
  }

  // Makes the last `decimals` digits a fraction.
  void insert_point(size_t decimals) {
    if (decimals == 0) return;
    pad_with_zeros(decimals + 1);
    const size_t whole = text().len - decimals;
    --first_;
    memmove(first_, first_ + 1, whole);
    first_[whole] = '.';
  }

  Str with_sign(bool negative) {
    if (negative) prepend('-');
    return text();
  }

 private:
  uint8_t* first_;
  uint8_t* end_;
};

// The magnitude of a finite float, as `mantissa * 2^exponent`.
struct BinaryFloat {
  uint64_t mantissa;
  int exponent;
  bool closer_below;  // at a power of two, the float below is half as far away as the one above
};

BinaryFloat decompose(uint64_t bits, int fraction_bits, int exponent_bits) {
  const uint64_t hidden = uint64_t{1} << fraction_bits;
  const uint64_t fraction = bits & (hidden - 1);
  const int biased = static_cast<int>(bits >> fraction_bits) & ((1 << exponent_bits) - 1);
  const int least_exponent = 2 - (1 << (exponent_bits - 1)) - fraction_bits;
  if (biased == 0) return {fraction, least_exponent, false};
  return {hidden | fraction, least_exponent + biased - 1, fraction == 0 && biased > 1};
}

BinaryFloat decompose(double value) { return decompose(load<uint64_t>(&value), 52, 11); }

BinaryFloat decompose(float value) { return decompose(load<uint32_t>(&value), 23, 8); }

// The whole part of `value * 2^twos * 10^tens`, computed exactly. For floats of everyday size that takes a few
// multiplications, and no table is needed for the others.
class Scaled {
 public:
  Scaled(uint64_t value, int twos, int tens) {
    limbs_[0] = static_cast<uint32_t>(value);
    limbs_[1] = static_cast<uint32_t>(value >> 32);
    trim();
    // Everything that multiplies comes first, so that rounding down at each division gives the right whole part.
    twos += tens;
    for (int left = tens; left > 0; left -= 13) multiply(number::pow(uint32_t{5}, number::min(left, 13)));
    for (int left = twos; left > 0; left -= 31) multiply(uint32_t{1} << number::min(left, 31));
    for (int left = -tens; left > 0; left -= 13) exact_ &= divide(number::pow(uint32_t{5}, number::min(left, 13))) == 0;
    if (twos < 0) shift_right(static_cast<size_t>(-twos));
  }

  bool is_exact() const { return exact_; }
  bool is_zero() const { return count_ == 0; }
  uint64_t low_bits() const { return uint64_t{limb(1)} << 32 | limb(0); }

  // Gives the remainder.
  uint32_t divide(uint32_t divisor) {
    uint64_t rest = 0;
    for (size_t i = count_; i-- > 0;) {
      rest = rest << 32 | limbs_[i];
      limbs_[i] = static_cast<uint32_t>(rest / divisor);
      rest %= divisor;
    }
    trim();
    return static_cast<uint32_t>(rest);
  }

  // Halves the value, which still had its fraction, to the nearest whole number. A tie goes to the even one.
  void halve_to_nearest() {
    const bool round_up = (limb(0) & 1) != 0 && (!exact_ || (limb(0) & 2) != 0);
    shift_right(1);
    if (round_up) multiply(1, 1);
  }

 private:
  uint32_t limb(size_t i) const { return i < count_ ? limbs_[i] : 0; }

  void trim() {
    while (count_ > 0 && limbs_[count_ - 1] == 0) --count_;
  }

  void multiply(uint32_t factor, uint64_t carry = 0) {
    for (size_t i = 0; i < count_; ++i) {
      carry += uint64_t{limbs_[i]} * factor;
      limbs_[i] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0) limbs_[count_++] = static_cast<uint32_t>(carry);
  }

  void shift_right(size_t bits) {
    const size_t dropped = number::min(bits / 32, count_);
    for (size_t i = 0; i < dropped; ++i) exact_ &= limbs_[i] == 0;
    exact_ &= (limb(dropped) & ((uint32_t{1} << bits % 32) - 1)) == 0;
    for (size_t i = dropped; i < count_; ++i) {
      limbs_[i - dropped] = static_cast<uint32_t>((uint64_t{limb(i + 1)} << 32 | limbs_[i]) >> bits % 32);
    }
    count_ -= dropped;
    trim();
  }

  uint32_t limbs_[82];  // the most is 54 bits times 5^1074, which is 2548 bits
  size_t count_ = 2;
  bool exact_ = true;
};

// `digits * 10^exponent`
struct DecimalFloat {
  uint64_t digits;
  int exponent;
};

// The decimal with the fewest digits that reads back as `x`, and of those the nearest. The range that reads back as `x`
// is scaled to integers with a digit or two to spare, and digits are then dropped for as long as it holds an integer.
DecimalFloat shortest_decimal(BinaryFloat x) {
  const int twos = x.exponent - 2;
  int tens = (twos * 78913 >> 18) - 1;  // the fraction is log10(2)
  const Scaled below(4 * x.mantissa - (x.closer_below ? 1 : 2), twos, -tens);
  const Scaled value(4 * x.mantissa, twos, -tens);
  const Scaled above(4 * x.mantissa + 2, twos, -tens);

  const bool owns_ends = x.mantissa % 2 == 0;  // reading rounds a tie to even
  uint64_t low = below.low_bits() + (owns_ends && below.is_exact() ? 0 : 1);
  uint64_t high = above.low_bits() - (!owns_ends && above.is_exact() ? 1 : 0);
  uint64_t digits = value.low_bits();
  uint64_t last_dropped = 0;
  bool zeros_after = value.is_exact();
  for (; (low + 9) / 10 <= high / 10; ++tens) {
    low = (low + 9) / 10;
    high /= 10;
    zeros_after &= last_dropped == 0;
    last_dropped = digits % 10;
    digits /= 10;
  }
  if (last_dropped > 5 || (last_dropped == 5 && (!zeros_after || digits % 2 == 1))) ++digits;
  return {number::clamp(digits, low, high), tens};
}

Str non_finite_text(double value) {
  if (number::is_nan(value)) return str_of("NaN");
  return str_of(value < 0 ? "-inf" : "inf");
}

bool is_hex(char32_t style) { return style == 'x' || style == 'X'; }

}  // namespace

Str unsigned_text(uint64_t value, char32_t style) {
  NumberText out;
  if (is_hex(style)) {
    out.prepend_hex(value, style == 'X');
  } else {
    out.prepend_decimal(value);
  }
  return out.text();
}

Str signed_text(int64_t value, uint32_t bits, char32_t style) {
  if (is_hex(style)) return unsigned_text(number::bits_of(value) & ~uint64_t{0} >> (64 - bits), style);
  NumberText out;
  out.prepend_decimal(number::bits_of(number::abs(value)));
  return out.with_sign(value < 0);
}

Str address_text(size_t address) {
  NumberText out;
  out.prepend_hex(address, false);
  out.prepend('x');
  out.prepend('0');
  return out.text();
}

Str shortest_text(double value, bool is_f32) {
  if (!number::is_finite(value)) return non_finite_text(value);
  const double magnitude = number::abs(value);
  // Below this limit every whole number is a float of its own, so it needs all its digits.
  const bool is_small = magnitude < (is_f32 ? 0x1p24 : 0x1p53);
  DecimalFloat decimal{is_small ? static_cast<uint64_t>(magnitude) : 0, 0};
  if (static_cast<double>(decimal.digits) != magnitude) {
    decimal = shortest_decimal(is_f32 ? decompose(static_cast<float>(value)) : decompose(value));
  }
  NumberText out;
  out.pad_with_zeros(static_cast<size_t>(number::max(decimal.exponent, 0)));
  out.prepend_decimal(decimal.digits);
  out.insert_point(static_cast<size_t>(number::max(-decimal.exponent, 0)));
  return out.with_sign(__builtin_signbit(value) != 0);
}

Str fixed_text(double value, uint32_t decimals) {
  if (!number::is_finite(value)) return non_finite_text(value);
  const BinaryFloat x = decompose(value);
  const int wanted = static_cast<int>(number::min(decimals, max_exact_decimals));
  const int computed = number::clamp(-x.exponent, 0, wanted);  // the others are zeros
  Scaled scaled(x.mantissa, x.exponent + 1, computed);
  scaled.halve_to_nearest();

  NumberText out;
  auto length = static_cast<size_t>(wanted - computed);
  for (bool more = true; more; more = !scaled.is_zero(), length += 9) {
    out.pad_with_zeros(length);
    out.prepend_decimal(scaled.divide(1000000000));
  }
  out.insert_point(static_cast<size_t>(wanted));
  return out.with_sign(__builtin_signbit(value) != 0);
}

char32_t number_fill(Str number, bool zero) {
  const bool is_word = number.ptr[0] == 'N' || number.ptr[number.ptr[0] == '-' ? 1 : 0] == 'i';  // NaN or inf
  return zero && !is_word ? '0' : ' ';
}

}  // namespace dz::native

// ---- Text as numbers ----

namespace dz::native {
namespace {

bool accept(Str& text, char c) {
  if (text.len == 0 || text.ptr[0] != static_cast<uint8_t>(c)) return false;
  text = {text.ptr + 1, text.len - 1};
  return true;
}

// Tells whether the sign, which is optional, is a minus.
bool accept_sign(Str& text) { return !accept(text, '+') && accept(text, '-'); }

Str accept_digits(Str& text) {
  Str digits{text.ptr, 0};
  while (digits.len < text.len && is_digit(text.ptr[digits.len])) ++digits.len;
  text = {text.ptr + digits.len, text.len - digits.len};
  return digits;
}

// `value` with `digits` written after it. It stops growing at 10^17, which is too large for any use here.
int64_t append_digits(int64_t value, Str digits) {
  for (size_t i = 0; i < digits.len && value < 100000000000000000; ++i) value = value * 10 + (digits.ptr[i] - '0');
  return value;
}

// The C library rounds correctly. It is given no decimal point, which would depend on the locale.
double round_in_c_library(Str whole, Str fraction, int64_t exponent) {
  // No tie between two floats has this many digits, so of the later ones it only matters whether all are zeros.
  constexpr size_t significant = 800;
  char text[significant + 32];
  size_t length = 0;
  bool more = false;
  for (size_t i = 0; i < whole.len + fraction.len; ++i) {
    const uint8_t digit = i < whole.len ? whole.ptr[i] : fraction.ptr[i - whole.len];
    if (length == significant) {
      more |= digit != '0';
      ++exponent;
    } else if (length > 0 || digit != '0') {
      text[length++] = static_cast<char>(digit);
    }
  }
  text[length++] = more ? '1' : '0';
  text[length++] = 'e';
  const Str power = signed_text(number::clamp(exponent - 1, -9999, 9999), 64, ' ');
  memcpy(text + length, power.ptr, power.len);
  text[length + power.len] = '\0';
  return strtod(text, nullptr);
}

// The float nearest to all the digits, read as one integer, times `10^exponent`.
double nearest_float(Str whole, Str fraction, int64_t exponent) {
  static constexpr double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                            1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const int64_t digits = append_digits(append_digits(0, whole), fraction);
  if (digits > int64_t{1} << 53 || number::abs(exponent) > 22) return round_in_c_library(whole, fraction, exponent);
  // Both operands are exact, so the one operation rounds correctly.
  const auto value = static_cast<double>(digits);
  return exponent < 0 ? value / exact_powers[-exponent] : value * exact_powers[exponent];
}

}  // namespace

Optional<double> parse_float(Str text) {
  const bool negative = accept_sign(text);
  const Str whole = accept_digits(text);
  const Str fraction = accept(text, '.') ? accept_digits(text) : Str{};
  if (whole.len + fraction.len == 0) return {};
  int64_t exponent = 0;
  if (accept(text, 'e') || accept(text, 'E')) {
    const int64_t sign = accept_sign(text) ? -1 : 1;
    const Str digits = accept_digits(text);
    if (digits.len == 0) return {};
    exponent = sign * append_digits(0, digits);
  }
  if (text.len != 0) return {};
  const double magnitude = nearest_float(whole, fraction, exponent - static_cast<int64_t>(fraction.len));
  if (!number::is_finite(magnitude)) return {};
  return {negative ? -magnitude : magnitude, true};
}

}  // namespace dz::native

// ---- Output and panics ----

namespace dz::native {
namespace {

// The C library does not buffer standard error, and a line should reach it in one piece.
thread_local uint8_t stderr_bytes[1024];
thread_local size_t stderr_length;

constexpr size_t panic_limit = 512;
thread_local uint8_t panic_bytes[panic_limit + 1];
thread_local size_t panic_length;

void write_stream(FILE* stream, Str text) {
  if (text.len != 0) fwrite(text.ptr, 1, text.len, stream);
}

}  // namespace

void write_stdout(Str text) { write_stream(stdout, text); }

void flush_stdout() { fflush(stdout); }

void write_stderr(Str text) {
  if (text.len > sizeof stderr_bytes - stderr_length) flush_stderr();
  if (text.len > sizeof stderr_bytes) {
    write_stream(stderr, text);
  } else {
    append_clipped(stderr_bytes, stderr_length, text);
  }
}

void flush_stderr() {
  flush_stdout();
  write_stream(stderr, {stderr_bytes, stderr_length});
  stderr_length = 0;
}

void clear_panic_message() { panic_length = 0; }

void write_panic_message(Str text) { append_clipped(panic_bytes, panic_length, text); }

void panic_with_message(SourceLocation at) {
  flush_stderr();
  dz_panic(cut_to({panic_bytes, panic_length}, panic_limit), at);
}

void panic_with(const char* message, SourceLocation at, size_t a, size_t b, size_t c) {
  clear_panic_message();
  Str rest = str_of(message);
  const size_t values[] = {a, b, c};
  for (const size_t value : values) {
    const Optional<size_t> hole = find_text(rest, str_of("{}"));
    if (!hole.has) break;
    write_panic_message({rest.ptr, hole.value});
    write_panic_message(unsigned_text(value, ' '));
    rest = str_between(rest.ptr + hole.value + 2, rest.ptr + rest.len);
  }
  write_panic_message(rest);
  panic_with_message(at);
}

}  // namespace dz::native

// ---- Errors ----

namespace dz {
namespace {

struct ErrorSlot {
  SourceLocation location;  // first, so that an error's `location` leads to its slot
  uint32_t serial;          // never 0, which marks an error that has no slot
  uint8_t text[ErrorText::limit];
};

constexpr uint32_t error_slot_count = 4;
thread_local ErrorSlot error_slots[error_slot_count];
thread_local uint32_t errors_made;

// The slot that `error` had, if a newer error has taken it.
const ErrorSlot* reused_slot([[maybe_unused]] const Error& error) {
#ifdef NDEBUG
  return nullptr;
#else
  const auto* slot = reinterpret_cast<const ErrorSlot*>(error.location);
  return error.m_serial != 0 && slot->serial != error.m_serial ? slot : nullptr;
#endif
}

// A message that the program assigned lies elsewhere, and cannot be lost.
bool message_is_lost(const Error& error) {
  const ErrorSlot* slot = reused_slot(error);
  return slot != nullptr && error.message.ptr == slot->text;
}

constexpr char stale_error[] = "stale error: only the {} newest errors keep their message and location";

[[noreturn]] DZ_COLD void panic_stale(const char* file, uint32_t line) {
  native::panic_with(stale_error, {file, "", line, 0}, error_slot_count, 0, 0);
}

Str float_text(double value, bool is_f32, Spec spec) {
  return spec.style == '.' ? native::fixed_text(value, spec.precision) : native::shortest_text(value, is_f32);
}

}  // namespace

void ErrorText::add(Str piece) { append_clipped(bytes_, length_, piece); }

void ErrorText::add(int64_t value, Spec spec, uint32_t bits) {
  add_number(native::signed_text(value, bits, static_cast<char32_t>(spec.style)), spec);
}

void ErrorText::add(uint64_t value, Spec spec) {
  add_number(native::unsigned_text(value, static_cast<char32_t>(spec.style)), spec);
}

void ErrorText::add(float value, Spec spec) { add_number(float_text(value, true, spec), spec); }

void ErrorText::add(double value, Spec spec) { add_number(float_text(value, false, spec), spec); }

void ErrorText::add(bool value, Spec spec) { add(value ? "true" : "false", spec); }

void ErrorText::add(char32_t value, Spec spec) { add(native::encode_utf8(value), spec); }

void ErrorText::add(Str value, Spec spec) {
  add(value);
  add_fill(' ', value, spec);
}

void ErrorText::add(const char* value, Spec spec) { add(str_of(value == nullptr ? "null" : value), spec); }

void ErrorText::add(const void* address, Spec spec) {
  add_number(native::address_text(reinterpret_cast<size_t>(address)), spec);
}

Str ErrorText::text() const { return cut_to({bytes_, length_}, limit); }

void ErrorText::add_number(Str number, Spec spec) {
  const char32_t fill = native::number_fill(number, spec.zero);
  const size_t sign = fill == '0' && number.ptr[0] == '-' ? 1 : 0;
  add({number.ptr, sign});
  add_fill(fill, number, spec);
  add({number.ptr + sign, number.len - sign});
}

void ErrorText::add_fill(char32_t fill, Str argument, Spec spec) {
  if (spec.width == 0) return;
  for (size_t n = native::count_chars(argument); n < spec.width && length_ < sizeof bytes_; ++n) {
    bytes_[length_++] = static_cast<uint8_t>(fill);
  }
}

void fail(Error* out, uint32_t code, SourceLocation at, Str text) {
  ErrorSlot& slot = error_slots[errors_made % error_slot_count];
  slot.serial = errors_made++ | uint32_t{1} << 31;
  slot.location = at;
  text = cut_to(text, sizeof slot.text);
  if (text.len != 0) memmove(slot.text, text.ptr, text.len);
  *out = {code, slot.serial, {slot.text, text.len}, &slot.location};
}

const Str& message_of(const Error& error, const char* file, uint32_t line) {
  if (message_is_lost(error)) panic_stale(file, line);
  return error.message;
}

const SourceLocation* location_of(const Error& error, const char* file, uint32_t line) {
  static constexpr SourceLocation nowhere{"", "", 0, 0};
  if (reused_slot(error) != nullptr) panic_stale(file, line);
  return error.location == nullptr ? &nowhere : error.location;
}

int report_failure(const Error& error) {
  native::write_stderr(str_of("error: "));
  native::write_stderr(message_is_lost(error) ? str_of("newer errors have replaced its message") : error.message);
  native::write_stderr(str_of("\n"));
  native::flush_stderr();
  return 1;
}

}  // namespace dz

// ---- The operating system ----

namespace dz::native {
namespace {

int program_argc;
char** program_argv;

// The standard library's `IoError`.
enum IoStatus : uint8_t { ok, not_found, permission_denied, already_exists, invalid_data, other_error };

// `succeeded` is the outcome of the call that last set `errno`.
uint32_t status(bool succeeded) {
  if (succeeded) return ok;
  switch (errno) {
    case ENOENT: return not_found;
    case EACCES:
    case EPERM: return permission_denied;
    case EEXIST: return already_exists;
    default: return other_error;
  }
}

// C would take a name with a zero byte in it for a different, shorter one.
bool holds_zero(Str name) { return memchr(name.ptr, 0, name.len) != nullptr; }

const char* c_name(Str name) { return reinterpret_cast<const char*>(name.ptr); }

FILE* stream_of(uint8_t* file) { return reinterpret_cast<FILE*>(file); }

// An end of file or an error is reported once, and does not stick to the stream.
uint32_t read_status(FILE* stream) {
  const uint32_t result = status(ferror(stream) == 0);
  clearerr(stream);
  return result;
}

constexpr uint64_t nanos_per_second = 1000000000;

uint64_t nanos_of(timespec time) {
  if (time.tv_sec < 0) return 0;
  return static_cast<uint64_t>(time.tv_sec) * nanos_per_second + static_cast<uint64_t>(time.tv_nsec);
}

uint64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return nanos_of(time);
}

// How far below the program's arguments a fault counts as the stack's.
size_t stack_reach = 0;

// The handler is reset as it is entered, so returning repeats the fault and ends the program.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (reinterpret_cast<size_t>(program_argv) - reinterpret_cast<size_t>(fault->si_addr) > stack_reach) return;
  flush_stdout();
  fputs("stack overflow: a recursion is too deep, or a local is too large\n", stderr);
}

// Leaves faults alone if a sanitizer already handles them.
void report_stack_overflow() {
  constexpr size_t largest_frame = size_t{128} << 20;
  static uint8_t handler_stack[size_t{64} << 10];
  struct sigaction action{};
  rlimit limit{};
  if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  stack_reach = static_cast<size_t>(limit.rlim_cur) + largest_frame;
  stack_t stack{};
  stack.ss_sp = handler_stack;
  stack.ss_size = sizeof handler_stack;
  action.sa_sigaction = on_fault;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  if (sigaltstack(&stack, nullptr) == 0) sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

void start(int argc, char** argv) {
  program_argc = argc;
  program_argv = argv;
  report_stack_overflow();
}

size_t argument_count() { return static_cast<size_t>(program_argc); }

Str argument_at(size_t i) { return str_of(program_argv[i]); }

Str environment_value(Str name) {
  const bool is_name = !holds_zero(name) && !find_text(name, str_of("=")).has;
  const char* value = is_name ? getenv(c_name(name)) : nullptr;
  return value == nullptr ? Str{} : str_of(value);
}

void exit_process(int32_t code) {
  drop_statics();
  flush_stderr();
  exit(code);
}

uint64_t monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

uint64_t unix_nanos() { return read_clock(CLOCK_REALTIME); }

void sleep_nanos(uint64_t nanos) {
  timespec left{};
  left.tv_sec = static_cast<time_t>(number::min(nanos / nanos_per_second, number::greatest<time_t>));
  left.tv_nsec = static_cast<long>(nanos % nanos_per_second);
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

uint32_t path_status(Str path, bool* is_file, bool* is_directory, uint64_t* modified) {
  if (holds_zero(path)) return invalid_data;
  struct stat info{};
  if (stat(c_name(path), &info) != 0) return status(false);
  *is_file = S_ISREG(info.st_mode);
  *is_directory = S_ISDIR(info.st_mode);
  *modified = nanos_of(info.st_mtim);
  return ok;
}

uint32_t remove_file(Str path) { return holds_zero(path) ? uint32_t{invalid_data} : status(unlink(c_name(path)) == 0); }

uint32_t create_directory(Str path) {
  return holds_zero(path) ? uint32_t{invalid_data} : status(mkdir(c_name(path), 0777) == 0);
}

uint32_t remove_directory(Str path) {
  return holds_zero(path) ? uint32_t{invalid_data} : status(rmdir(c_name(path)) == 0);
}

uint32_t open_directory(Str path, uint8_t** directory) {
  if (holds_zero(path)) return invalid_data;
  *directory = reinterpret_cast<uint8_t*>(opendir(c_name(path)));
  return status(*directory != nullptr);
}

uint32_t read_directory(uint8_t* directory, const uint8_t** name) {
  errno = 0;
  const dirent* entry = readdir(reinterpret_cast<DIR*>(directory));
  *name = entry == nullptr ? nullptr : reinterpret_cast<const uint8_t*>(entry->d_name);
  return status(entry != nullptr || errno == 0);
}

void close_directory(uint8_t* directory) { closedir(reinterpret_cast<DIR*>(directory)); }

uint8_t* standard_input() { return reinterpret_cast<uint8_t*>(stdin); }

uint32_t open_file(Str path, uint32_t mode, uint8_t** file) {
  static constexpr char modes[][5] = {"rbe", "wbe", "abe", "r+be"};  // by `FileMode`; a child process inherits none
  if (holds_zero(path)) return invalid_data;
  FILE* stream = fopen(c_name(path), modes[mode]);
  if (stream == nullptr) return status(false);
  struct stat info{};
  if (fstat(fileno(stream), &info) == 0 && S_ISDIR(info.st_mode)) {
    fclose(stream);
    return other_error;
  }
  *file = reinterpret_cast<uint8_t*>(stream);
  return ok;
}

void close_file(uint8_t* file) { fclose(stream_of(file)); }

uint32_t read_file(uint8_t* file, Slice<uint8_t> buffer, size_t* count) {
  clearerr(stream_of(file));
  *count = buffer.len == 0 ? 0 : fread(buffer.ptr, 1, buffer.len, stream_of(file));
  return read_status(stream_of(file));
}

uint32_t read_file_line(uint8_t* file, Slice<uint8_t> buffer, size_t* count) {
  FILE* stream = stream_of(file);
  size_t length = 0;
  flockfile(stream);
  for (int byte = 0; byte != '\n' && length < buffer.len; ++length) {
    byte = getc_unlocked(stream);
    if (byte == EOF) break;
    buffer.ptr[length] = static_cast<uint8_t>(byte);
  }
  funlockfile(stream);
  *count = length;
  return read_status(stream);
}

uint32_t write_file(uint8_t* file, Slice<const uint8_t> bytes) {
  return status(bytes.len == 0 || fwrite(bytes.ptr, 1, bytes.len, stream_of(file)) == bytes.len);
}

uint32_t flush_file(uint8_t* file) { return status(fflush(stream_of(file)) == 0); }

uint32_t seek_file(uint8_t* file, uint64_t position) {
  if (position > number::bits_of(number::greatest<off_t>)) return other_error;
  return status(fseeko(stream_of(file), static_cast<off_t>(position), SEEK_SET) == 0);
}

uint32_t file_position(uint8_t* file, uint64_t* position) {
  const off_t offset = ftello(stream_of(file));
  *position = static_cast<uint64_t>(offset);
  return status(offset >= 0);
}

uint32_t file_size(uint8_t* file, uint64_t* size) {
  struct stat info{};
  const bool succeeded = fflush(stream_of(file)) == 0 && fstat(fileno(stream_of(file)), &info) == 0;
  *size = static_cast<uint64_t>(info.st_size);
  return status(succeeded);
}

}  // namespace dz::native
