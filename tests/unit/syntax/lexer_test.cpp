// The values of literals, names, comments, and text that no source file in the repository could hold.
#include "frontend/syntax/lexer.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/unit/syntax/parsed.h"

namespace dz::syntax {
namespace {

using namespace std::string_literals;

template <class T>
T value_of(const Parsed& parsed) {
  EXPECT_FALSE(parsed.tree.has_errors);
  return parsed.tree.as<T>(parsed.tree.as<Const>(parsed.tree[parsed.tree.items].front()).value);
}

template <class T>
T literal(const std::string& text) {
  return value_of<T>(Parsed("const C = " + text));
}

std::string string_value(const std::string& text) {
  const Parsed parsed("const C = " + text);
  return parsed.names[value_of<StringLiteral>(parsed).text].str();
}

std::string errors_of_literal(const std::string& text) { return Parsed("const C = " + text).errors(); }

TEST(Lexer, IntegersHaveTheirRadixAndSuffix) {
  EXPECT_EQ(literal<IntLiteral>("010").magnitude, 10U);
  EXPECT_EQ(literal<IntLiteral>("0o17").magnitude, 15U);
  EXPECT_EQ(literal<IntLiteral>("0b1010_1010").magnitude, 170U);
  EXPECT_EQ(literal<IntLiteral>("0x1f32").magnitude, 0x1F32U);
  EXPECT_EQ(literal<IntLiteral>("0x1f32").suffix, NameId::none);
  EXPECT_EQ(literal<IntLiteral>("0xFF_u8").suffix, NameId::u8);
}

TEST(Lexer, IntegersOverflowPast64Bits) {
  EXPECT_EQ(literal<IntLiteral>("18446744073709551615").magnitude, UINT64_MAX);
  EXPECT_FALSE(literal<IntLiteral>("18446744073709551615").overflows);
  EXPECT_TRUE(literal<IntLiteral>("18446744073709551616").overflows);
  EXPECT_TRUE(literal<IntLiteral>("0x1_0000_0000_0000_0000").overflows);
}

TEST(Lexer, FloatsAreRoundedOnceForEachType) {
  // Rounding this to f64 first lands on a tie between two f32 values, which then breaks the wrong way.
  const auto near_tie = literal<FloatLiteral>("1.00000005960464477539062500000000001");
  EXPECT_EQ(near_tie.as_f32, std::nextafter(1.0F, 2.0F));
  EXPECT_EQ(static_cast<float>(near_tie.as_f64), 1.0F);
  EXPECT_EQ(literal<FloatLiteral>("7.5e-2").as_f64, 0.075);
  EXPECT_EQ(literal<FloatLiteral>("3f").suffix, NameId::f32);
}

TEST(Lexer, FloatsOutOfRangeAreInfiniteOrZero) {
  EXPECT_TRUE(std::isinf(literal<FloatLiteral>("1e39").as_f32));
  EXPECT_EQ(literal<FloatLiteral>("1e39").as_f64, 1e39);
  EXPECT_TRUE(std::isinf(literal<FloatLiteral>("0.001e99999999999999999999").as_f64));
  EXPECT_EQ(literal<FloatLiteral>("1000e-999").as_f64, 0);
  EXPECT_EQ(literal<FloatLiteral>("1e-45").as_f32, std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(literal<FloatLiteral>("5e-324").as_f64, std::numeric_limits<double>::denorm_min());
}

TEST(Lexer, MalformedNumbers) {
  for (const char* text : {"0x", "0b_1", "3x7", "0XFF", "1.2.3", "0x1.8", "1_.5"}) {
    EXPECT_EQ(errors_of_literal(text), "DZ0108@1") << text;
  }
  for (const char* text : {"0b12", "0o8", "0b1a"}) EXPECT_EQ(errors_of_literal(text), "DZ0109@1") << text;
  for (const char* text : {"1u7", "12px", "1e", "1.0u8", "0b1f32"})
    EXPECT_EQ(errors_of_literal(text), "DZ0110@1") << text;
  for (const char* text : {"1_", "0xF_", "1.5_", "1u8_"}) EXPECT_EQ(errors_of_literal(text), "DZ0112@1") << text;
}

TEST(Lexer, EscapesAreDecoded) {
  EXPECT_EQ(string_value(R"("\n\r\t\0\\\"\'")"), "\n\r\t\0\\\"'"s);
  EXPECT_EQ(string_value(R"("\x41\xE9\u{1F3B2}")"), "A\u00E9\U0001F3B2");
  EXPECT_EQ(string_value("`a\\n\r\nb`"), "a\\n\nb");
  EXPECT_EQ(literal<CharLiteral>("'\u00E9'").code_point, 0xE9U);
  for (const char* text : {R"("\q")", R"("\x4")", R"("\u41")", R"("\u{}")", R"("\u{D800}")", R"('\u{110000}')"}) {
    EXPECT_EQ(errors_of_literal(text), "DZ0107@1") << text;
  }
}

TEST(Lexer, OnlyUtf8IsRead) {
  EXPECT_EQ(Parsed("fn f() {}\n// \xC3(\n").errors(), "DZ0101@2");
  EXPECT_EQ(Parsed("// \xED\xA0\x80").errors(), "DZ0101@1");
  EXPECT_EQ(Parsed("\xFF\xFE"
                   "f\0n\0"s)
                .errors(),
            "DZ0101@1");
  EXPECT_EQ(Parsed("f\0n\0"s).errors(), "DZ0101@1");
}

TEST(Lexer, InvisibleCharactersAreReportedAndPassed) {
  Parsed inside_name("fn ma\u200Bin() {}");
  EXPECT_EQ(inside_name.errors(), "DZ0103@1");
  EXPECT_EQ(inside_name.tree[header_of(inside_name.tree, inside_name.tree[inside_name.tree.items][0])].name.id,
            NameId::main);
  EXPECT_EQ(Parsed("fn\u00A0main() {}").errors(), "DZ0103@1");
  EXPECT_EQ(Parsed("fn f() {}\n\0\0\nfn g() {}"s).errors(), "DZ0103@2");
  EXPECT_EQ(Parsed("const C = \"\u200B\" // \u200B").errors(), "");
}

TEST(Lexer, Names) {
  for (const char* text : {"a", "_a", "view", "gr\u00F6\u00DFe", "\u901F\u5EA6", "e\u0301"})
    EXPECT_TRUE(is_name(text)) << text;
  for (const char* text : {"", "_", "1a", "a-b", "fn", "yield", "\u0301e", "\U0001F3B2", "a\u3164", "a\xFF"}) {
    EXPECT_FALSE(is_name(text)) << text;
  }
}

TEST(Lexer, DocumentationBelongsToTheNextDeclaration) {
  const Parsed parsed("/// old\n// plain\n/// one\n/// two\n#[test]\nfn f() {}\nfn g() {} /* a /* b */ */");
  const llvm::ArrayRef<NodeId> items = parsed.tree[parsed.tree.items];
  const llvm::ArrayRef<Comment> lines = documentation_of(parsed.tree, parsed.sources, items[0]);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(parsed.sources.text_of(lines[0].span), "/// one");
  EXPECT_TRUE(documentation_of(parsed.tree, parsed.sources, items[1]).empty());
  EXPECT_EQ(parsed.sources.text_of(parsed.tree.comments.back().span), "/* a /* b */ */");
}

}  // namespace
}  // namespace dz::syntax
