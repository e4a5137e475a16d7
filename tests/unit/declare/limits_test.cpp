// Long chains of declarations are either handled or refused with one error.
#include <gtest/gtest.h>

#include "tests/unit/declare/declared.h"

namespace dz::declare {
namespace {

// `pattern` once for each index, as `{0}`, with the next index as `{1}`.
std::string chain(const char* pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += llvm::formatv(false, pattern, i, i + 1).str() + "\n";
  return text;
}

TEST(Limits, ConstantsChainWithoutRecursion) {
  const Declared declared(chain("const C{0} = C{1} + 1", 50000) + "const C50000 = 0\nfn probe() { }");
  ASSERT_EQ(declared.codes(), "");
  EXPECT_EQ(declared.constant("C0").untyped.magnitude, 50000U);
}

TEST(Limits, ALongCycleOfConstantsIsOneError) {
  EXPECT_EQ(Declared(chain("const C{0}: i32 = C{1}", 5000) + "const C5000: i32 = C0").codes(), "DZ0553");
}

TEST(Limits, DeepeningAliasesAreOneError) {
  EXPECT_EQ(Declared("type A0 = u8\n" + chain("type A{1} = ^A{0}", 5000)).codes(), "DZ0290");
}

TEST(Limits, ManyGenericImplsOfOneTraitAreToldApart) {
  const std::string text =
      "trait Tag { }\nstruct Pair<A, B> { }\n" + chain("struct S{0} {{ }\nimpl<T> Tag for Pair<T, S{0}> {{ }", 20000);
  EXPECT_EQ(Declared(text).codes(), "");
  EXPECT_EQ(Declared(text + "impl<T> Tag for Pair<u8, T> { }").codes(), "DZ0540");
  EXPECT_EQ(Declared(text + "impl Tag for Pair<u8, S777> { }").codes(), "DZ0540");
}

TEST(Limits, DoublingSizesAreOneError) {
  EXPECT_EQ(Declared(chain("struct S{1} {{ a: S{0}, b: S{0} }", 100) + "struct S0 { }").codes(), "DZ0599");
}

TEST(Limits, MultiplyingInstancesAreOneError) {
  const std::string text = chain("struct S{0}<T> {{ a: S{1}<(T, u8)>, b: S{1}<(T, u16)> }", 100);
  EXPECT_EQ(Declared(text + "struct S100<T> { }").codes(), "DZ0599");
}

TEST(Limits, MultiplyingSupertraitsAreOneError) {
  const std::string text = chain("trait T{0}<X> : T{1}<(X, u8)> + T{1}<(X, u16)> {{ }", 100);
  EXPECT_EQ(Declared(text + "trait T100<X> { }").codes(), "DZ0290");
}

TEST(Limits, AnEndlessProjectionIsReported) {
  const Declared declared(R"(
      trait Step { type Next : Step }
      struct Start { }
      struct Wrap<T> { }
      impl Step for Start { type Next = Wrap<Start> }
      impl<T: Step> Step for Wrap<T> { type Next = T::Next::Next }
      struct Holder<T: Step> { next: T::Next }
      struct Outer { holder: Holder<Wrap<Start>> })");
  EXPECT_EQ(declared.codes(), "DZ0536");
}

}  // namespace
}  // namespace dz::declare
