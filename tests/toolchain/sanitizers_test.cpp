// `--sanitize`: a finding fails the program, with a report that names lines of Dazzle.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;

using Sanitizers = ProjectTest;

const std::string use_after_free = R"(fn peek(at: ^mut u8) -> u8 {
    return unsafe { at[0] }
}
fn main() {
    let block = Allocators::Global.alloc(8, 1)
    unsafe { Allocators::Global.free(block, 8, 1) }
    println!("before")
    println!("{}", peek(block))
}
)";

const std::string misaligned_read = R"(fn main() {
    let block = Allocators::Global.alloc(16, 8)
    println!("before")
    let word = unsafe { (&mut block[1] as ^mut u8) as ^mut u32 }
    println!("{}", unsafe { word[0] })
}
)";

void expect_report(const Result& result, const std::string& finding, const Words& lines) {
  EXPECT_THAT(result, FailsWith(finding));
  for (const std::string& line : lines)
    EXPECT_THAT(result.err, ContainsRegex(" in [^\n]* [^\n]*/src/main.dz:" + line + "\n"));
  EXPECT_EQ(result.out, "before\n");
}

TEST_F(Sanitizers, DzItselfNamesTheLinesOfAUseAfterFree) {
  write("src/main.dz", use_after_free);
  environment["PATH"] = "";
  expect_report(dz({"run", "--sanitize=address,undefined"}), "heap-use-after-free", {"2", "8", "6", "5"});
  expect_report(run({path("build/bin/game")}), "heap-use-after-free", {"2"});
  EXPECT_EQ(dz({"run"}).err, "");
}

TEST_F(Sanitizers, UndefinedBehaviourEndsTheProgram) {
  write("src/main.dz", misaligned_read);
  environment["PATH"] = "";
  expect_report(dz({"run", "--sanitize", "undefined"}), "misaligned address", {"5"});
}

TEST_F(Sanitizers, AShippingBuildStillNamesLines) {
  write("src/main.dz", use_after_free);
  const Result result = dz({"run", "--shipping", "--sanitize=address"});
  EXPECT_THAT(result, FailsWith("heap-use-after-free"));
  EXPECT_THAT(result.err, HasSubstr("src/main.dz:2"));
}

TEST_F(Sanitizers, AnExternalCompilerUsesItsOwn) {
  const Words command = {"run", "--cxx", "g++", "--sanitize=address", "--sanitize=undefined"};
  write("src/main.dz", use_after_free);
  expect_report(dz(command), "heap-use-after-free", {"2", "8"});
  write("src/main.dz", misaligned_read);
  expect_report(dz(command), "misaligned address", {"5"});
}

TEST_F(Sanitizers, ASoundProgramIsSilentUnderTheThreadSanitizer) {
  const Result result = dz({"run", "--sanitize=thread,undefined"});
  EXPECT_THAT(result, Prints("one\n"));
  EXPECT_EQ(result.err, "");
}

TEST_F(Sanitizers, ARaceInUnsafeCodeIsFound) {
  write("src/main.dz", R"(fn poke(address: usize) {
    unsafe { (address as ^mut u8)[0] = 1 }
}
fn main() {
    let address = Allocators::Global.alloc(8, 8) as usize
    let mut task = spawn!(poke(address))
    poke(address)
    task.join()
}
)");
  environment["PATH"] = "";
  const Result result = dz({"run", "--sanitize=thread"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("data race"), ContainsRegex("poke[^\n]*/src/main.dz:2 ")));
}

TEST_F(Sanitizers, AFindingFailsOneTest) {
  write("src/main.dz", use_after_free + "#[test]\nfn peeks() { main() }\n#[test]\nfn rests() { }\n");
  EXPECT_THAT(dz({"test", "--sanitize=address,undefined"}).out,
              ContainsRegex("heap-use-after-free.*/src/main.dz:2\n.*1 passed, 1 failed"));
}

TEST_F(Sanitizers, WhatCannotBeHadIsRefused) {
  EXPECT_THAT(dz({"run", "--sanitize=memory"}), FailsWith("error: unknown sanitizer `memory`"));
  EXPECT_THAT(dz({"run", "--sanitize=address,thread"}), FailsWith("cannot have both"));
}

}  // namespace
}  // namespace dz::test
