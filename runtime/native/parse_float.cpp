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
