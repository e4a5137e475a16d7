// The formatter's style, and what it must keep in every Dazzle file of the repository.
#include "frontend/format/format.h"

#include <gtest/gtest.h>

#include <random>

#include "frontend/syntax/lexer.h"
#include "tests/harness/sandbox.h"
#include "tests/unit/syntax/parsed.h"

namespace dz::format {
namespace {

std::optional<std::string> try_format(const std::string& text) {
  Sources sources;
  Diagnostics diagnostics;
  return format(sources, sources.add({}, text), diagnostics);
}

// Formatting it again must change nothing.
std::string formatted(const std::string& text) {
  const std::string once = try_format(text).value_or("(syntax errors)");
  EXPECT_EQ(try_format(once), once);
  return once;
}

void expect_spacing(const std::string& before, const std::string& after, const std::string& written,
                    const std::string& wanted) {
  EXPECT_EQ(formatted(before + written + after), before + wanted + after + "\n");
}

TEST(Format, SpacesExpressions) {
  const auto expect = [](const char* written, const char* wanted) {
    expect_spacing("fn f() { ", " }", written, wanted);
  };
  expect("let x:i32=-a*( b+-c )%d", "let x: i32 = -a * (b + -c) % d");
  expect("a>>=b>>c;d|=e>=f&&! g", "a >>= b >> c; d |= e >= f && !g");
  expect("f (a<b,c>d,& mut e,..xs,n=List <u8> :: new ( ))", "f(a < b, c > d, &mut e, ..xs, n = List<u8>::new())");
  expect("p ^ . x [ 1 .. n+1 ] [ .. ] . 0 as ^ mut u8", "p^.x[1..n + 1][..].0 as ^mut u8");
  expect("let t=Tile {x:1,kind:. Wall { }}or{e->return}", "let t = Tile{ x: 1, kind: .Wall{} } or { e -> return }");
  expect("if a==. Fast{b}else{ }(c).d()", "if a == .Fast { b } else {} (c).d()");
  expect("outer :for & x,i in xs{println !(\"{}\",b'a',# line)}",
         "outer: for &x, i in xs { println!(\"{}\", b'a', #line) }");
  expect("write!( out,\"{}\",a+b )", "write!(out, \"{}\", a + b)");
}

TEST(Format, SpacesDeclarations) {
  const auto expect = [](const char* written, const char* wanted) { expect_spacing("", "", written, wanted); };
  expect("import a::{b,c}", "import a::{ b, c }");
  expect("# [ derive (Eq,Ord) ]pub (module)struct A < T:Eq+Ord >:B{x:[ 4 ] [ ]T ? ,tie@a=x [ * ]}",
         "#[derive(Eq, Ord)] pub(module) struct A<T: Eq + Ord> : B { x: [4][]T?, tie @a = x[*] }");
  expect("fn f(&mut self,g:view fn (& T)->^ ^ T,xs:.. T)!->&T in(self @ a,g)kills self@[ T ]",
         "fn f(&mut self, g: view fn(&T) -> ^ ^T, xs: ..T) !-> &T in (self@a, g) kills self@[T]");
  expect("impl <T> A for&[]T{type B=(u8,T)}", "impl<T> A for &[]T { type B = (u8, T) }");
  expect("#if ! A&&(B||c::D){const E=1}#else{}", "#if !A && (B || c::D) { const E = 1 } #else {}");
}

TEST(Format, NeverFusesTokens) {
  expect_spacing("fn f() { ", " }", "& &a; p^ ^; 1 .0; a.. .B", "& &a; p^ ^; 1 .0; a.. .B");
}

TEST(Format, KeepsTheSpacingThatAMacroCanSee) {
  expect_spacing("fn f() { ", " }", "m ! (a+b ,  c); #expr_text(a+b)", "m!(a+b , c); #expr_text(a+b)");
  EXPECT_EQ(formatted("macro m->expr\n{\npattern{($x:expr)}\n      expand {\n$x +\n1\n}\n}\n#m  a{\nb,\nc\n}"),
            "macro m -> expr {\n    pattern{($x:expr)}\n    expand {\n        $x +\n            1\n    }\n}\n#m a{\n   "
            " b,\n    c\n}\n");
}

TEST(Format, IndentsAndPlacesBraces) {
  EXPECT_EQ(formatted("\n\nfn f(a: A,\nb: B)\nkills a\n{\n\n\tif a &&\nb\n{ c\n}\nelse\n{\n}\n\n\n\nlet x =\nif a "
                      "{\ng(\n1,\nfn() {\nh() })\n}\n\n}"),
            R"(fn f(a: A,
    b: B)
    kills a
{
    if a &&
        b
    {
        c
    } else {}

    let x =
        if a {
            g(
                1,
                fn() {
                    h()
                })
        }
}
)");
  EXPECT_EQ(formatted("fn f() { a or { e ->\nb } }"), "fn f() {\n    a or { e ->\n        b\n    }\n}\n");
}

TEST(Format, PlacesComments) {
  EXPECT_EQ(formatted("  // top \nfn f(/* none */) { // why\nlet é = 1// one\nlong_name()       // two\n\n/* a\n b */ "
                      "c(/*d*/1 /*e*/)\n// end\n}// done"),
            "// top\nfn f(/* none */) {  // why\n    let é = 1       // one\n    long_name()     // two\n\n"
            "    /* a\n b */ c(/*d*/ 1 /*e*/)\n    // end\n}  // done\n");
  EXPECT_EQ(formatted("fn f() // here\n{}"), "fn f()  // here\n{}\n");
  EXPECT_EQ(formatted(" \n"), "");
}

TEST(Format, RefusesSyntaxErrors) {
  EXPECT_EQ(try_format("fn f() { let = 1 }"), std::nullopt);
  EXPECT_EQ(try_format("fn f() { m!((]) }"), std::nullopt);
}

// ---- Every file ----

// The tokens, then the comments, each without blank space at its end.
std::vector<std::string> pieces_of(const std::string& text) {
  Sources sources;
  Names names;
  Diagnostics diagnostics;
  const syntax::Tokens lexed = syntax::lex(sources[sources.add({}, text)], names, diagnostics);
  std::vector<std::string> pieces;
  pieces.reserve(lexed.tokens.size() + lexed.comments.size());
  for (const syntax::Token& token : lexed.tokens) pieces.push_back(sources.text_of(token.span).str());
  for (const syntax::Comment& comment : lexed.comments)
    pieces.push_back(sources.text_of(comment.span).rtrim(" \t").str());
  return pieces;
}

// The dump shows some nodes as they are written, so it is compared without its spaces.
std::string tree_of(const std::string& text) {
  std::string outline = syntax::Parsed(text).outline();
  std::erase(outline, ' ');
  return outline;
}

// Changes every run of blank space between tokens and comments, but keeps which of them hold a line break or two.
std::string scrambled(const std::string& text, std::mt19937& random) {
  Sources sources;
  Names names;
  Diagnostics diagnostics;
  const SourceFile& file = sources[sources.add({}, text)];
  const syntax::Tokens lexed = syntax::lex(file, names, diagnostics);
  std::vector<Span> spans;
  spans.reserve(lexed.tokens.size() + lexed.comments.size());
  for (const syntax::Token& token : lexed.tokens) spans.push_back(token.span);
  for (const syntax::Comment& comment : lexed.comments) spans.push_back(comment.span);
  std::ranges::sort(spans, {}, &Span::begin);

  const auto blanks = [&](size_t least) { return std::string(least + (random() % 3), random() % 2 == 0 ? ' ' : '\t'); };
  std::string result;
  uint32_t end = file.base();
  for (const Span span : spans) {
    const size_t breaks = sources.text_of({end, span.begin}).count('\n');
    for (size_t line = 0; line < (breaks > 1 ? 2 + (random() % 2) : breaks); ++line) result += blanks(0) + "\n";
    if (end != span.begin) result += blanks(breaks == 0 ? 1 : 0);
    result += sources.text_of(span);
    end = span.end;
  }
  return result;
}

TEST(Format, KeepsTheTokensCommentsAndTreeOfEveryFile) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  size_t files = 0;
  for (const char* folder : {"stdlib", "tests", "docs"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::repository() / folder)) {
      if (entry.path().extension() != ".dz") continue;
      SCOPED_TRACE(entry.path().string());
      const std::string text = test::read_text(entry.path());
      const std::optional<std::string> once = try_format(text);
      ASSERT_EQ(once.has_value(), !syntax::Parsed(text).tree.has_errors);
      if (!once) continue;
      ++files;
      ASSERT_EQ(pieces_of(*once), pieces_of(text));
      ASSERT_EQ(tree_of(*once), tree_of(text));
      ASSERT_EQ(try_format(*once), once);
      ASSERT_EQ(try_format(scrambled(text, random)), once);
    }
  }
  EXPECT_GT(files, 300U);
}

}  // namespace
}  // namespace dz::format
