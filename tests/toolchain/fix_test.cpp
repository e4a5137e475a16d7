// `dz fix`: what it prints, and that it changes nothing of a file but what a fix says.
#include <unistd.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

using Fix = ProjectTest;

// A struct literal in the head of an `if` has a certain fix: parentheses.
const std::string broken = "struct P { pub x: i32 }\nfn one() {\n    if P{ x: 1 }.x == 1 { }\n}\n";
const std::string mended = "struct P { pub x: i32 }\nfn one() {\n    if (P{ x: 1 }).x == 1 { }\n}\n";

TEST_F(Fix, AppliesACertainFixUnlessItIsADryRun) {
  write("src/one.dz", broken);
  EXPECT_THAT(
      dz({"fix", "--dry-run"}),
      Prints("src/one.dz:3:8: DZ0210 would put it in parentheses\nwould apply 1 fix; 0 diagnostics not fixed\n"));
  EXPECT_EQ(read("src/one.dz"), broken);
  EXPECT_THAT(dz({"fix"}),
              Prints("src/one.dz:3:8: DZ0210 put it in parentheses\napplied 1 fix; 0 diagnostics not fixed\n"));
  EXPECT_EQ(read("src/one.dz"), mended);

  const Times before = times("");
  EXPECT_THAT(dz({"fix"}), Prints("applied 0 fixes; 0 diagnostics not fixed\n"));
  EXPECT_EQ(times(""), before);
  EXPECT_FALSE(exists("build"));
}

TEST_F(Fix, LeavesAGuessAlone) {
  const std::string misspelt = "fn main() {\n    let speed = 1\n    println!(\"{}\", sped)\n}\n";
  write("src/main.dz", misspelt);
  const Result result = dz({"fix", "--all"});
  EXPECT_THAT(result, FailsWith("did you mean `speed`?"));
  EXPECT_EQ(result.out, "applied 0 fixes; 1 diagnostic not fixed\n");
  EXPECT_EQ(read("src/main.dz"), misspelt);
}

TEST_F(Fix, AllGoesOnToWhatTheFirstPassUncovers) {
  write("src/one.dz", broken + "fn two() { absent() }\n");
  const Result dry = dz({"fix", "--all", "--dry-run"});
  EXPECT_THAT(dry.out, testing::EndsWith("\nwould apply 1 fix; 1 diagnostic not fixed\n"));
  EXPECT_EQ(dry.status, 1);
  EXPECT_THAT(dz({"fix", "--all"}), FailsWith("src/one.dz:5:12"));
  EXPECT_EQ(read("src/one.dz"), mended + "fn two() { absent() }\n");
}

TEST_F(Fix, AllCarriesAClauseUpAChainOfCalls) {
  const auto chain = [](const std::string& clause) {
    std::string text =
        "fn grow0(list: &mut List<u32>)" + clause + " {\r\n    list.push(1)\r\n    list.push(2)\r\n}\r\n";
    for (int depth = 1; depth < 4; ++depth) {
      text += "fn grow" + std::to_string(depth) + "(list: &mut List<u32>)" + clause + " { grow" +
              std::to_string(depth - 1) + "(list) }\r\n";
    }
    return text;
  };
  write("src/chain.dz", chain(""));
  EXPECT_THAT(dz({"fix"}).out, testing::EndsWith("\napplied 1 fix; 0 diagnostics not fixed\n"));
  EXPECT_THAT(dz({"fix", "--all"}).out, testing::EndsWith("\napplied 3 fixes; 0 diagnostics not fixed\n"));
  EXPECT_EQ(read("src/chain.dz"), chain(" kills list@items"));
}

TEST_F(Fix, AllWidensAFunctionTypeInATraitAndItsImplementations) {
  const auto program = [](const std::string& clause) {
    const std::string method = "fn run(&self, step: view fn(l: &mut List<i32>)" + clause + ")";
    return "trait Runner { " + method + " }\nstruct Single { }\nstruct Never { }\nimpl Runner for Single { " + method +
           " { let mut list = List<i32>(); step(&mut list) } }\nimpl Runner for Never { " + method +
           " { let _ = step } }\nfn main() { Single{}.run(fn(l) { l.push(1) }) }\n";
  };
  write("src/main.dz", program(""));
  EXPECT_THAT(dz({"fix", "--all"}), Succeeds());
  EXPECT_EQ(read("src/main.dz"), program(" kills l@items"));
}

TEST_F(Fix, KeepsTheMarkLineEndingsModeAndLink) {
  const auto dressed = [](const std::string& text) {
    std::string bytes = "\xEF\xBB\xBF// é\r// lone\n";
    for (const char byte : text) bytes += byte == '\n' ? "\r\n" : std::string(1, byte);
    return bytes;
  };
  write("elsewhere/one.dz", dressed(broken));
  constexpr fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path("elsewhere/one.dz"), mode);
  fs::create_symlink("../elsewhere/one.dz", path("src/one.dz"));
  EXPECT_THAT(dz({"fix"}), Succeeds());
  EXPECT_EQ(read("elsewhere/one.dz"), dressed(mended));
  EXPECT_TRUE(fs::is_symlink(path("src/one.dz")));
  EXPECT_EQ(fs::status(path("elsewhere/one.dz")).permissions(), mode);
  EXPECT_EQ(times("elsewhere").size(), 1U);
}

TEST_F(Fix, MendsADependencyThatIsNamedByPath) {
  write("dazzle.toml", manifest("game", "a = { path = \"libs/a\", pub = true }"));
  write_library("a");
  write("libs/a/src/one.dz", broken);
  EXPECT_THAT(dz({"fix"}), Succeeds());
  EXPECT_EQ(read("libs/a/src/one.dz"), mended);
}

TEST_F(Fix, AFailedWriteChangesNoFile) {
  const std::string padded = "fn two() {\n    if P{ x: 2 }.x == 1 { }\n}\n// " + std::string(100'000, 'x') + "\n";
  write("src/one.dz", broken);
  write("src/two.dz", padded);
  const Times before = times("");
  const Result result = run({"sh", "-c", "ulimit -f 8; exec \"$0\" fix", install_folder() / "bin/dz"});
  EXPECT_THAT(result, FailsWith("cannot write `src/two.dz`"));
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(times(""), before);
}

TEST_F(Fix, SkipsAFileThatIsReadOnly) {
  if (geteuid() == 0) GTEST_SKIP() << "the superuser may write any file";
  write("src/one.dz", broken);
  fs::permissions(path("src/one.dz"), fs::perms::owner_read);
  EXPECT_THAT(dz({"fix"}), FailsWith("cannot write `src/one.dz`"));
  EXPECT_EQ(read("src/one.dz"), broken);
}

}  // namespace
}  // namespace dz::test
