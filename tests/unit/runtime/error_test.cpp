// The text and slots of errors, panic messages, and the heap.
#include <gtest/gtest.h>

#include <cmath>

#include "runtime/dz_prelude.h"
#include "tests/unit/runtime/support.h"

namespace dz::testing {
namespace {

template <class... Arguments>
std::string formatted(Arguments... arguments) {
  ErrorText text;
  text.add(arguments...);
  return text_of(text.text());
}

Error make_error(std::string_view message) {
  Error error{};
  fail(&error, 3, somewhere, str(message));
  return error;
}

TEST(ErrorText, PadsNumbersOnTheLeftAndTextOnTheRight) {
  EXPECT_EQ(formatted(int64_t{-7}, Spec{5, true, ' ', 0}, 32U), "-0007");
  EXPECT_EQ(formatted(int64_t{-7}, Spec{5, false, 'x', 0}, 8U), "   f9");
  EXPECT_EQ(formatted(2.5, Spec{6, true, '.', 2}), "002.50");
  EXPECT_EQ(formatted(-HUGE_VALF, Spec{6, true, ' ', 0}), "  -inf");
  EXPECT_EQ(formatted(U'é', Spec{3, false, ' ', 0}), "é  ");
  EXPECT_EQ(formatted(true, Spec{2, false, ' ', 0}), "true");
  EXPECT_EQ(formatted(static_cast<const void*>(nullptr), Spec{4, false, ' ', 0}), " 0x0");
}

TEST(ErrorText, IsCutAtACharacterBoundary) {
  const std::string start(254, 'a');
  EXPECT_EQ(formatted(str(start + "é")), start);
  EXPECT_EQ(text_of(make_error(start + "bc").message), start + "b");
  EXPECT_EQ(formatted(uint64_t{1}, Spec{UINT32_MAX, true, ' ', 0}), std::string(255, '0'));
}

TEST(ErrorDeathTest, OnlyTheFourNewestKeepTheirText) {
  Error oldest = make_error("oldest");
  for (int i = 0; i < 3; ++i) make_error("newer");
  EXPECT_EQ(text_of(message_of(oldest, "game.dz", 1)), "oldest");
  EXPECT_EQ(location_of(oldest, "game.dz", 1)->line, 7U);
  make_error("newest");
  EXPECT_DEATH(message_of(oldest, "game.dz", 1), "stale error");
  oldest.message = str("assigned");
  EXPECT_EQ(text_of(message_of(oldest, "game.dz", 1)), "assigned");
  EXPECT_DEATH(location_of(oldest, "game.dz", 1), "stale error");
}

TEST(Error, TheDefaultValueIsReadable) {
  const Error blank{};
  EXPECT_EQ(message_of(blank, "game.dz", 1).len, 0U);
  EXPECT_STREQ(location_of(blank, "game.dz", 1)->file, "");
}

TEST(PanicDeathTest, FillsInItsNumbers) {
  EXPECT_DEATH(native::panic_with("{} of {}!", somewhere, 10, 2, 0), "10 of 2!");
  EXPECT_DEATH(native::heap_allocate(SIZE_MAX / 2, 8, somewhere), "out of memory");
}

TEST(Heap, HonoursAnyAlignmentAndKeepsThePrefix) {
  for (size_t align = 1; align <= 4096; align *= 2) {
    uint8_t* block = native::heap_allocate(0, align, somewhere);
    block = native::heap_reallocate(block, 0, 3, align, somewhere);
    native::copy_text(block, str("abc"));
    block = native::heap_reallocate(block, 3, 100000, align, somewhere);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % align, 0U);
    EXPECT_EQ(text_of({block, 3}), "abc");
    native::heap_free(block);
  }
}

TEST(Memory, ExchangesExactlyTheBytesAskedFor) {
  for (size_t size = 0; size < 24; ++size) {
    std::string a(24, 'a');
    std::string b(24, 'b');
    native::exchange_bytes(reinterpret_cast<uint8_t*>(a.data()), reinterpret_cast<uint8_t*>(b.data()), size);
    EXPECT_EQ(a, std::string(size, 'b') + std::string(24 - size, 'a'));
    EXPECT_EQ(b, std::string(size, 'a') + std::string(24 - size, 'b'));
  }
}

}  // namespace
}  // namespace dz::testing
