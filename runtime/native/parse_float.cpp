// Text as a float, correctly rounded.
#include "support.h"

#include <stdlib.h>

namespace dz::native {
namespace {

bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }

bool accept(Str& text, char c) {
  if (text.len == 0 || text.ptr[0] != static_cast<uint8_t>(c)) return false;
  text = {text.ptr + 1, text.len - 1};
  return true;
}

// Tells whether the sign, which is optional, is a minus.
bool accept_sign(Str& text) { return !accept(text, '+') && accept(text, '-'); }

// Digits, read as one integer.
struct Digits {
  // Past this the value stops growing, and is no longer that of the digits.
  static constexpr uint64_t limit = 1000000000000000000;

  uint64_t value = 0;

  Str accept_from(Str& text) {
    size_t count = 0;
    for (; count < text.len && is_digit(text.ptr[count]); ++count) {
      if (value < limit) value = value * 10 + (text.ptr[count] - '0');
    }
    const Str digits{text.ptr, count};
    text = {text.ptr + count, text.len - count};
    return digits;
  }
};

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

#ifdef __SIZEOF_INT128__
// The float nearest to `digits * 10^exponent`, where `digits` is not zero and the power of five fits a word. It finds
// at least 61 leading bits exactly, and sets the last if any follow, so that the one conversion rounds correctly.
double round_in_wide_integers(uint64_t digits, int exponent) {
  const uint64_t fives = power_of_five(number::abs(exponent));
  const auto digits_shift = static_cast<int>(number::leading_zeros(digits));
  const auto fives_shift = static_cast<int>(number::leading_zeros(fives));
  const __uint128_t wide = digits << digits_shift;
  uint64_t leading = 0;
  int twos = exponent - digits_shift;
  if (exponent >= 0) {
    const __uint128_t product = wide * (fives << fives_shift);
    leading = static_cast<uint64_t>(product >> 65) | (product << 63 != 0 ? 1 : 0);
    twos += 65 - fives_shift;
  } else {
    leading = static_cast<uint64_t>((wide << 62) / (fives << fives_shift));
    leading |= leading * (fives << fives_shift) != static_cast<uint64_t>(wide << 62) ? 1 : 0;
    twos += fives_shift - 62;
  }
  const uint64_t power_of_two = static_cast<uint64_t>(twos + 1023) << 52;
  return static_cast<double>(static_cast<int64_t>(leading)) * load<double>(&power_of_two);
}
#endif

// The float nearest to `digits * 10^exponent`, if a few operations can tell.
Optional<double> round_quickly(uint64_t digits, int64_t exponent) {
  static constexpr double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                            1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (digits <= uint64_t{1} << 53 && number::abs(exponent) <= 22) {
    // Both operands are exact, so the one operation rounds correctly.
    const auto value = static_cast<double>(static_cast<int64_t>(digits));
    return {exponent < 0 ? value / exact_powers[-exponent] : value * exact_powers[exponent], true};
  }
#ifdef __SIZEOF_INT128__
  if (digits != 0 && digits < Digits::limit && number::abs(exponent) <= most_fives) {
    return {round_in_wide_integers(digits, static_cast<int>(exponent)), true};
  }
#endif
  return {};
}

}  // namespace

Optional<double> parse_float(Str text) {
  const bool negative = accept_sign(text);
  Digits digits;
  const Str whole = digits.accept_from(text);
  const Str fraction = accept(text, '.') ? digits.accept_from(text) : Str{};
  if (whole.len + fraction.len == 0) return {};
  int64_t exponent = -static_cast<int64_t>(fraction.len);
  if (accept(text, 'e') || accept(text, 'E')) {
    const int64_t sign = accept_sign(text) ? -1 : 1;
    Digits power;
    if (power.accept_from(text).len == 0) return {};
    exponent += sign * static_cast<int64_t>(number::min(power.value, Digits::limit));
  }
  if (text.len != 0) return {};
  const Optional<double> quick = round_quickly(digits.value, exponent);
  const double magnitude = quick.has ? quick.value : round_in_c_library(whole, fraction, exponent);
  if (!number::is_finite(magnitude)) return {};
  return {negative ? -magnitude : magnitude, true};
}

}  // namespace dz::native
