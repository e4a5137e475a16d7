// The manual's pages about the toolchain say what the toolchain does.
#include <llvm/ADT/StringExtras.h>

#include "tests/harness/manual.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using Manual = ProjectTest;

// The text of the first fenced block that is marked `language`.
std::string example(const std::string& page, const std::string& language) {
  const std::vector<Block> blocks = blocks_of(read_text(repository() / "docs" / page));
  const auto found = std::ranges::find(blocks, language, &Block::language);
  return found == blocks.end() ? "" : found->text;
}

// Runs the `$` lines of a `console` block in `folder`, which `cd` changes, and gives the block that they really make.
std::string replay(const Sandbox& sandbox, llvm::StringRef session, std::filesystem::path& folder) {
  std::string real;
  for (llvm::StringRef line : llvm::split(session, '\n')) {
    if (!line.consume_front("$ ")) continue;
    real += "$ " + line.str() + "\n";
    if (line.consume_front("cd ")) {
      folder /= line.str();
    } else {
      real += sandbox.run({"sh", "-c", "exec 2>&1; " + line.str()}, folder).out;
    }
  }
  return real;
}

// Each page starts in a project of its own. A block that names a file writes it, and a `console` block is run.
TEST(Walkthrough, EachPageCanBeFollowed) {
  int sessions = 0;
  for (const std::string& page : pages_with_examples()) {
    Sandbox sandbox;
    sandbox.environment["PATH"].insert(0, (install_folder() / "bin:").string());
    sandbox.write("dazzle.toml", manifest("game"));
    std::filesystem::path folder;
    bool has_untried_file = false;
    for (const Block& block : blocks_of(read_text(repository() / "docs" / page))) {
      if (block.language == "console") {
        ASSERT_EQ(replay(sandbox, block.text, folder), block.text) << page << ":" << block.line;
        has_untried_file = false;
        ++sessions;
      } else if (!block.file().empty()) {
        sandbox.write(folder / block.file(), block.text);
        has_untried_file = true;
      }
    }
    EXPECT_FALSE(has_untried_file) << page;
  }
  EXPECT_GT(sessions, 0);
}

TEST_F(Manual, NamesEveryCommandAndOption) {
  const std::string page = read_text(repository() / "docs/cli.md");
  std::string help;
  const std::string usage = dz({"--help"}).out;
  for (llvm::StringRef line : llvm::split(usage, '\n')) {
    if (!line.consume_front("  ") || line.starts_with("-")) continue;
    const std::string command = line.split(' ').first.str();
    EXPECT_THAT(page, HasSubstr("`dz " + command));
    if (command == "cc" || command == "c++") continue;  // their options are Clang's
    help += dz({command, "--help"}).out;
  }
  for (llvm::StringRef line : llvm::split(help, '\n')) {
    if (line.consume_front("  --")) EXPECT_THAT(page, HasSubstr("`--" + line.split(' ').first.str()));
  }
}

TEST_F(Manual, TheCommandsOfTheReadmeWork) {
  const std::string commands = example("../README.md", "sh");
  ASSERT_THAT(commands, HasSubstr("dz run"));
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(commands).trim(), '\n')) {
    const auto words = llvm::drop_begin(llvm::split(line, ' '));
    EXPECT_THAT(dz({words.begin(), words.end()}), Succeeds()) << line.str();
  }
}

TEST_F(Manual, TheDiagnosticIsAsShown) {
  write("dazzle.toml", manifest("game", "\n[build]\noptimize = \"fast\"\n"));
  EXPECT_EQ(dz({"check"}).err, example("cli.md", "text"));
  EXPECT_EQ(dz({"check", "--format=json"}).out, example("cli.md", "json"));
}

TEST_F(Manual, TheManifestLoads) {
  write("dazzle.toml", example("projects.md", "toml"));
  write_library("shapes");
  write_library("physics", "shapes = { path = \"../shapes\", pub = true }\n[flags]\nTRACE = false");
  write("libs/physics/src/path.dz", "pub struct Path { pub steps: i32 = 3 }\n");
  write("src/main.dz", "fn main() {\n    let way = Path{}\n    println!(\"{}\", way.steps + shapes::seven())\n}\n");
  const Result result = dz({"run"});
  EXPECT_THAT(result, Prints("10\n"));
  EXPECT_EQ(result.err, "");
}

}  // namespace
}  // namespace dz::test
