// Deciding `#if` and expanding macros, and what is left of the tree afterwards.
#include "frontend/expand/expand.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "frontend/expand/placing.h"
#include "tests/unit/syntax/parsed.h"

namespace dz::expand {
namespace {

using syntax::repeat;

// A module with the flags ON and OFF, built in DEBUG mode, whose second dependency has the flag TRACE.
struct Expanded : syntax::Parsed {
  explicit Expanded(std::string text) : Parsed("") {
    ProgramInput program;
    program.built_in_flags = {{"DEBUG", true}, {"RELEASE", false}};
    ModuleInput library;
    library.files = {tree.file};
    program.modules.add(library);
    ModuleInput engine;
    engine.flags = {{"TRACE", true}};
    ModuleInput root;
    root.files = {sources.add({}, std::move(text))};
    root.flags = {{"ON", true}, {"OFF", false}};
    root.dependencies = {{.key = "std", .module = ModuleId::std, .span = {}},
                         {.key = "engine", .module = program.modules.add(engine), .span = {}}};
    program.modules.add(root);

    const Surroundings around(sources, program, names);
    PreparedFile file =
        prepare(syntax::parse_with_tokens(sources, root.files[0], names, diagnostics), around, diagnostics);
    MacroTable table(around);
    table.add_file(root.files[0], std::move(file.module_macros), {}, diagnostics);
    tree = expand(std::move(file), table, around, diagnostics, {.listing = &listing});
  }

