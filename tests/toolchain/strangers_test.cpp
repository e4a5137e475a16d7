// Projects as they come from other people: in any folder or encoding, and with manifests that name programs.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Strangers : public ProjectTest {};

TEST_F(Strangers, LookingRunsNothingThatAManifestNames) {
  write_script("trap", "touch '" + path("sprung").string() + "'\nexit 1\n");
  const std::string settings =
      "\n[build]\ncxx = \"" + path("trap").string() + "\"\nlauncher = \"" + path("trap").string() + "\"\n";
  write("dazzle.toml", manifest("game", "lib = { path = \"libs/lib\" }") + settings);
  write_library("lib", settings);
  write("src/main.dz", "fn main() {\n    println!(\"{}\", lib::seven())\n}\n");
  for (const Words& command :
       {Words{"check"}, {"fmt"}, {"doc"}, {"fix"}, {"placements"}, {"expand", "src/main.dz"}, {"cpp"}}) {
    EXPECT_THAT(dz(command), Succeeds()) << command.front();
    ASSERT_FALSE(exists("sprung")) << command.front();
  }

  dz({"build"});
  ASSERT_TRUE(std::filesystem::remove(path("sprung")));
  write("dazzle.toml", manifest("game", "lib = { path = \"libs/lib\" }"));
  EXPECT_THAT(dz({"run"}), Prints("7\n"));
  EXPECT_FALSE(exists("sprung")) << "a dependency chose a program";
}

TEST_F(Strangers, EveryCommandWorksInAnOddFolderAndThroughALink) {
  const std::string folder = "a b/it's \"$HOME\" #1 100% [é]";
  write(folder + "/dazzle.toml", manifest("game"));
  write(folder + "/src/main é.dz", program_printing("one") + "\n#[test]\nfn holds() {\n    assert(true)\n}\n");
  std::filesystem::create_directory_symlink(path(folder), path("link"));
  for (const std::string& project : {folder, std::string("link")}) {
    for (const char* command :
         {"check", "cpp", "build", "test", "fix", "fmt", "doc", "placements", "vendor", "hir", "clean"})
      EXPECT_THAT(dz({command, project}), Succeeds()) << command << " " << project;
    EXPECT_THAT(dz({"expand", project + "/src/main é.dz"}), Succeeds());
    EXPECT_THAT(dz({"run", project}), Prints("one\n"));
  }
}

TEST_F(Strangers, ASourceThatIsNotUtf8IsNamedWithTheCause) {
  std::string wide = "\xFF\xFE";
  for (const char c : program_printing("one")) wide += {c, '\0'};
  for (const char* command : {"check", "fmt"}) {
    write("src/main.dz", wide);
    EXPECT_THAT(dz({command}), testing::AllOf(FailsWith("UTF-16"), FailsWith("main.dz"))) << command;
    EXPECT_EQ(read("src/main.dz"), wide);
    write("src/main.dz", program_printing("caf\xE9"));
    EXPECT_THAT(dz({command}), testing::AllOf(FailsWith("UTF-8"), FailsWith("main.dz:2"))) << command;
  }
}

}  // namespace
}  // namespace dz::test
