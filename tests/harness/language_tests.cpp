// Runs the cases of tests/language, whose README.md gives their format. A test is named `<mode>/<area>.<case>`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/harness/findings.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

struct Mode {
  std::string name;
  Words options;
  std::string cxx_flags;
};

struct Expectation {
  std::string output;
  Words panic_texts;
  std::set<std::string> errors;
  std::set<std::string> warnings;

  bool runs() const { return errors.empty() && (!output.empty() || !panic_texts.empty()); }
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

void read_marks(const fs::path& file, const std::string& name, bool is_main, Expectation& expected) {
  const std::string text = read_text(file);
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

Expectation expectation_of(const fs::path& source) {
  Expectation expected;
  if (!fs::is_directory(source)) {
    read_marks(source, "main.dz", true, expected);
    return expected;
  }
  for (const fs::path& file : fs::recursive_directory_iterator(source)) {
    if (file.extension() == ".dz") read_marks(file, file.filename(), file == source / "src/main.dz", expected);
  }
  return expected;
}

class LanguageCase : public testing::Test {
 public:
  LanguageCase(fs::path source, Mode mode)
      : source_(std::move(source)), mode_(std::move(mode)), expected_(expectation_of(source_)) {}

  void TestBody() override {
    if (fs::is_directory(source_)) {
      sandbox_.copy_in(source_, "");
    } else {
      sandbox_.write("dazzle.toml", manifest("sample"));
      sandbox_.copy_in(source_, "src/main.dz");
    }
    const bool has_findings = !expected_.errors.empty() || !expected_.warnings.empty();
    ASSERT_TRUE(has_findings || expected_.runs()) << "the case expects nothing";
    if (has_findings) check_findings();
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
    const Result built = dz("build");
    ASSERT_EQ(built.status, 0) << built;
    const Result ran = dz("run");
    EXPECT_EQ(ran.status != 0, !expected_.panic_texts.empty()) << ran;
    EXPECT_EQ(ran.out, expected_.output);
    for (const std::string& text : expected_.panic_texts) EXPECT_THAT(ran.err, testing::HasSubstr(text));
  }

  Result dz(const std::string& command) const {
    Words arguments = mode_.options;
    arguments.insert(arguments.begin(), command);
    return sandbox_.dz(arguments);
  }

  fs::path source_;
  Mode mode_;
  Expectation expected_;
  Sandbox sandbox_;
};

void register_cases(const fs::path& area, const fs::path& path) {
  if (path.extension() != ".dz" && !fs::exists(path / "dazzle.toml")) {
    if (!fs::is_directory(path)) return;
    for (const fs::path& child : std::set<fs::path>(fs::directory_iterator(path), {})) register_cases(area, child);
    return;
  }
  std::vector<Mode> modes = {{"debug", {}, ""}};
  if (expectation_of(path).runs()) {
    modes.push_back({"release", {"--release"}, ""});
    modes.push_back({"gcc", {"--cxx", "g++"}, "-Werror"});
  }
  const std::string name = path.lexically_relative(area).replace_extension();
  for (const Mode& mode : modes) {
    const std::string suite = mode.name + "/" + area.filename().string();
    testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, path.c_str(), 1,
                          [=] { return new LanguageCase(path, mode); });
  }
}

}  // namespace
}  // namespace dz::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::filesystem::directory_iterator areas(dz::test::repository() / "tests/language");
  for (const auto& area : std::set<std::filesystem::path>(areas, {})) dz::test::register_cases(area, area);
  return RUN_ALL_TESTS();
}
