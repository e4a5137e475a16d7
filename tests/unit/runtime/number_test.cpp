// The methods of the number types.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "tests/unit/runtime/support.h"

namespace dz::testing {
namespace {

template <class T>
void expect_checked(Optional<T> checked, int exact) {
  ASSERT_EQ(checked.has, exact == static_cast<T>(exact));
  ASSERT_EQ(int{checked.value}, checked.has ? exact : 0);
}

// Every pair of values, against arithmetic in `int`.
template <class T>
void expect_byte_arithmetic() {
  constexpr int least{std::numeric_limits<T>::min()};
  constexpr int greatest{std::numeric_limits<T>::max()};
  for (int a = least; a <= greatest; ++a) {
    const auto x = static_cast<T>(a);
    const auto bits = static_cast<uint8_t>(a);
    ASSERT_EQ(number::abs(x), static_cast<T>(std::abs(a)));
    ASSERT_EQ(number::sign(x), (a > 0) - (a < 0));
    ASSERT_EQ(number::pow(x, 3), static_cast<T>(a * a * a));
    ASSERT_EQ(number::is_power_of_two(x), a > 0 && std::has_single_bit(bits));
    ASSERT_EQ(static_cast<int>(number::count_ones(x)), std::popcount(bits));
    ASSERT_EQ(static_cast<int>(number::leading_zeros(x)), std::countl_zero(bits));
    ASSERT_EQ(static_cast<int>(number::trailing_zeros(x)), std::countr_zero(bits));
    for (int b = least; b <= greatest; ++b) {
      const auto y = static_cast<T>(b);
      ASSERT_EQ(number::wrapping_mul(x, y), static_cast<T>(a * b));
      ASSERT_EQ(number::saturating_add(x, y), std::clamp(a + b, least, greatest));
      ASSERT_EQ(number::saturating_sub(x, y), std::clamp(a - b, least, greatest));
      ASSERT_EQ(number::uniform(x, y, UINT64_MAX), std::max(a, b - 1));
      expect_checked(number::checked_add(x, y), a + b);
      expect_checked(number::checked_sub(x, y), a - b);
      expect_checked(number::checked_mul(x, y), a * b);
    }
  }
}

TEST(Integer, SignedBytes) { expect_byte_arithmetic<int8_t>(); }

TEST(Integer, UnsignedBytes) { expect_byte_arithmetic<uint8_t>(); }

TEST(Integer, WidestValues) {
  EXPECT_EQ(number::abs(INT64_MIN), INT64_MIN);
  EXPECT_EQ(number::saturating_sub(INT64_MIN, 1), INT64_MIN);
  EXPECT_EQ(number::saturating_add(UINT64_MAX, 1), UINT64_MAX);
  EXPECT_EQ(number::uniform(INT64_MIN, INT64_MAX, uint64_t{1} << 63), -1);
  EXPECT_EQ(number::leading_zeros(uint64_t{0}), 64U);
  EXPECT_EQ(number::multiply_high(UINT64_MAX, UINT64_MAX), UINT64_MAX - 1);
}

TEST(Float, EdgesOfComparisons) {
  EXPECT_EQ(number::sign(NAN), 0);
  EXPECT_EQ(number::min(1.0F, NAN), 1);
  EXPECT_TRUE(number::is_nan(number::max(NAN, 1.0F)));
  EXPECT_EQ(number::clamp(0.0, 2.0, -2.0), 2);
  EXPECT_EQ(number::fract(-0.25), 0.75);
  EXPECT_EQ(number::uniform(1.0F, 2.0F, UINT64_MAX), 1);
  EXPECT_EQ(number::uniform(1.0, 3.0, uint64_t{1} << 62), 1.5);
}

}  // namespace
}  // namespace dz::testing
