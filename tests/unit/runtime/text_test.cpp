// UTF-8, searching, copying, hashing and integers as text.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/unit/runtime/support.h"

namespace dz::testing {
namespace {

bool is_utf8(std::string_view text) { return native::is_utf8({str(text).ptr, text.size()}); }

TEST(Utf8, EveryScalarValueSurvivesARoundTrip) {
  for (char32_t c = 0; c <= 0x10FFFF; c = c == 0xD7FF ? 0xE000 : c + 1) {
    const Str bytes = native::encode_utf8(c);
    ASSERT_EQ(native::decode_utf8(bytes, 0), uint32_t{c} << 8 | bytes.len);
  }
  EXPECT_EQ(text_of(native::encode_utf8(U'€')), "€");
}

TEST(Utf8, EachByteOfAnIllFormedSequenceIsOneCharacter) {
  for (const std::string bad : {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
                                "\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80", "\xE2\x82", "\xFF"}) {
    EXPECT_FALSE(is_utf8("long enough for a word " + bad));
    EXPECT_EQ(native::decode_utf8(str(bad), 0), 0xFFFDU << 8 | 1);
    EXPECT_EQ(native::count_chars(str(bad)), bad.size());
  }
  EXPECT_TRUE(is_utf8("a\uFFFD 𝄞"));
  EXPECT_EQ(native::count_chars(str("añ€𝄞 and some ASCII")), 19U);
}

TEST(Text, ComparesAndSearchesBytes) {
  EXPECT_LT(native::compare_text(str("ab"), str("abc")), 0);
  EXPECT_GT(native::compare_text(str("é"), str("z")), 0);
  EXPECT_EQ(native::compare_text(Str{}, str("")), 0);
  EXPECT_EQ(native::find_text(str("aaab"), str("ab")).value, 2U);
  EXPECT_TRUE(native::find_text(Str{}, Str{}).has);
  EXPECT_FALSE(native::find_text(str("abc"), str("d")).has);
}

TEST(Text, SearchesAsTheCppLibraryDoes) {
  uint64_t state = 5;
  for (int round = 0; round < 20000; ++round) {
    std::string text(draw(state) % 90, ' ');
    std::ranges::generate(text, [&] { return draw(state) % 24 == 0 ? "\b\t\r\x0E !\xA0"[draw(state) % 7] : 'a'; });
    std::string needle = text.substr(draw(state) % (text.size() + 1), draw(state) % 40);
    if (!needle.empty() && round % 2 == 0) needle[draw(state) % needle.size()] = '!';
    const Optional<size_t> found = native::find_text(str(text), str(needle));
    ASSERT_EQ(found.has ? found.value : std::string::npos, text.find(needle));
    ASSERT_EQ(native::find_whitespace(str(text)), std::min(text.find_first_of("\t\r "), text.size()));
  }
}

TEST(Text, PacksItsBytesAndZeros) {
  const std::string source = "abcdefghijklmnop";
  for (size_t length = 0; length < source.size(); ++length) {
    uint64_t words[2];
    native::pack_text(words, {str(source).ptr, length});
    EXPECT_EQ(std::string(reinterpret_cast<char*>(words), sizeof words),
              source.substr(0, length) + std::string(sizeof words - length, '\0'));
  }
}

TEST(Text, CopiesExactlyItsBytes) {
  const std::string source = "abcdefghijklmnopqrstuvwxyz";
  for (size_t length = 0; length <= source.size(); ++length) {
    std::string target(30, '.');
    native::copy_text(reinterpret_cast<uint8_t*>(target.data()) + 1, {str(source).ptr, length});
    EXPECT_EQ(target, "." + source.substr(0, length) + std::string(29 - length, '.'));
  }
}

TEST(Hash, DependsOnEveryByteAndOnTheLength) {
  std::set<uint64_t> seen;
  for (size_t length = 0; length < 70; ++length) {
    EXPECT_TRUE(seen.insert(native::hash_text(str(std::string(length, '\0')))).second);
    for (size_t at = 0; at < length; ++at) {
      std::string text(length, '\0');
      text[at] = 1;
      EXPECT_TRUE(seen.insert(native::hash_text(str(text))).second);
    }
  }
}

TEST(Hash, SpreadsSimilarTextsOverEveryBit) {
  for (int bit = 0; bit < 64; ++bit) {
    uint64_t ones = 0;
    for (int i = 0; i < 2000; ++i) ones += native::hash_text(str("key" + std::to_string(i))) >> bit & 1;
    EXPECT_NEAR(static_cast<double>(ones), 1000, 120) << bit;
  }
}

TEST(IntegerText, CoversTheEndsOfEachRange) {
  EXPECT_EQ(text_of(native::unsigned_text(0, ' ')), "0");
  EXPECT_EQ(text_of(native::unsigned_text(100, ' ')), "100");
  EXPECT_EQ(text_of(native::unsigned_text(UINT64_MAX, ' ')), "18446744073709551615");
  EXPECT_EQ(text_of(native::signed_text(INT64_MIN, 64, ' ')), "-9223372036854775808");
  EXPECT_EQ(text_of(native::signed_text(-1, 8, 'x')), "ff");
  EXPECT_EQ(text_of(native::signed_text(-2, 64, 'X')), "FFFFFFFFFFFFFFFE");
  EXPECT_EQ(text_of(native::address_text(0)), "0x0");
}

}  // namespace
}  // namespace dz::testing
