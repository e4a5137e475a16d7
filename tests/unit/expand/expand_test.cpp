// Deciding `#if`, and what is left of the tree afterwards.
#include "frontend/expand/expand.h"

#include <gtest/gtest.h>

#include "tests/unit/syntax/parsed.h"

namespace dz::expand {
namespace {

// A module with the flags ON and OFF, built in DEBUG mode, whose second dependency has the flag TRACE.
struct Expanded : syntax::Parsed {
  explicit Expanded(std::string text) : Parsed(std::move(text)) {
    ProgramInput program;
    program.built_in_flags = {{"DEBUG", true}, {"RELEASE", false}};
    program.modules.add({});
    ModuleInput engine;
    engine.flags = {{"TRACE", true}};
    ModuleInput root;
    root.flags = {{"ON", true}, {"OFF", false}};
    root.dependencies = {{.key = "std", .module = ModuleId::std, .span = {}},
                         {.key = "engine", .module = program.modules.add(engine), .span = {}}};
    const ModuleId module = program.modules.add(root);
    expand(tree, program, module, names, diagnostics);
  }
};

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

TEST(Expand, RejectsMacrosOnceEach) {
  Expanded expanded("macro m -> expr { pattern { () } expand { 1 } }\nconst A = m!()\nconst B = n!()\n#o x");
  EXPECT_EQ(expanded.errors(), "DZ0801@1 DZ0601@3 DZ0601@4");
  EXPECT_EQ(expanded.outline(), "(Error) (Const A value: (Error)) (Const B value: (Error)) (Error)");
  EXPECT_TRUE(expanded.tree.has_errors);
}

}  // namespace
}  // namespace dz::expand
