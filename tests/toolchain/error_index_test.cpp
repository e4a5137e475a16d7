// The examples of docs/errors.md do what it says. The page's introduction gives their form.
#include <llvm/ADT/StringExtras.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using llvm::StringRef;

struct Example {
  std::map<std::string, std::string> files;
  Words scripts;

  // Whether it can be a dependency of another project as it is. The rules of a concurrent program hold in all its
  // modules, and exempt only the root's `main`.
  bool can_share_a_build() const {
    if (!scripts.empty() || files.size() != 1 || !files.contains("src/main.dz")) return false;
    const StringRef source = files.at("src/main.dz");
    return !source.contains("join!") && !source.contains("spawn!") && !source.contains(".parallel()");
  }
};

struct Section {
  std::string code;
  std::string text;
  Example wrong;
  Example right;
};

// Adds the fenced blocks of `text`. Each replaces the file of its name, or the last script.
Example with_blocks(Example example, StringRef text) {
  const bool replaces_script = !example.scripts.empty();
  while (text.contains("```")) {
    const auto [language, rest] = text.split("```").second.split('\n');
    const auto [block, after] = rest.split("```");
    text = after;
    const StringRef named = block.split('\n').first.ltrim("#/ ");
    if (language == "sh") {
      if (replaces_script) example.scripts.pop_back();
      example.scripts.push_back(block.str());
    } else if (named.starts_with("libs/")) {
      example.files[named.str()] = block;
    } else {
      example.files[language == "toml" ? "dazzle.toml" : "src/main.dz"] = block;
    }
  }
  return example;
}

std::vector<Section> read_sections() {
  const std::string page = read_text(repository() / "docs/errors.md");
  std::vector<Section> sections;
  for (const StringRef section : llvm::drop_begin(llvm::split(page, "\n## "))) {
    const auto [code, text] = section.split('\n');
    const auto [wrong_text, right_text] = text.split("\nWrong:\n").second.split("\nRight:\n");
    const Example wrong = with_blocks({}, wrong_text);
    sections.push_back({code.str(), text.str(), wrong, with_blocks(wrong, right_text)});
  }
  return sections;
}

// Writes the example's project, and gives the outcome of its last script, or else of `dz <command>`.
Result try_example(const Example& example, const Words& command) {
  Sandbox sandbox;
  sandbox.environment["PATH"].insert(0, (install_folder() / "bin").string() + ":");
  sandbox.environment["GIT_CONFIG_GLOBAL"] = sandbox.path("gitconfig");
  sandbox.write("gitconfig", "[user]\nname = test\nemail = test@example.org\n");
  sandbox.write("dazzle.toml", manifest("game"));
  sandbox.write("src/main.dz", "fn main() { }\n");
  sandbox.write("libs/geo/dazzle.toml", manifest("geo"));
  for (const auto& [name, text] : example.files) sandbox.write(name, text);
  for (const std::string& script : example.scripts) {
    if (Result result = sandbox.run({"sh", "-ec", script}); result.status != 0) return result;
  }
  return sandbox.dz(command);
}

// The codes of the errors, or else of the warnings: a mistake may leave something unused.
Words reported_codes(const Result& result) {
  Words codes;
  const StringRef severity = result.status == 0 ? "warning[" : "error[";
  for (StringRef line : llvm::split(result.err, '\n')) {
    if (line.consume_front(severity)) codes.push_back(line.split(']').first.str());
  }
  return codes;
}

// `<file>:<line>:` for the line that the example marks with a comment, if any.
std::string marked_place(const Example& example) {
  for (const auto& [name, text] : example.files) {
    int number = 0;
    for (const StringRef line : llvm::split(text, '\n')) {
      ++number;
      const StringRef comment = line.rsplit("    ").second.ltrim("#/ ");
      if (comment == "error" || comment == "warning") return name + ":" + std::to_string(number) + ":";
    }
  }
  return "";
}

TEST(ErrorIndex, HasASectionForEachCode) {
  const std::vector<int> codes = {
#define DZ_CODE(name, number, summary) number,
#include "frontend/base/codes.def"
  };
  std::vector<int> explained;
  for (const Section& section : read_sections()) explained.push_back(std::stoi(section.code.substr(2)));
  EXPECT_THAT(explained, testing::ContainerEq(codes));
}

TEST(ErrorIndex, EachWrongProgramGivesItsCodeOnce) {
  for (const Section& section : read_sections()) {
    SCOPED_TRACE(section.code);
    if (section.wrong.files.empty() && section.wrong.scripts.empty()) {
      EXPECT_THAT(section.text, testing::ContainsRegex("has.no.example"));
      continue;
    }
    const Result result = try_example(section.wrong, {"check"});
    EXPECT_THAT(reported_codes(result), ElementsAre(section.code)) << result;
    EXPECT_THAT(result.err, HasSubstr(marked_place(section.wrong)));
  }
}

TEST(ErrorIndex, EachRightProgramIsAccepted) {
  for (const Section& section : read_sections()) {
    const Result result = try_example(section.right, {section.right.can_share_a_build() ? "check" : "build"});
    EXPECT_THAT(result, Succeeds()) << section.code;
    EXPECT_THAT(reported_codes(result), IsEmpty()) << section.code << result;
  }
}

// Every function of a dependency is compiled, so one build serves many programs.
TEST(ErrorIndex, TheRightProgramsBuild) {
  const Sandbox sandbox;
  std::string dependencies;
  for (const Section& section : read_sections()) {
    if (!section.right.can_share_a_build()) continue;
    sandbox.write(section.code + "/dazzle.toml", manifest(section.code));
    sandbox.write(section.code + "/src/main.dz", section.right.files.at("src/main.dz"));
    dependencies += section.code + " = { path = \"" + section.code + "\", pub = true }\n";
  }
  sandbox.write("dazzle.toml", manifest("game", dependencies));
  sandbox.write("src/main.dz", program_printing("built"));
  EXPECT_THAT(sandbox.dz({"run"}), Prints("built\n"));
}

}  // namespace
}  // namespace dz::test
