// The shape of the tree, recovery from errors, and the limits on depth.
#include <gtest/gtest.h>

#include "tests/unit/syntax/parsed.h"

namespace dz::syntax {
namespace {

// The outline of a file, or its errors if it has any.
std::string file(const std::string& text) {
  Parsed parsed(text);
  return parsed.tree.has_errors ? parsed.errors() : parsed.outline();
}

std::string inside(llvm::StringRef outline, llvm::StringRef before, llvm::StringRef after) {
  if (outline.consume_front(before)) outline.consume_back(after);
  return outline.str();
}

std::string body(const std::string& text) {
  return inside(file("fn f() { " + text + "\n}"), "(Function f (Block ", "))");
}
std::string type(const std::string& text) { return inside(body("let x: " + text), "(Let x type: ", ")"); }

TEST(Parser, Precedence) {
  EXPECT_EQ(body("a - b - c * d"), "(Binary - (Binary - a b) (Binary * c d))");
  EXPECT_EQ(body("a & m == 0"), "(Binary == (Binary & a m) 0)");
  EXPECT_EQ(body("a | b ^^ c & d >> e"), "(Binary | a (Binary ^^ b (Binary & c (Binary >> d e))))");
  EXPECT_EQ(body("-p^ as f32"), "(Cast (Unary - (Deref p)) f32)");
  EXPECT_EQ(body("a + 1..=b << 2"), "(Range (Binary + a 1) ..= (Binary << b 2))");
  EXPECT_EQ(body("a || b or c && d"), "(Or (Binary || a b) (Binary && c d))");
}

TEST(Parser, Postfix) {
  EXPECT_EQ(body("t.1.0"), "(TupleIndex (TupleIndex t 1) 0)");
  EXPECT_EQ(body("6.25.sqrt().if"), "(Member (Call (Member 6.25 sqrt)) if)");
  EXPECT_EQ(body("a[..][1..][..=n]"), "(Index (Index (Index a (Range ..)) (Range 1 ..)) (Range ..= n))");
  EXPECT_EQ(body("f(..xs, n = 2)"), "(Call f (Spread xs) (Named n 2))");
  EXPECT_EQ(body("k::f@(f32)(0)"), "(Call (OverloadPick k::f f32) 0)");
}

TEST(Parser, AngleBrackets) {
  EXPECT_EQ(body("f(a < b, c > d)"), "(Call f (Binary < a b) (Binary > c d))");
  EXPECT_EQ(body("f(a < b, c > (d))"), "(Call f (Call (Path a < b c >) d))");
  EXPECT_EQ(body("f(a < b + 1, c > (d))"), "(Call f (Binary < a (Binary + b 1)) (Binary > c (Paren d)))");
  EXPECT_EQ(body("A<B<[2]u8>>::new()"), "(Call (Path A < (Path B < (ArrayType 2 u8) >) > new))");
  EXPECT_EQ(body("bag.take<u8>()"), "(Call (Member bag take < u8 >))");
  EXPECT_EQ(body("i as usize < n"), "(Binary < (Cast i usize) n)");
  EXPECT_EQ(body("p as ^Cell<u8> == q"), "(Binary == (Cast p (PointerType (Path Cell < u8 >))) q)");
  EXPECT_EQ(body("let c: C<u8>= a >= b"), "(Let c type: (Path C < u8 >) (Binary >= a b))");
  EXPECT_EQ(body("a > > b"), "DZ0203@1");
}

TEST(Parser, OperatorsThatAreSeveralTokens) {
  EXPECT_EQ(body("a |= b | c; a &= &b; a ^^= 1; a <<= 1"),
            "(Assign |= a (Binary | b c)) (Assign &= a (Borrow b)) (Assign ^^= a 1) (Assign <<= a 1)");
  EXPECT_EQ(body("a >>=\n b >= c"), "(Assign >>= a (Binary >= b c))");
  EXPECT_EQ(body("let a: A<B<C>>= b"), "(Let a type: (Path A < (Path B < C >) >) b)");
  EXPECT_EQ(body("a | = b"), "DZ0203@1");
}

TEST(Parser, WordsThatAreSpecialInOnePlace) {
  EXPECT_EQ(body("type Id<T> = (T, u8); type = b; while let &x = type {}"),
            "(TypeAlias Id (TypeParam T) (TupleType T u8)) (Assign = type b) (While let: &x type (Block))");
  EXPECT_EQ(body("f(b'a', b\"ab\", b)"), "(Call f b'a' b\"ab\" b)");
}

TEST(Parser, LineEnds) {
  EXPECT_EQ(body("a -\n b\n -c"), "(Binary - a b) (Unary - c)");
  EXPECT_EQ(body("a >\n b\n w<u8>\n (c)"), "(Binary > a b) (Path w < u8 >) (Paren c)");
  EXPECT_EQ(body("f(a\n + b, { c\n -d })"), "(Call f (Binary + a b) (Block c (Unary - d)))");
  EXPECT_EQ(body("return\n a"), "(Return) a");
  EXPECT_EQ(body("if a\n {}\n else\n {}"), "(If a (Block) else: (Block))");
  EXPECT_EQ(body("a\n or return"), "(Or a (Return))");
  EXPECT_EQ(body("unsafe { p^ }.show()"), "(Call (Member (Block unsafe (Deref p)) show))");
  EXPECT_EQ(body("if a {} (b).c()"), "(If a (Block)) (Call (Member (Paren b) c))");
}

TEST(Parser, Heads) {
  EXPECT_EQ(body("if c == Cell<u8>{ v: 1 } { go }"), "DZ0210@1");
  EXPECT_EQ(body("if m == .Fast { go }"), "(If (Binary == m .Fast) (Block go))");
  EXPECT_EQ(body("if a or return { b }"), "(If (Or a (Return)) (Block b))");
  EXPECT_EQ(body("if a or { e -> b } { c }"), "(If (Or a error: e (Block b)) (Block c))");
  EXPECT_EQ(body("while f(T{ x: 1 }) { l: loop {} }"),
            "(While (Call f (StructLiteral T (Named x 1))) (Block (Loop l (Block))))");
  EXPECT_EQ(body("switch s { case A(&mut m), .B(_) {} case f(1) {} default {} }"),
            "(Switch s (Case (PayloadLabel A &mut m) (PayloadLabel .B _) (Block)) (Case (Call f 1) (Block)) "
            "default: (Block))");
}

TEST(Parser, Types) {
  EXPECT_EQ(type("&[]Hit?"), "(ReferenceType (SliceType (OptionalType Hit)))");
  EXPECT_EQ(type("own ^^mut u8"), "(PointerType own (PointerType mut u8))");
  EXPECT_EQ(type("(fn() -> Hit)?"), "(OptionalType (FunctionType result: Hit))");
  EXPECT_EQ(type("(view fn(a: &mut A) kills a@items, u8)"),
            "(TupleType (FunctionType view (Param a (ReferenceType mut A)) kills: a@items) u8)");
}

TEST(Parser, Declarations) {
  EXPECT_EQ(file("import a::b::{c, d,}\nimport a as e"), "(Import a::b c d) (Import a as: e)");
  EXPECT_EQ(file("fn f<view T: A + B = u8>(&mut self, x: ..T) !-> T\n in self, x[*]\n sends x to self\n kills self@a"),
            "(Function f (TypeParam view T bounds: A B default: u8) &mut self (Param x (VariadicType T)) fallible: T "
            "in: self x[*] kills: self@a sends: (Send x self))");
  EXPECT_EQ(file("struct S : B { own p: ^u8 n: i32 = 1 `t`, S() : B(1) {} tie @[T] = m[T] }"),
            "(Struct S base: B (Field p (PointerType own u8)) (Field n i32 default: 1 tag: `t`) "
            "(Constructor S base: (Call B 1) (Block)) (Tie keyed T m))");
  EXPECT_EQ(file("union U { A {} B { x: u8 } C }"),
            "(Union U (UnionVariant A {}) (UnionVariant B {} (Field x u8)) (UnionVariant C))");
  EXPECT_EQ(body("let mut (a, (b, _)) = t"), "(Let (TuplePattern a (TuplePattern b _)) t)");
}

TEST(Parser, MacrosKeepTheirTokens) {
  EXPECT_EQ(file("#codes Reply { A,\n B }\nconst C = dep::sum![1 $ 2]"),
            "(MacroCall codes Reply { A, B }) (Const C value: (MacroCall dep::sum [1 $ 2]))");
  EXPECT_EQ(file("macro m -> expr { pattern { ($x: expr) } expand { $x } }"),
            "(Macro m { pattern { ($x: expr) } expand { $x } })");
}

TEST(Parser, ListsBlocksWithItems) {
  const Parsed parsed("fn a() { { fn b() { const C = { struct S {} } } } const D = 1 }\nfn e() { {} }");
  const std::vector<ItemBlock>& blocks = parsed.tree.item_blocks;
  ASSERT_EQ(blocks.size(), 4U);
  EXPECT_EQ(blocks[0].enclosing_block, NodeId::none);
  for (size_t i = 1; i < blocks.size(); ++i) EXPECT_EQ(blocks[i].enclosing_block, blocks[i - 1].block);
  EXPECT_EQ(blocks[1].owner, blocks[0].owner);
  EXPECT_EQ(parsed.text_of(blocks[2].owner), "fn b() { const C = { struct S {} } }");
  EXPECT_EQ(parsed.text_of(blocks[3].owner), "const C = { struct S {} }");
}

TEST(Recovery, EachFaultIsReportedOnce) {
  EXPECT_EQ(body("let a = (1 + 2\n let b = f(1 2)\n let c = ]"), "DZ0208@1 DZ0201@2 DZ0203@3");
  EXPECT_EQ(body("f(1,\n let b = 2"), "DZ0208@1");
  EXPECT_EQ(body("h())\n f(1]\n g(T{ x: 1 )"), "DZ0201@1 DZ0208@2 DZ0208@3");
  EXPECT_EQ(body("if a b {\n c\n } else {\n d\n }\n let = 1"), "DZ0201@1 DZ0207@6");
  EXPECT_EQ(file("fn f(a: i32 {\n}\nfn g() { let }"), "DZ0208@1 DZ0207@3");
  EXPECT_EQ(file("fn f() {\n  }\n  a()\n  b()\n}\nfn g() {}"), "DZ0202@3");
  EXPECT_EQ(file("fn f() {\n  if a {\n}\nfn g() {}"), "DZ0208@1");
}

TEST(Recovery, LexicalFaultsDoNotCascade) {
  EXPECT_EQ(body("if a { g(\"text) }\n let = 1"), "DZ0104@1 DZ0207@2");
  EXPECT_EQ(body("if a == \"text {\n b\n }"), "DZ0104@1");
  EXPECT_EQ(body("g('a)"), "DZ0111@1");
  EXPECT_EQ(body("g(`text)"), "DZ0105@1");
  EXPECT_EQ(body("let a = /* /* */"), "DZ0106@1");
  EXPECT_EQ(body("g(\u201Ctext\u201D)"), "DZ0102@1");
}

TEST(Recovery, EveryPrefixOfAFileGivesErrorsOrATree) {
  const std::string text =
      "#if A { struct S<T> : B { x: [2]T = [1, 2] S() : B(a = 1) {} tie [*] = x[*] } } #else { enum E { A = 1 } }\n"
      "fn f(&self) -> &T in self { for a, &b in c<d>(e)[1..] { switch g { case H(i) { j or { k -> #line } } } } }";
  for (size_t size = 1; size <= text.size(); ++size) {
    const Parsed parsed(text.substr(0, size));
    EXPECT_TRUE(parsed.tree.has_errors || !parsed.outline().empty()) << size;
    EXPECT_LE(parsed.diagnostics.error_count(), 8U) << size;
  }
}

TEST(Limits, NestingPastTheLimitIsOneError) {
  constexpr size_t deep = 100'000;
  for (const char* opener : {"(", "[", "{", "-", "&mut ", "if ", "switch ", "defer ", "a or return ", "fn() {"}) {
    EXPECT_EQ(body(repeat(opener, deep) + "x"), "DZ0290@1") << opener;
  }
  for (const char* prefix : {"& ", "^", "[]", "const ", "A<", "fn() -> "}) {
    EXPECT_EQ(type(repeat(prefix, deep) + "T"), "DZ0290@1") << prefix;
  }
  EXPECT_EQ(file("#if " + repeat("!", deep) + "A {}"), "DZ0290@1");
  EXPECT_FALSE(Parsed("const C = " + repeat("(", max_nesting) + "1" + repeat(")", max_nesting)).tree.has_errors);
}

TEST(Limits, ChainsPastTheLimitAreOneError) {
  for (const char* link : {" + x", ".f", "[0]", " as u8"}) {
    EXPECT_FALSE(Parsed("const C = x" + repeat(link, max_tree_depth)).tree.has_errors) << link;
    EXPECT_EQ(file("const C = x" + repeat(link, max_tree_depth + 1)), "DZ0290@1") << link;
  }
  EXPECT_EQ(body("if a {}" + repeat(" else if a {}", max_tree_depth + 1)), "DZ0290@1");
  // Chains inside chains add up.
  const std::string half = repeat(" + x", (max_tree_depth / 2) + 1);
  EXPECT_EQ(file("const C = (x" + half + ")" + half), "DZ0290@1");
  EXPECT_FALSE(Parsed("const C = [x" + half + ", x" + half + "]").tree.has_errors);
}

TEST(Limits, ComparisonsAreNotNesting) {
  EXPECT_FALSE(Parsed("const C = [" + repeat("a < b, ", 100'000) + "]").tree.has_errors);
  // Trying each of these both ways would take 2^60 steps.
  EXPECT_FALSE(Parsed("const C = " + repeat("f(a < [", 60) + "0" + repeat("], b > (c))", 60)).tree.has_errors);
}

}  // namespace
}  // namespace dz::syntax
