// Choosing fixes, and applying them to a file's own bytes.
#include <gtest/gtest.h>

#include "tests/harness/sandbox.h"
#include "toolchain/rewrite/fixes.h"
#include "toolchain/rewrite/user_files.h"

namespace dz::tool {
namespace {

class Fixes : public testing::Test {
 protected:
  void start(const std::string& bytes) {
    bytes_ = bytes;
    sources_.add({}, bytes);
    sources_.add({}, "locked");
  }

  // Offsets are into the first file's text, and go on into the second's.
  static TextEdit edit(uint32_t begin, uint32_t end, const std::string& text) { return {{begin + 1, end + 1}, text}; }
  void add(std::vector<TextEdit> edits, bool certain = true) {
    diagnostics_.add(Code::Internal, Severity::error, {}, "").suggest({"", certain, std::move(edits)});
  }

  // The text, then how many fixes were applied and how many diagnostics were not fixed.
  std::string outcome() const {
    const ChosenFixes chosen = choose_fixes(diagnostics_, sources_, [](FileId file) { return file == FileId{0}; });
    return llvm::formatv("{0} {1} {2}", apply_edits(bytes_, sources_[FileId{0}], chosen.edits), chosen.applied.size(),
                         chosen.not_fixed);
  }

 private:
  std::string bytes_;
  Sources sources_;
  Diagnostics diagnostics_;
};

TEST_F(Fixes, OneThatSeveralDiagnosticsCarryIsAppliedOnce) {
  start("abc");
  for (int i = 0; i < 3; ++i) add({edit(1, 1, "+")});
  EXPECT_EQ(outcome(), "a+bc 1 0");
}

TEST_F(Fixes, OneThatOverlapsWaitsWhole) {
  start("abcdefgh");
  add({edit(2, 5, "X")});
  add({edit(0, 0, "<"), edit(4, 6, "Y")});
  add({edit(3, 3, "inside")});
  add({edit(1, 7, "around")});
  add({edit(7, 7, "1")});
  add({edit(7, 7, "2")});
  add({edit(1, 2, "B"), edit(5, 6, "F")});
  EXPECT_EQ(outcome(), "aBXFg1h 3 4");
}

TEST_F(Fixes, TheEditsOfOneComeInAnyOrder) {
  start("abc");
  add({edit(3, 3, ")"), edit(0, 0, "f"), edit(0, 0, "(")});
  EXPECT_EQ(outcome(), "f(abc) 1 0");
}

TEST_F(Fixes, GuessesLockedFilesAndIdleEditsAreLeft) {
  start("abc");
  add({edit(0, 1, "guess")}, false);
  add({edit(1, 2, "B"), edit(5, 6, "in the second file")});
  add({edit(2, 3, "c")});
  add({});
  EXPECT_EQ(outcome(), "abc 0 4");
}

TEST_F(Fixes, NewLinesEndAsTheirNeighboursDo) {
  start(
      "\xEF\xBB\xBF"
      "a\r\nb\nc\rd\r\ne");
  for (const uint32_t line_start : {0, 2, 4, 8}) add({edit(line_start, line_start, "#\n")});
  add({edit(7, 7, ";")});
  EXPECT_EQ(outcome(), "\xEF\xBB\xBF#\r\na\r\n#\nb\n#\rc\rd;\r\n#\r\ne 5 0");
}

TEST(UserFiles, NoneIsReplacedIfOneHasChangedMeanwhile) {
  const test::Sandbox sandbox;
  sandbox.write("a", "old");
  sandbox.write("b", "saved since");
  const std::string message =
      llvm::toString(replace_files({{sandbox.path("a"), "old", "new"}, {sandbox.path("b"), "old", "new"}}));
  EXPECT_NE(message.find("/b` was changed"), std::string::npos) << message;
  EXPECT_EQ(sandbox.read("a") + ", " + sandbox.read("b"), "old, saved since");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sandbox.path()), {}), 2);
}

}  // namespace
}  // namespace dz::tool
