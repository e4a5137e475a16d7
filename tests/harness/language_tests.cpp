// Runs the cases of tests/language, whose README.md gives their format. A test is named `<mode>/<area>.<case>`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/harness/findings.h"
#include "tests/harness/manual.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

struct Mode {
  std::string name;
  Words options;
  std::string cxx_flags;
};

// A project's folder, or else the text of its one file.
struct Source {
  fs::path folder;
  std::string text;
  bool may_expect_nothing = false;  // it then only has to pass the checks
};

struct Expectation {
  std::string output;
  Words panic_texts;
  std::set<std::string> errors;
  std::set<std::string> warnings;

  bool runs() const { return errors.empty() && (!output.empty() || !panic_texts.empty()); }
  bool has_findings() const { return !errors.empty() || !warnings.empty(); }
};

// The text after `//<sigil>`, if the line has that mark.
std::optional<llvm::StringRef> mark(llvm::StringRef line, char sigil) {
  const std::string opening = std::string("//") + sigil;
  if (const size_t at = line.find(opening + " "); at != llvm::StringRef::npos) return line.substr(at + 4);
  return line.ends_with(opening) ? std::optional<llvm::StringRef>("") : std::nullopt;
}

void add_codes(std::optional<llvm::StringRef> marked, const std::string& place, std::set<std::string>& findings) {
  llvm::SmallVector<llvm::StringRef> codes;
  llvm::SplitString(marked.value_or("").split("//").first, codes);
  for (const llvm::StringRef code : codes) findings.insert(place + " " + code.str());
}

void read_marks(const std::string& text, const std::string& name, bool is_main, Expectation& expected) {
  int number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line.consume_back("\r");
    const std::string place = name + ":" + std::to_string(++number);
    if (const auto printed = mark(line, '>'); printed && is_main) expected.output += printed->str() + "\n";
    if (const auto panic = mark(line, '!')) {
      expected.panic_texts.push_back(panic->str());
      if (!line.ltrim().starts_with("//")) expected.panic_texts.push_back(place);
    }
    add_codes(mark(line, '~'), place, expected.errors);
    add_codes(mark(line, '?'), place, expected.warnings);
  }
}

Expectation expectation_of(const Source& source) {
  Expectation expected;
  if (source.folder.empty()) {
    read_marks(source.text, "main.dz", true, expected);
    return expected;
  }
  for (const fs::path& file : fs::recursive_directory_iterator(source.folder)) {
    if (file.extension() != ".dz") continue;
    read_marks(read_text(file), file.filename(), file == source.folder / "src/main.dz", expected);
  }
  return expected;
}

class LanguageCase : public testing::Test {
 public:
  LanguageCase(Source source, Mode mode)
      : source_(std::move(source)), mode_(std::move(mode)), expected_(expectation_of(source_)) {}

  void TestBody() override {
    if (source_.folder.empty()) {
      sandbox_.write("dazzle.toml", manifest("sample"));
      sandbox_.write("src/main.dz", source_.text);
    } else {
      sandbox_.copy_in(source_.folder, "");
    }
    ASSERT_TRUE(expected_.has_findings() || expected_.runs() || source_.may_expect_nothing)
        << "the case expects nothing";
    if (expected_.has_findings() || !expected_.runs()) check_findings();
    if (expected_.runs()) check_run();
  }

 private:
  void check_findings() const {
    const Findings found = check(sandbox_, mode_.options);
    EXPECT_THAT(found.errors, testing::ContainerEq(expected_.errors)) << sandbox_.dz({"check"});
    if (!expected_.warnings.empty()) EXPECT_THAT(found.warnings, testing::ContainerEq(expected_.warnings));
  }

  void check_run() {
    sandbox_.environment["DZ_CXXFLAGS"] = mode_.cxx_flags;
    // Running out of stack is for the runtime to report, as in any other mode.
    for (const char* name : {"ASAN_OPTIONS", "TSAN_OPTIONS"})
      sandbox_.environment[name] = "handle_segv=0 use_sigaltstack=0";
    const Result built = dz("build");
    ASSERT_EQ(built.status, 0) << built;
    const Result ran = dz("run");
    EXPECT_EQ(ran.status != 0, !expected_.panic_texts.empty()) << ran;
    EXPECT_EQ(ran.out, expected_.output);
    EXPECT_THAT(ran.err, testing::Not(testing::ContainsRegex("Sanitizer|runtime error:")));
    for (const std::string& text : expected_.panic_texts) EXPECT_THAT(ran.err, testing::HasSubstr(text));
  }

  Result dz(const std::string& command) const {
    Words arguments = mode_.options;
    arguments.insert(arguments.begin(), command);
    return sandbox_.dz(arguments);
  }

  Source source_;
  Mode mode_;
  Expectation expected_;
  Sandbox sandbox_;
};

void register_case(const std::string& area, const std::string& name, const fs::path& origin, const Source& source) {
  std::vector<Mode> modes = {{"debug", {}, ""}};
  if (expectation_of(source).runs()) {
    modes.push_back({"release", {"--release"}, ""});
    modes.push_back({"gcc", {"--cxx", "g++"}, "-Werror"});
    modes.push_back({"sanitized", {"--sanitize=address,undefined"}, ""});
    if (area == "threads") modes.push_back({"races", {"--sanitize=thread"}, ""});
  }
  for (const Mode& mode : modes) {
    const std::string suite = mode.name + "/" + area;
    testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, origin.c_str(), 1,
                          [=] { return new LanguageCase(source, mode); });
  }
}

void register_cases(const fs::path& area, const fs::path& path) {
  const std::string name = path.lexically_relative(area).replace_extension();
  if (path.extension() == ".dz") {
    register_case(area.filename(), name, path, {{}, read_text(path)});
  } else if (fs::exists(path / "dazzle.toml")) {
    register_case(area.filename(), name, path, {path, {}});
  } else if (fs::is_directory(path)) {
    for (const fs::path& child : std::set<fs::path>(fs::directory_iterator(path), {})) register_cases(area, child);
  }
}

// Each `dz` block of a page is a case, named after the page and the line that it starts on. One that names its file
// needs the rest of its page, which manual_test.cpp follows.
void register_examples(const std::string& page) {
  const fs::path file = repository() / "docs" / page;
  for (const Block& block : blocks_of(read_text(file))) {
    if (block.language != "dz" || !block.file().empty()) continue;
    const std::string name = fs::path(page).replace_extension().string() + "_" + std::to_string(block.line);
    const bool has_main = llvm::StringRef(block.text).contains("fn main(");
    register_case("tour", name, file, {{}, has_main ? block.text : block.text + "fn main() {}\n", true});
  }
}

}  // namespace
}  // namespace dz::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::filesystem::directory_iterator areas(dz::test::repository() / "tests/language");
  for (const auto& area : std::set<std::filesystem::path>(areas, {})) dz::test::register_cases(area, area);
  for (const std::string& page : dz::test::pages_with_examples()) dz::test::register_examples(page);
  return RUN_ALL_TESTS();
}
