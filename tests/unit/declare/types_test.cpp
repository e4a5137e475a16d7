// Interning, and the questions that later stages ask about types.
#include <gtest/gtest.h>

#include <thread>

#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"
#include "tests/unit/declare/declared.h"

namespace dz::declare {
namespace {

TEST(Types, ThreadsAgreeOnEveryIdWhileTheTableGrows) {
  constexpr uint64_t count = 20000;
  const Types types;
  std::array<std::vector<TypeId>, 4> made;
  {
    std::vector<std::jthread> threads;
    threads.reserve(made.size());
    for (std::vector<TypeId>& ids : made) {
      threads.emplace_back([&] {
        for (uint64_t length = 0; length < count; ++length) ids.push_back(types.array(TypeId::u8, length));
      });
    }
  }
  for (const std::vector<TypeId>& ids : made) EXPECT_EQ(ids, made.front());
  for (uint64_t length = 0; length < count; ++length) ASSERT_EQ(types[made.front()[length]].length, length);
}

TEST(Types, AreSpeltAsWritten) {
  const std::vector<std::string> written{"List<const &str>",       "&mut [](u8, f32?)", "^[4]isize?", "(fn() -> u8)?",
                                         "view fn(&str) !-> void", "^mut Index<u8>",    "Order::Kind"};
  const Declared declared("union Order { Hold {} }\nfn probe(_: " + llvm::join(written, ", _: ") + ") { }");
  ASSERT_EQ(declared.codes(), "");
  for (size_t i = 0; i < written.size(); ++i) EXPECT_EQ(type_name(declared.program, declared.parameter(i)), written[i]);
}

TEST(Types, RepeatedPartsAreVisitedOnce) {
  const Declared declared("fn probe<T>(_: T) { }");
  const Program& program = declared.program;
  TypeId generic = declared.parameter(0);
  TypeId concrete = TypeId::text;
  for (int i = 0; i < 200; ++i) {
    generic = program.types.tuple({generic, generic});
    concrete = program.types.tuple({concrete, concrete});
  }
  EXPECT_EQ(substitute(program, generic, TypeId::text), concrete);
  EXPECT_FALSE(is_view(program, generic));
  EXPECT_TRUE(is_plain(program, concrete));
  EXPECT_FALSE(why_no_default(program, concrete).has_value());
  EXPECT_TRUE(llvm::StringRef(type_name(program, concrete)).ends_with("…"));
}

TEST(Types, AFailureInACycleUndoesWhatAssumedIt) {
  const Declared declared(R"(
      struct Lease { }
      impl Drop for Lease { fn drop(&mut self) { } }
      struct Outer { inner: List<Inner>, lease: Lease }
      struct Inner { outer: List<Outer> }
      struct Tree { kids: List<Tree> }
      fn probe(_: Outer, _: Inner, _: Tree) { })");
  EXPECT_FALSE(is_cloneable(declared.program, declared.parameter(0)));
  EXPECT_FALSE(is_cloneable(declared.program, declared.parameter(1)));
  EXPECT_TRUE(is_cloneable(declared.program, declared.parameter(2)));
}

TEST(Impls, ADerivedStructsOwnImplComesFirst) {
  const Declared declared(R"(
      trait Named<T> { fn name(&self) { } }
      struct Base { }
      struct Derived : Base { }
      impl Named<u8> for Base { }
      impl Named<u16> for Base { }
      impl Named<u16> for Derived { }
      fn probe(_: Derived) { })");
  const Program& program = declared.program;
  std::vector<std::string> found;
  for (const TraitMethod& method :
       trait_methods(program, declared.scope(), declared.parameter(0), program.names.intern("name"))) {
    found.push_back(type_name(program, method.trait) + " for " + type_name(program, method.self));
  }
  EXPECT_EQ(found, (std::vector<std::string>{"Named<u16> for Derived", "Named<u8> for Base"}));
}

TEST(Impls, NumbersAndConstTextHaveTheirs) {
  const Declared declared("fn probe() { }");
  const Program& program = declared.program;
  const TypeId add = program.types.trait(program.lang.add, TypeId::u8);
  EXPECT_EQ(associated_type(program, TypeId::u8, add, program.names.intern("Output")), TypeId::u8);
  EXPECT_FALSE(implements(program, TypeId::u16, add));
  EXPECT_FALSE(implements(program, TypeId::f32, program.types.trait(program.lang.hash)));
  EXPECT_EQ(find_impl(program, TypeId::const_text, program.types.trait(program.lang.hash))->self, TypeId::text);
}

}  // namespace
}  // namespace dz::declare
