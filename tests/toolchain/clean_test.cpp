// `dz clean` removes all that `dz` made, and nothing else.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

using Clean = ProjectTest;

TEST_F(Clean, LeavesNoTraceEvenOfARenamedOrBrokenProject) {
  EXPECT_THAT(dz({"clean"}), Prints("cleaned build\n"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  write("dazzle.toml", manifest("sequel"));
  for (const char* command : {"build", "test", "doc"}) ASSERT_THAT(dz({command}), Succeeds());
  write("dazzle.toml", "[module");
  EXPECT_THAT(dz({"clean"}, "src"), Succeeds());
  EXPECT_FALSE(exists("build"));
}

TEST_F(Clean, KeepsWhatOthersPutInTheFolder) {
  const Words theirs = {"CMakeCache.txt", "bin/save.dat", "cpp/game.o", "doc/notes.html", "obj/other/a.o"};
  for (const std::string& name : theirs) write("build/" + name, "theirs");
  const Times before = times("build");
  for (const char* command : {"build", "doc"}) ASSERT_THAT(dz({command}), Succeeds());
  EXPECT_THAT(dz({"clean"}), Prints("cleaned build, but for what `dz` did not make\n"));
  EXPECT_EQ(times("build"), before);

  write("build/cpp/mine.cpp", "not generated");
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_TRUE(exists("build/cpp/mine.cpp"));
}

TEST_F(Clean, FollowsNoLinkOutOfTheFolder) {
  for (const char* name : {"game", "dz_runtime.h"}) write(std::string("outside/") + name, "theirs");
  write("build/obj/dz/made", "bin/game\n../src/main.dz\nbin/../../dazzle.toml\ndoc/..\n");
  fs::create_directory(path("build/doc"));
  for (const char* name : {"bin", "cpp", "obj/dz-test"})
    fs::create_directory_symlink(path("outside"), path("build") / name);
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_EQ(times("outside").size(), 2U);
  EXPECT_THAT(dz({"check"}), Succeeds());
}

TEST_F(Clean, NeedsAProject) {
  write("other/build/obj/dz/file", "");
  EXPECT_THAT(dz({"clean", "other"}), FailsWith("DZ0001"));
  EXPECT_TRUE(exists("other/build/obj/dz/file"));
}

}  // namespace
}  // namespace dz::test
