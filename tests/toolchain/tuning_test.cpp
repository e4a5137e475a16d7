// `--cpu`, profile-guided builds, and profilers.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using Tuning = ProjectTest;

const std::string collatz = R"(fn steps(start: u64) -> u64 {
    let mut n = start
    let mut count: u64 = 0
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }
        count += 1
    }
    return count
}
fn main() {
    println!("{}", steps(blackbox(27u64)))
}
)";

TEST_F(Tuning, AProfileIsMadeUsedAndFoundStale) {
  write("src/main.dz", collatz);
  EXPECT_THAT(dz({"build", "--profile-use"}), FailsWith("there is no profile"));
  EXPECT_THAT(dz({"run", "--profile-generate"}), Prints("111\n"));
  const Result guided = dz({"run", "--profile-use"});
  EXPECT_THAT(guided, Prints("111\n"));
  EXPECT_THAT(guided.err, IsEmpty());
  EXPECT_THAT(read("build/bin/game"), Not(HasSubstr("__llvm_prf")));

  // More counts are another profile, so the program is compiled again.
  EXPECT_THAT(dz({"build", "--profile-use", "--verbose"}).err, Not(HasSubstr("compiling")));
  EXPECT_THAT(dz({"run", "--profile-generate"}), Succeeds());
  EXPECT_THAT(dz({"build", "--profile-use", "--verbose"}).err, HasSubstr("compiling"));

  write("src/main.dz", program_printing("two"));
  const Result stale = dz({"run", "--profile-use"});
  EXPECT_THAT(stale, Prints("two\n"));
  EXPECT_THAT(stale.err, StartsWith("warning: the profile is stale: `src/main.dz` has changed"));

  write("build/profile/other.profraw", "damaged");
  EXPECT_THAT(dz({"build", "--profile-use"}), FailsWith("cannot read the profile"));
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_FALSE(std::filesystem::exists(path("build")));
}

TEST_F(Tuning, AProfileNeedsAnOptimisedBuildByTheBundledCompiler) {
  EXPECT_THAT(dz({"build", "--profile-generate", "--debug"}), FailsWith("a profile is for an optimised program"));
  EXPECT_THAT(dz({"build", "--profile-generate", "--cxx", "g++"}), FailsWith("needs the bundled compiler"));
  EXPECT_THAT(dz({"build", "--profile-generate", "--profile-use"}).err, HasSubstr("either generates a profile or"));
}

TEST_F(Tuning, AProcessorRaisesTheBaseline) {
  write("src/main.dz", "fn main() {\n    println!(\"{}\", blackbox(255u64).count_ones())\n}\n");
  EXPECT_THAT(dz({"run", "--release"}), Prints("8\n"));
  const std::string baseline = read("build/bin/game");
  EXPECT_THAT(dz({"run", "--release", "--cpu", "native"}), Prints("8\n"));
  EXPECT_NE(read("build/bin/game"), baseline);
  EXPECT_THAT(dz({"build", "--cpu", "abacus"}), FailsWith("has no processor `abacus`"));
}

TEST_F(Tuning, ValgrindGivesDazzleLinesAndNames) {
  write("src/main.dz", collatz);
  for (const std::string mode : {"--debug", "--release"}) {
    ASSERT_THAT(dz({"build", mode}), Succeeds());
    ASSERT_THAT(run({"valgrind", "--tool=callgrind", "--callgrind-out-file=counts", "build/bin/game"}), Succeeds());
    EXPECT_THAT(run({"callgrind_annotate", "--threshold=100", "counts"}).out,
                testing::ContainsRegex("src/main\\.dz:.*(steps|main)"));
  }
}

}  // namespace
}  // namespace dz::test
