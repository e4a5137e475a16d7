// Integers and floats as text.
#include "support.h"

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
    write_decimal(first_, value);
    first_ -= decimal_length(value);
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

// Whether half of a number is nearer to the whole number above, given its whole part. A tie goes to the even one.
bool half_rounds_up(uint64_t whole, bool is_exact) { return (whole & 1) != 0 && (!is_exact || (whole & 2) != 0); }

// The whole part of `value * 2^twos * 10^tens`, computed exactly. It needs no table.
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

  void halve_to_nearest() {
    const bool round_up = half_rounds_up(limb(0), exact_);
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

// The same, where the whole part fits a word.
struct ScaledWord {
  uint64_t whole;
  bool is_exact;
};

ScaledWord scale_to_word(uint64_t value, int twos, int tens) {
  // A float of everyday size takes one product and one shift.
  const int shift = -(twos + tens);
  if (tens >= 0 && tens <= most_fives && shift > 0 && shift < 128) {
    const uint64_t low = value * power_of_five(tens);
    const uint64_t high = number::multiply_high(value, power_of_five(tens));
    if (shift < 64) return {high << (64 - shift) | low >> shift, low << (64 - shift) == 0};
    return {high >> (shift - 64), low == 0 && high >> (shift - 64) << (shift - 64) == high};
  }
  const Scaled scaled(value, twos, tens);
  return {scaled.low_bits(), scaled.is_exact()};
}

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
  const ScaledWord below = scale_to_word(4 * x.mantissa - (x.closer_below ? 1 : 2), twos, -tens);
  const ScaledWord value = scale_to_word(4 * x.mantissa, twos, -tens);
  const ScaledWord above = scale_to_word(4 * x.mantissa + 2, twos, -tens);

  const bool owns_ends = x.mantissa % 2 == 0;  // reading rounds a tie to even
  uint64_t low = below.whole + (owns_ends && below.is_exact ? 0 : 1);
  uint64_t high = above.whole - (!owns_ends && above.is_exact ? 1 : 0);
  uint64_t digits = value.whole;
  uint64_t last_dropped = 0;
  bool zeros_after = value.is_exact;
  // A float with few digits has many to drop.
  for (; (low + 9999) / 10000 <= high / 10000; tens += 4) {
    low = (low + 9999) / 10000;
    high /= 10000;
    zeros_after &= last_dropped == 0 && digits % 1000 == 0;
    last_dropped = digits / 1000 % 10;
    digits /= 10000;
  }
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

void write_decimal(uint8_t* end, uint64_t value) {
  static constexpr auto pairs = [] {
    Array<uint16_t, 100> table{};
    for (int i = 0; i < 100; ++i) table.items[i] = static_cast<uint16_t>(('0' + i / 10) | ('0' + i % 10) << 8);
    return table;
  }();
  for (; value >= 100; value /= 100) store(end -= 2, pairs.items[value % 100]);
  const uint16_t first = pairs.items[value];
  // A single digit is written twice, so that there is no branch.
  end[value >= 10 ? -2 : -1] = static_cast<uint8_t>(first);
  end[-1] = static_cast<uint8_t>(first >> 8);
}

size_t decimal_length(uint64_t value) {
  const int estimate =
      static_cast<int>(64 - number::leading_zeros(value | 1)) * 1233 >> 12;  // the fraction is log10(2)
  return static_cast<size_t>(estimate) + ((value | 1) >= power_of_five(estimate) << estimate ? 1 : 0);
}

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
  NumberText out;
  auto length = static_cast<size_t>(wanted - computed);
  if (computed <= 9 && number::abs(value) < 1e9) {
    const ScaledWord doubled = scale_to_word(x.mantissa, x.exponent + 1, computed);
    out.pad_with_zeros(length);
    out.prepend_decimal(doubled.whole / 2 + (half_rounds_up(doubled.whole, doubled.is_exact) ? 1 : 0));
  } else {
    Scaled scaled(x.mantissa, x.exponent + 1, computed);
    scaled.halve_to_nearest();
    for (bool more = true; more; more = !scaled.is_zero(), length += 9) {
      out.pad_with_zeros(length);
      out.prepend_decimal(scaled.divide(1000000000));
    }
  }
  out.insert_point(static_cast<size_t>(wanted));
  return out.with_sign(__builtin_signbit(value) != 0);
}

char32_t number_fill(Str number, bool zero) {
  const bool is_word = number.ptr[0] == 'N' || number.ptr[number.ptr[0] == '-' ? 1 : 0] == 'i';  // NaN or inf
  return zero && !is_word ? '0' : ' ';
}

}  // namespace dz::native
