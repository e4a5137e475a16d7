// Constant arithmetic at the edges of each type.
#include "frontend/declare/scalars.h"

#include <gtest/gtest.h>

#include "tests/unit/declare/declared.h"

namespace dz::declare {
namespace {

TEST(Scalars, FoldAsTheyRun) {
  const std::vector<std::pair<std::string, int64_t>> cases{
      {"255u8 + 1", 0},
      {"-9223372036854775808i64 / -1", INT64_MIN},
      {"-9223372036854775808i64 % -1", 0},
      {"-7i32 / 2", -3},
      {"-8i8 >> 1", -4},
      {"1u8 << -1i32", 128},
      {"-(1u16)", 65535},
      {"~0u32", 4294967295},
      {"-1 as u8", 255},
      {"4294967296 as u32", 0},
      {"(0.0 / 0.0) as i32", 0},
      {"-1e30 as i64", INT64_MIN},
      {"1e30 as i64", INT64_MAX},
      {"-0.9 as u8", 0},
      {"16777217 as f32 as i32", 16777216},
      {"(0.1f32 + 0.2 == 0.3) as i32", 1},
      {"(0.1 + 0.2 == 0.3) as i32", 0},
      {"(-1i8 < 0 && 255u8 > 0 && 'a' < 'b') as i32", 1},
      {"0x110000 as char as u32", 0xFFFD},
  };
  std::string text;
  for (const auto& [index, each] : llvm::enumerate(cases))
    text += llvm::formatv("const C{0} = {1}\n", index, each.first);
  const Declared declared(text + "fn probe() { }");
  ASSERT_EQ(declared.codes(), "");
  for (const auto& [index, each] : llvm::enumerate(cases)) {
    const std::optional<Constant>& value = declared.constant("C" + std::to_string(index)).value;
    ASSERT_TRUE(value.has_value()) << each.first;
    EXPECT_EQ(static_cast<int64_t>(value->bits), each.second) << each.first;
  }
}

}  // namespace
}  // namespace dz::declare
