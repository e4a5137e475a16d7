// Short programs that ask for far too much get one error, and their like within the limits are emitted.
#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>

#include "tests/fuzz/program.h"

namespace dz::fuzz {
namespace {

// `pattern` once for each index, as `{0}`, with the next index as `{1}`.
std::string chain(const char* pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += llvm::formatv(false, pattern, i, i + 1).str() + "\n";
  return text;
}

std::string codes_of(const std::string& text) {
  Records none;
  const llvm::json::Value report = llvm::cantFail(llvm::json::parse(build({text}, false, none).report));
  std::vector<llvm::StringRef> codes;
  for (const llvm::json::Value& each : *report.getAsObject()->getArray("diagnostics"))
    codes.push_back(*each.getAsObject()->getString("code"));
  return llvm::join(codes, " ");
}

TEST(Limits, FunctionTypesThatDouble) {
  const auto aliases = [](int count) { return "type A0 = u8\n" + chain("type A{1} = fn(A{0}, A{0})", count); };
  EXPECT_EQ(codes_of(aliases(10) + "fn f(_a: A10) {}"), "");
  EXPECT_EQ(codes_of(aliases(60) + "fn f(_a: A60) {}"), "DZ0290");
  EXPECT_EQ(codes_of(chain("fn f{0}<T>() {{ f{1}<fn(T, T)>() }", 60) +
                     "fn f60<T>() { let _t: ^T = null }\nfn g() { f0<u8>() }"),
            "DZ0290");
}

TEST(Limits, AnInstanceOfAnArray) {
  const std::string generics =
      "fn f<T>() { let _many: [1000]T }\nstruct Ring<T> { items: [1000]T }\nfn g<T>() { let _ring: Ring<T> }\n";
  EXPECT_EQ(codes_of(generics + "fn h() { f<[1000]u8>(); g<[1000]u8>() }"), "");
  EXPECT_EQ(codes_of(generics + "fn h() { f<[1000000000]u8>() }"), "DZ0599");
  EXPECT_EQ(codes_of(generics + "fn h() { g<[1000000000]u8>() }"), "DZ0599");
}

TEST(Limits, EveryArrangementOfTypeArguments) {
  EXPECT_EQ(codes_of(R"(
      fn f<A, B, C, D, E, F, G, H, I, J>() {
          f<B, A, C, D, E, F, G, H, I, J>()
          f<B, C, D, E, F, G, H, I, J, A>()
      }
      fn g() { f<u8, u16, u32, u64, i8, i16, i32, i64, f32, f64>() })"),
            "DZ0536");
}

TEST(Limits, MacrosThatCopyLongLiterals) {
  const auto copies = [](int doublings, const std::string& literal) {
    return chain("macro m{0} -> stmt {{ pattern {{ ($s: expr) } expand {{ m{1}!($s); m{1}!($s) } }", doublings) +
           "macro m" + std::to_string(doublings) + " -> stmt { pattern { ($s: expr) } expand { let _ = $s } }\n" +
           "fn f() { m0!(" + literal + ") }";
  };
  const std::string text = '"' + std::string(10'000, 'x') + '"';
  EXPECT_EQ(codes_of(copies(8, text)), "");
  EXPECT_EQ(codes_of(copies(15, text)), "DZ0605");
  EXPECT_EQ(codes_of(copies(2, "b" + text)), "");
  EXPECT_EQ(codes_of(copies(10, "b" + text)), "DZ0605");
}

TEST(Limits, ImplsThatDifferDeepInside) {
  const std::string impls = "trait Tag { }\nstruct W<T> { }\n" +
                            chain("struct S{0}<T> {{ }\nimpl<T> Tag for W<W<W<W<W<W<S{0}<T>>>>>>> {{ }", 3000);
  EXPECT_EQ(codes_of(impls), "");
  EXPECT_EQ(codes_of(impls + "impl Tag for W<W<W<W<W<W<S77<u8>>>>>>> { }"), "DZ0540");
  EXPECT_EQ(codes_of(impls + "impl<T> Tag for W<W<W<W<W<T>>>>> { }"), "DZ0540");
}

}  // namespace
}  // namespace dz::fuzz