  std::string listing;
};

// What follows the macro's declaration after expansion, without spaces and with `|` for each line break; or the errors.
std::string expanded(const char* kind, const std::string& pattern, const std::string& body, const std::string& use) {
  const std::string declaration = llvm::formatv("macro m -> {0} {{ {1} expand {{ {2} } }\n", kind, pattern, body);
  Expanded result(declaration + use);
  if (result.tree.has_errors) return result.errors();
  std::string text = result.listing.substr(declaration.size());
  std::erase(text, ' ');
  std::ranges::replace(text, '\n', '|');
  return text;
}

TEST(Expand, TakesTheFirstBranchThatApplies) {
  EXPECT_EQ(Expanded("#if OFF { const A = 1 }\n#else #if ON { const B = 2 }\n#else #if ON { const C = 3 }").outline(),
            "(Const B value: 2)");
  EXPECT_EQ(Expanded("#if OFF || !(ON && DEBUG) { const A = 1 } #else { const B = 2 }").outline(),
            "(Const B value: 2)");
  EXPECT_EQ(Expanded("#if ON || OFF && RELEASE { const A = 1 }").outline(), "(Const A value: 1)");
  EXPECT_EQ(Expanded("#if OFF { const A = 1 }").outline(), "");
}

TEST(Expand, SplicesIntoEveryKindOfList) {
  EXPECT_EQ(Expanded("fn f() { a; #if ON { b; #if OFF { c } #else { d } }; e; defer #if ON { g } }").outline(),
            "(Function f (Block a b d e (Defer (Block g))))");
  EXPECT_EQ(Expanded("struct S { #if ON { x: u8 } } union U { #if ON { A } B }").outline(),
            "(Struct S (Field x u8)) (Union U (UnionVariant A) (UnionVariant B))");
  EXPECT_EQ(Expanded("trait T { #if ON { fn f() } } impl T for S { #if OFF { fn f() {} } }").outline(),
            "(Trait T (Function f)) (Impl T for: S)");
}

TEST(Expand, ChecksAWholeChainButNotABranchNotTaken) {
  EXPECT_EQ(Expanded("#if ON || A {}\n#else #if B {}").errors(), "DZ0309@1 DZ0309@2");
  EXPECT_EQ(Expanded("#if ON {} #else { #if A {} }\n#if OFF { const C = none_such!() }").errors(), "");
  EXPECT_EQ(Expanded("#if TRACE {}\n#if engine::ON {}\n#if other::ON {}\n#if engine::a::TRACE {}").errors(),
            "DZ0309@1 DZ0309@2 DZ0309@3 DZ0309@4");
}

TEST(Expand, NotesTheDependenciesThatFlagsUse) {
  const Expanded expanded("#if engine::TRACE { const A = 1 }");
  EXPECT_EQ(expanded.outline(), "(Const A value: 1)");
  EXPECT_EQ(expanded.tree.dependencies_used_by_flags, std::vector<uint32_t>{1});
}

TEST(Expand, ListsOnlyBlocksThatStillHaveItems) {
  const Expanded expanded(
      "fn f() { #if ON { const A = 1 } { #if OFF { const B = { const C = 2 } } { const D = 3 } } }\n"
      "#if OFF { fn g() { const E = 4 } }");
  const std::vector<syntax::ItemBlock>& blocks = expanded.tree.item_blocks;
  ASSERT_EQ(blocks.size(), 2U);
  EXPECT_EQ(expanded.text_of(blocks[1].block), "{ const D = 3 }");
  EXPECT_EQ(blocks[1].enclosing_block, blocks[0].block);
}

TEST(Macros, ListsAnOperandInParenthesesOnlyIfItNeedsThem) {
  EXPECT_EQ(expanded("expr", "pattern { ($x: expr) }", "$x * $x", "const C = m!(1 + 2) / m!(f(3))"),
            "constC=((1+2)*(1+2))/(f(3)*f(3))");
}

TEST(Macros, ListsEachExpansionsLocalsApart) {
  EXPECT_EQ(expanded("stmt", "pattern { ($x: ident) }", "let t = f($x.t); t.t", "fn g() { m!(t); m!(t) }"),
            "fng(){lett·1=f(t.t);t·1.t;lett·2=f(t.t);t·2.t}");
}

TEST(Macros, ListsDeferredStatementsAsABlock) {
  EXPECT_EQ(expanded("stmt", "pattern { () }", "a(); b()", "fn g() { defer m!() }"), "fng(){defer{a();b()}}");
}

TEST(Macros, ACopyEndsAStatementUnlessTheNextTokenContinuesIt) {
  const auto copies = [](const char* body) {
    return expanded("stmt", "pattern { ($xs: []ident) }", body, "fn g() { m!(a b) }");
  };
  EXPECT_EQ(copies("#for x in $xs { f($x) }"), "fng(){f(a)|f(b)}");
  EXPECT_EQ(copies("0 #for x in $xs { - $x }"), "fng(){0-a-b}");
  EXPECT_EQ(copies("0 #for x in $xs {\n+ $x\n}"), "fng(){0+a+b}");
  EXPECT_EQ(copies("#for x in $xs {\n($x).f()\n}"), "fng(){(a).f()|(b).f()}");
  EXPECT_EQ(copies("#if $xs { pub } fn h() {}"), "fng(){pubfnh(){}}");
}

TEST(Macros, ACapturedStatementStaysWhole) {
  EXPECT_EQ(expanded("stmt", "pattern { ($xs: [,]stmt) }", "#for x in $xs { $x }", "fn g() { m!(return, a, (b).c()) }"),
            "fng(){return|a|(b).c()}");
}

TEST(Macros, AFragmentLeavesThePatternItsTokens) {
  const char* const pattern = "pattern { ($a: expr = $b: expr => $c: expr -> $d: expr : $e: expr { $f: ident : 1 }) }";
  EXPECT_EQ(expanded("expr", pattern, "[$a, $b, $c, $d, $e, $f]", "const C = m!(a.x = b => c -> d : e { f: 1 })"),
            "constC=[a.x,b,c,d,e,f]");
}

TEST(Macros, ARuleMayHoldItself) {
  const char* const pattern = "syntax Tree { ( $children: []Tree ) } pattern { $root: Tree }";
  EXPECT_EQ(expanded("expr", pattern, "1 #for c in $root.children { + m!$c }", "const C = m!(()(()))"),
            "constC=(1+1+(1+1))");
}

TEST(Macros, NestSixtyFourDeep) {
  const auto depth = [](size_t levels) {
    return expanded("expr", "pattern { ($a: ident $rest: []ident) }", "#if $rest { m!($rest) } #else { 1 }",
                    "const C = m!(" + repeat("a ", levels) + ")");
  };
  EXPECT_EQ(depth(max_expansion_depth), "constC=1");
  EXPECT_EQ(depth(max_expansion_depth + 1), "DZ0605@2");
}

TEST(Macros, GrowthPastTheLimitIsOneError) {
  const std::string names = repeat("a ", 300);
  EXPECT_EQ(expanded("expr", "pattern { ($xs: []ident) }", "#for a in $xs { #for b in $xs { #for c in $xs {} } } 1",
                     "const C = m!(" + names + ")\nconst D = m!(" + names + ")"),
            "DZ0605@2");
  EXPECT_EQ(expanded("expr", "pattern { ($xs: []ident) }", "0 #for x in $xs { + 1 }",
                     "const C = m!(" + repeat("a ", syntax::max_tree_depth + 1) + ")"),
            "DZ0605@2");
}

TEST(Macros, EveryPrefixOfAFileGivesErrorsOrATree) {
  const std::string text =
      "macro m -> decl { syntax E { $a: ident $( = $v: expr )? } pattern { { $es: [,]E } } expand {\n"
      "#if !$es { #error($es, \"x\") } #[derive(Eq)] enum N { #for e in $es[,] { $e.a #if $e.v { = $e.v } } } } }\n"
      "#m { A = 1, B }\n#[derive(Ord, Format)] struct S<T> : B<T> { x: [2](T, u8)? } fn f() { write!(a, \"\") }";
  for (size_t size = 1; size <= text.size(); ++size) {
    EXPECT_LE(Expanded(text.substr(0, size)).diagnostics.error_count(), 6U) << size;
    EXPECT_LE(Expanded(text.substr(0, size - 1) + text.substr(size)).diagnostics.error_count(), 6U) << size;
  }
  EXPECT_EQ(Expanded(text).errors(), "");
}

TEST(Placing, NotesTheMacroAndKeepsFixesOutOfExpansions) {
  Expanded result("macro m -> expr { pattern { ($x: expr) } expand { $x } }\nconst C = m!(captured) + plain");
  const auto span_of = [&](llvm::StringRef word) {
    const SourceFile& file = result.sources[result.tree.file];
    const auto begin = static_cast<uint32_t>(file.base() + file.text().rfind(word));
    return Span{begin, begin + static_cast<uint32_t>(word.size())};
  };
  const Span name{span_of("m!").begin, span_of("m!").begin + 1};
  Diagnostics found;
  for (const Span span : {name, span_of("captured"), span_of("m!(captured) + plain"), span_of("plain")}) {
    found.error(Code::TypeMismatch, span, "wrong").suggest({"mend it", true, {{{span.end, span.end}, "()"}}});
  }
  Store<FileId, syntax::Tree> trees(result.sources.size());
  trees[result.tree.file] = result.tree;
  place_diagnostics(found, result.sources, trees, result.names);
  place_diagnostics(found, result.sources, trees, result.names);

  std::vector<std::string> placed;
  for (const Diagnostic& each : found.all()) {
    placed.push_back(llvm::join(each.notes, "") + (!each.fix           ? ", no fix"
                                                   : each.fix->certain ? "certain"
                                                                       : "uncertain"));
  }
  EXPECT_THAT(placed, testing::ElementsAre("in expansion of `m!`, no fix", "uncertain", "certain", "certain"));
}

}  // namespace
}  // namespace dz::expand
