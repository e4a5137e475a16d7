// Floats to text and back, against the C++ library.
#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <optional>

#include "tests/unit/runtime/support.h"

namespace dz::testing {
namespace {

template <class Float>
std::string shortest(Float value) {
  return text_of(native::shortest_text(value, sizeof(Float) == 4));
}

std::string fixed(double value, uint32_t decimals) { return text_of(native::fixed_text(value, decimals)); }

std::optional<double> parse(std::string_view text) {
  const Optional<double> result = native::parse_float(str(text));
  return result.has ? std::optional(result.value) : std::nullopt;
}

template <class Float, class... Format>
std::string from_library(Float value, Format... format) {
  char buffer[1500];
  return {buffer, std::to_chars(buffer, std::end(buffer), value, format...).ptr};
}

std::string significant_digits(std::string text) {
  text = text.substr(0, text.find('e'));
  std::erase(text, '.');
  std::erase(text, '-');
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of('0'));
}

template <class Float>
void expect_shortest(Float value) {
  if (!std::isfinite(value)) return;
  const std::string text = shortest(value);
  ASSERT_EQ(significant_digits(text), significant_digits(from_library(value, std::chars_format::scientific)));
  Float back = 0;
  std::from_chars(text.data(), text.data() + text.size(), back, std::chars_format::fixed);
  ASSERT_EQ(back, value) << text;
}

TEST(ShortestText, HasNoExponentAndNoNeedlessPoint) {
  EXPECT_EQ(shortest(3.0), "3");
  EXPECT_EQ(shortest(0.25), "0.25");
  EXPECT_EQ(shortest(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(shortest(0.1F), "0.1");
  EXPECT_EQ(shortest(-1.5e-7), "-0.00000015");
  EXPECT_EQ(shortest(1e23), "1" + std::string(23, '0'));
  EXPECT_EQ(shortest(FLT_MAX), "34028235" + std::string(31, '0'));
  EXPECT_EQ(shortest(DBL_TRUE_MIN), "0." + std::string(323, '0') + "5");
  EXPECT_EQ(shortest(-0.0), "-0");
  EXPECT_EQ(shortest(-HUGE_VAL), "-inf");
  EXPECT_EQ(shortest(-NAN), "NaN");
}

TEST(ShortestText, AgreesAroundEveryPowerOfTwo) {
  for (int exponent = -1074; exponent <= 1023; ++exponent) {
    const double power = std::ldexp(1.0, exponent);
    for (const double value : {std::nextafter(power, 0.0), power, std::nextafter(power, HUGE_VAL)}) {
      expect_shortest(value);
    }
    expect_shortest(std::ldexp(1.0F, exponent));
  }
}

TEST(ShortestText, AgreesOnRandomValues) {
  uint64_t state = 1;
  for (int i = 0; i < 20000; ++i) {
    const uint64_t bits = draw(state);
    expect_shortest(std::bit_cast<double>(bits));
    expect_shortest(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    expect_shortest(static_cast<double>(bits % 1000000) / 1000);
    expect_shortest(static_cast<double>(bits >> 12) / 4);
  }
}

TEST(FixedText, RoundsTiesToEven) {
  EXPECT_EQ(fixed(0.5, 0), "0");
  EXPECT_EQ(fixed(1.5, 0), "2");
  EXPECT_EQ(fixed(0.125, 2), "0.12");
  EXPECT_EQ(fixed(0.375, 2), "0.38");
  EXPECT_EQ(fixed(-0.001, 2), "-0.00");
  EXPECT_EQ(fixed(0, 3), "0.000");
  EXPECT_EQ(fixed(HUGE_VAL, 3), "inf");
}

TEST(FixedText, AgreesAtTheExtremesAndOnRandomValues) {
  for (const double value : {-DBL_MAX, DBL_TRUE_MIN, std::nextafter(2 * DBL_MIN, 0.0), 4294967295.5}) {
    for (const int decimals : {0, 1074}) {
      EXPECT_EQ(fixed(value, decimals), from_library(value, std::chars_format::fixed, decimals));
    }
  }
  uint64_t state = 2;
  for (int i = 0; i < 5000; ++i) {
    const uint64_t bits = draw(state);
    const double value = i % 2 == 0 ? std::bit_cast<double>(bits) : static_cast<double>(bits >> 40) / 4096;
    const auto decimals = static_cast<int>(draw(state) % (i % 10 == 0 ? 1075 : 20));
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(fixed(value, decimals), from_library(value, std::chars_format::fixed, decimals));
  }
}

TEST(ParseFloat, TakesOnlyPlainDecimals) {
  EXPECT_EQ(parse(".5"), 0.5);
  EXPECT_EQ(parse("+5."), 5.0);
  EXPECT_EQ(parse("-25E-2"), -0.25);
  EXPECT_TRUE(std::signbit(parse("-0").value_or(1)));
  for (const char* bad : {"", ".", "-", "+-1", "1e", "1e+", "e1", " 1", "1 ", "1_0", "0x1", "inf", "nan", "1.2.3"}) {
    EXPECT_EQ(parse(bad), std::nullopt) << bad;
  }
}

TEST(ParseFloat, HandlesExtremeExponentsAndLengths) {
  EXPECT_EQ(parse("1e309"), std::nullopt);
  EXPECT_EQ(parse("1e99999999999999999999999"), std::nullopt);
  EXPECT_EQ(parse("0e99999999999999999999999"), 0.0);
  EXPECT_EQ(parse("1e-99999999999999999999999"), 0.0);
  EXPECT_EQ(parse("0." + std::string(20000, '0') + "1e20001"), 1.0);
  EXPECT_EQ(parse("1" + std::string(20000, '0') + "e-20000"), 1.0);
  // A tie, and the same tie broken by a very late digit.
  EXPECT_EQ(parse("9007199254740993." + std::string(2000, '0')), 9007199254740992.0);
  EXPECT_EQ(parse("9007199254740993." + std::string(2000, '0') + "1"), 9007199254740994.0);
}

TEST(ParseFloat, ReadsBackWhatWasWritten) {
  uint64_t state = 3;
  for (int i = 0; i < 10000; ++i) {
    const uint64_t bits = draw(state);
    const double value = i % 2 == 0 ? std::bit_cast<double>(bits) : static_cast<double>(bits % 10000000) / 10000;
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(parse(shortest(value)), value);
    ASSERT_EQ(parse(from_library(value, std::chars_format::scientific)), value);
  }
}

// These take the short ways, in one or two words.
TEST(FloatText, AgreesAtEverydaySizes) {
  uint64_t state = 4;
  for (int i = 0; i < 40000; ++i) {
    const uint64_t digits = draw(state) >> (draw(state) % 64);
    const double value = std::ldexp(static_cast<double>(digits), static_cast<int>(draw(state) % 110) - 100);
    expect_shortest(value);
    expect_shortest(static_cast<float>(value));
    ASSERT_EQ(fixed(value, i % 12), from_library(value, std::chars_format::fixed, i % 12));
    // Past 2^53, an odd number may lie just between two floats.
    const int exponent = i % 4 == 0 ? 0 : static_cast<int>(draw(state) % 61) - 30;
    const std::string text = std::to_string(digits) + "e" + std::to_string(exponent);
    ASSERT_EQ(parse(text), std::strtod(text.c_str(), nullptr)) << text;
  }
  EXPECT_EQ(parse("4503599627370496.5"), 4503599627370496.0);
  EXPECT_EQ(parse("4503599627370497.5"), 4503599627370498.0);
}

}  // namespace
}  // namespace dz::testing
