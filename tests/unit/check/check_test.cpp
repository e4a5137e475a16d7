// What a language case cannot mark: suggestions, the typed tree itself, and that nothing is checked twice.
#include "frontend/check/check.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "frontend/check/format_string.h"
#include "tests/unit/declare/declared.h"
#include "tests/unit/syntax/parsed.h"

namespace dz::check {
namespace {

using syntax::repeat;
using testing::ElementsAre;
using testing::HasSubstr;

// The last function of a text.
struct Checked : declare::Declared {
  explicit Checked(const std::string& text)
      : Declared(text), body(check_function(program, declare::FunctionId{program.functions.size() - 1}, diagnostics)) {}

  // The text of the only edit that the only diagnostic offers.
  std::string fix() const {
    const llvm::ArrayRef<Diagnostic> all = diagnostics.all();
    return all.size() == 1 && all[0].fix && all[0].fix->edits.size() == 1 ? all[0].fix->edits[0].text : "";
  }

  hir::Body body;
};

TEST(Suggestions, NameTheNearestFieldMethodLocalOrLabel) {
  const std::string crate = "struct Crate { pub weight: i32\n pub fn unload(&self) {} }\n";
  EXPECT_EQ(Checked(crate + "fn f(c: Crate) { c.weigth }").fix(), "weight");
  EXPECT_EQ(Checked(crate + "fn f() { Crate{ weght: 1 } }").fix(), "weight");
  EXPECT_EQ(Checked(crate + "fn f(c: &Crate) { c.unlod() }").fix(), "unload");
  EXPECT_EQ(Checked("fn f(text: &str) { text.start_with(\"a\") }").fix(), "starts_with");
  EXPECT_EQ(Checked("fn f() { let counter = 1\n countr }").fix(), "counter");
  EXPECT_EQ(Checked("struct S { m_total: i32\n fn f(&self) { m_totl } }").fix(), "m_total");
  EXPECT_EQ(Checked("fn f() { outer: loop { break outr } }").fix(), "outer");
  EXPECT_EQ(Checked("fn g(_r: ..i32, scale: i32 = 1) {}\nfn f() { g(scal = 2) }").fix(), "scale");
}

TEST(Suggestions, DependOnWhatDeclaredTheLocal) {
  EXPECT_EQ(Checked("fn f() { let (a, _) = (1, 2)\n a = 2 }").fix(), "mut ");
  EXPECT_EQ(Checked("fn f(xs: &[]String) { for x in xs { } }").fix(), "&");
  const Checked parameter("fn f(n: i32) { n = 2 }");
  EXPECT_THAT(parameter.diagnostics.all().front().helps, ElementsAre(HasSubstr("let mut n = n")));
  const Checked binder("fn f(xs: &mut []i32) { for x in xs { x = 2 } }");
  EXPECT_THAT(binder.diagnostics.all().front().helps, ElementsAre(HasSubstr("&mut x")));
}

TEST(TypedTree, HasANodeForEachConversionAndMove) {
  const Checked checked("fn g(_n: i32?, _s: String) {}\nfn f(r: &mut i32, s: String) { g(r, s) }");
  EXPECT_EQ(dump(checked.program, checked.body), R"(fn f
  parameter r#0: &mut i32
  parameter s#1: String
  block : void
    call g @0 @1 : void
      to optional : i32?
        deref : i32
          r#0 : &mut i32
      move : String
        s#1 : String
)");
}

TEST(TypedTree, ListsWhatInnerClosuresCaptureToo) {
  const Checked checked("fn f(a: i32, b: i32, c: i32) { fn() { let d = b\n fn() { a + d + a } } }");
  const std::string text = dump(checked.program, checked.body);
  EXPECT_THAT(text, HasSubstr("capturing (b#1, a#0)"));
  EXPECT_THAT(text, HasSubstr("capturing (a#0, d#3)"));
}

// Checking an operand a second time would double the nodes at each level.
TEST(Nesting, ChecksEachExpressionOnce) {
  constexpr size_t depth = 30;
  const std::string declarations = R"(
    fn same<T>(x: T) -> T { return x }
    fn apply<A, R>(a: A, f: view fn(A) -> R) -> R { return f(a) }
    struct G { G(_n: i32) {}  G(_x: f64) {}  G(_pair: (G, i32)) {} }
    struct V {}
    impl Mul<i32> for V { type Output = V; fn mul(&self, _rhs: i32) -> V { return self } }
    impl Mul<V> for V { type Output = V; fn mul(&self, _rhs: V) -> V { return self } }
  )";
  const std::array<std::array<std::string, 3>, 6> nests{{
      {"same(", "1", ")"},
      {"same((1, ", "v", "))"},
      {"apply(1, fn(_n) { return ", "1", " })"},
      {"G((", "G(1)", ", 1))"},
      {"v * (", "v * 2", ")"},
      {"1 + (if b { 2 } else { ", "n", " })"},
  }};
  for (const auto& [open, middle, close] : nests) {
    std::string text = declarations;
    text += "fn f(v: V, b: bool, n: u8) { " + repeat(open, depth);
    text += middle + repeat(close, depth) + " }";
    const Checked checked(text);
    EXPECT_EQ(checked.codes(), "") << open;
    EXPECT_LT(checked.body.exprs.size(), 10 * depth) << open;
  }
}

TEST(Nesting, OfInferredTypesIsLimited) {
  const auto wrapped = [](size_t count) {
    std::string text = "fn f() {\n let v0 = 1\n";
    for (size_t i = 0; i < count; ++i) text += llvm::formatv("let v{0} = [v{1}]\n", i + 1, i);
    return Checked(text + "}").codes();
  };
  EXPECT_EQ(wrapped(512), "");
  EXPECT_EQ(wrapped(2000), "DZ0290");
}

TEST(FormatStrings, SplitIntoTextAndPlaceholders) {
  Names names;
  const FormatString format = parse_format_string(names, names.intern("a{{{:08.2}}}{:X}!"));
  ASSERT_EQ(format.fault, "");
  ASSERT_EQ(format.pieces.size(), 3U);
  EXPECT_EQ(format.placeholders, 2U);
  EXPECT_EQ(names[format.pieces[0].text], "a{");
  EXPECT_TRUE(format.pieces[0].zero_fill);
  EXPECT_EQ(format.pieces[0].width, 8U);
  EXPECT_EQ(format.pieces[0].precision, 2U);
  EXPECT_EQ(names[format.pieces[1].text], "}");
  EXPECT_EQ(format.pieces[1].style, 'X');
  EXPECT_EQ(names[format.pieces[2].text], "!");
}

}  // namespace
}  // namespace dz::check
