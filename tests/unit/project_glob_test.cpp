#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/harness/sandbox.h"
#include "toolchain/project/glob.h"

namespace dz::tool {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Glob : public testing::Test, public test::Sandbox {
 protected:
  Glob() {
    for (const char* file : {"a.dz", "src/b.dz", "src/b1.dz", "src/c.txt", "src/x/y/d.dz", "src/folder.dz/e.dz"}) {
      write(file, "");
    }
  }

  test::Words matches(llvm::StringRef pattern, const std::string& folder = "") const {
    test::Words paths;
    for (const GlobMatch& match : llvm::cantFail(expand_glob(path(folder), pattern))) paths.push_back(match.path);
    std::ranges::sort(paths);
    return paths;
  }
};

TEST_F(Glob, WildcardsStayWithinASegment) {
  EXPECT_THAT(matches("*.dz"), ElementsAre("a.dz"));
  EXPECT_THAT(matches("src/*.dz"), ElementsAre("src/b.dz", "src/b1.dz"));
  EXPECT_THAT(matches("*/b?.dz"), ElementsAre("src/b1.dz"));
  EXPECT_THAT(matches("src/[a-c].*"), ElementsAre("src/b.dz", "src/c.txt"));
  EXPECT_THAT(matches("src/[!b].*"), ElementsAre("src/c.txt"));
}

TEST_F(Glob, TwoStarsSpanAnyNumberOfFolders) {
  EXPECT_THAT(matches("src/**/?.dz"), ElementsAre("src/b.dz", "src/folder.dz/e.dz", "src/x/y/d.dz"));
  EXPECT_THAT(matches("**/**/y/**/d.dz"), ElementsAre("src/x/y/d.dz"));
  EXPECT_THAT(matches("src/x/**"), ElementsAre("src/x/y/d.dz"));
}

TEST_F(Glob, TheSideFilesOfMacOsAndEmacsAreLeftOut) {
  for (const char* file : {"._a.dz", ".#a.dz", ".mine.dz"}) write(file, "");
  EXPECT_THAT(matches("*.dz"), ElementsAre(".mine.dz", "a.dz"));
}

TEST_F(Glob, PlainPaths) {
  EXPECT_THAT(matches("./src//b.dz"), ElementsAre("src/b.dz"));
  EXPECT_THAT(matches("../*.dz", "src"), ElementsAre("../a.dz"));
  EXPECT_THAT(matches(path("a.dz").string(), "src"), ElementsAre(path("a.dz")));
  for (const char* pattern : {"", ".", "src", "absent/*.dz", "a.dz/*"}) EXPECT_THAT(matches(pattern), IsEmpty());
}

TEST_F(Glob, FollowsLinksButNotInCircles) {
  std::filesystem::create_directory_symlink("..", path("src/x/y/up"));
  std::filesystem::create_directory_symlink("../folder.dz", path("src/x/aside"));
  std::filesystem::create_symlink("absent", path("src/x/dangling.dz"));
  EXPECT_THAT(matches("src/x/**/*.dz"), ElementsAre("src/x/aside/e.dz", "src/x/y/d.dz"));
}

}  // namespace
}  // namespace dz::tool
