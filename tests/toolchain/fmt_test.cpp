// `dz fmt` and `dz expand`: which files they take, what they print and what they leave alone.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

using Fmt = ProjectTest;
using Expand = ProjectTest;

const std::string untidy = "fn  one( ) {\n  let _a=1\n}\n";
const std::string tidy = "fn one() {\n    let _a = 1\n}\n";

TEST_F(Fmt, ChecksPrintsOrRewritesAFile) {
  fs::remove(path("dazzle.toml"));
  write("a.dz", untidy);
  const Result checked = dz({"fmt", "--check", "a.dz", "src/main.dz"});
  EXPECT_EQ(checked.out, "not formatted: a.dz\n");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(dz({"fmt", "--stdout", "--check", "a.dz"}), Prints(tidy));
  EXPECT_EQ(read("a.dz"), untidy);

  EXPECT_THAT(dz({"fmt", "a.dz", "./a.dz"}), Prints("formatted a.dz\n"));
  EXPECT_EQ(read("a.dz"), tidy);
  const Times before = times("");
  EXPECT_THAT(dz({"fmt", "a.dz"}), Prints(""));
  EXPECT_EQ(times(""), before);
  EXPECT_THAT(dz({"fmt"}), FailsWith("DZ0001"));
}

TEST_F(Fmt, ABadFileDoesNotStopTheOthers) {
  write("bad.dz", "fn  (");
  write("good.dz", untidy);
  const Result result = dz({"fmt", "bad.dz", "absent.dz", "good.dz"});
  EXPECT_THAT(result, testing::AllOf(FailsWith("bad.dz:1:"), FailsWith("cannot read `absent.dz`")));
  EXPECT_EQ(result.out, "formatted good.dz\n");
  EXPECT_EQ(read("bad.dz"), "fn  (");
}

TEST_F(Fmt, AProjectIsItsOwnSourcesAndAFolderAllBelowIt) {
  write("dazzle.toml", R"([module]
name = "game"
sources = ["src/**/*.dz"]
exclude = ["src/scratch/**"]
[dependencies]
near = { path = "libs/near" }
far = { path = "../far" }
unfetched = { git = "absent.git", version = "1" }
)");
  write_library("near");
  write("../far/dazzle.toml", manifest("far"));
  for (const char* file :
       {"src/a.dz", "src/scratch/b.dz", "libs/near/src/lib.dz", "../far/src/lib.dz", "vendor/dazzle/c/d.dz"})
    write(file, untidy);
  for (const Words& command :
       {Words{"fmt", "--check"}, Words{"fmt", "--check", "."}, Words{"fmt", "--check", "dazzle.toml"}}) {
    EXPECT_EQ(dz(command).out, "not formatted: src/a.dz\nnot formatted: libs/near/src/lib.dz\n");
  }
  EXPECT_THAT(dz({"fmt", "src", "vendor"}), Prints("formatted src/a.dz\nformatted src/scratch/b.dz\n"));
}

TEST_F(Fmt, KeepsTheMarkLineEndingsModeAndLink) {
  write("real.dz",
        "\xEF\xBB\xBF"
        "fn  one( ) {\r\n  let _a=1\r\n}\r\n");
  fs::permissions(path("real.dz"), fs::perms::owner_all);
  fs::create_symlink("real.dz", path("link.dz"));
  EXPECT_THAT(dz({"fmt", "link.dz"}), Prints("formatted link.dz\n"));
  EXPECT_EQ(read("real.dz"),
            "\xEF\xBB\xBF"
            "fn one() {\r\n    let _a = 1\r\n}\r\n");
  EXPECT_TRUE(fs::is_symlink(path("link.dz")));
  EXPECT_EQ(fs::status(path("real.dz")).permissions(), fs::perms::owner_all);
  EXPECT_THAT(dz({"fmt", "--check", "link.dz"}), Prints(""));
}

TEST_F(Fmt, StdAndANewProjectAreFormatted) {
  ASSERT_THAT(dz({"new", "fresh"}), Succeeds());
  EXPECT_THAT(dz({"fmt", "--check", "fresh", repository() / "stdlib"}), Prints(""));
}

TEST_F(Expand, PrintsAFileOfTheNearestProjectEvenAfterAnError) {
  write("src/macros.dz",
        "macro twice -> stmt {\n    pattern { ( $x: expr ) }\n    expand {\n        let held = $x\n        "
        "blackbox(held + held)\n    }\n}\n");
  write("src/main.dz", "fn main() {\n    twice!(21)\n}\n");
  const Result result = dz({"expand", "work/src/main.dz"}, "..");
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.out, testing::MatchesRegex("fn main\\(\\) \\{\n    let held·[0-9]+ = 21\n[^\n]*\n}\n"));

  write("src/main.dz", "fn main() {\n    twice!(21)\n    absent!()\n}\n");
  const Result failed = dz({"expand", "main.dz"}, "src");
  EXPECT_THAT(failed, FailsWith("DZ0601"));
  EXPECT_THAT(failed.out, HasSubstr("let held·"));
}

TEST_F(Expand, TheFileMustBeASource) {
  write("stray.dz", tidy);
  EXPECT_THAT(dz({"expand", "stray.dz"}), FailsWith("not among the `sources` of `dazzle.toml`"));
  EXPECT_THAT(dz({"expand", "absent.dz"}), FailsWith("cannot read `absent.dz`"));
}

}  // namespace
}  // namespace dz::test
