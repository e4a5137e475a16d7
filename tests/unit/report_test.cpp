#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>

#include "toolchain/report/report.h"

namespace dz::tool {
namespace {

using testing::HasSubstr;

class Report : public testing::Test {
 protected:
  // Adds a file, and gives the span of the first `part` in it.
  Span add(const std::string& name, const std::string& text, llvm::StringRef part) {
    const SourceFile& file = sources[sources.add({name, name, name}, text)];
    const auto begin = static_cast<uint32_t>(file.base() + file.text().find(part));
    return {begin, static_cast<uint32_t>(begin + part.size())};
  }
  std::string for_people() const { return render_for_people(diagnostics, sources, false); }

  Sources sources;
  Diagnostics diagnostics;
};

TEST_F(Report, ShowsLabelsInEachFileAndRemarks) {
  const Span use = add("a.dz", std::string(11, '\n') + "    let load = cargo.wieght\n", "wieght");
  diagnostics.error(Code::UnknownName, use, "no field")
      .label("unknown field")
      .also(add("b.dz", "struct Crate {\n}\n", "Crate {\n}"), "declared here")
      .note("one\ntwo")
      .help("did you mean `weight`?");
  EXPECT_EQ(for_people(), R"(error[DZ0301]: no field
   ┌─ a.dz:12:22
   │
12 │     let load = cargo.wieght
   │                      ^^^^^^ unknown field
   ┌─ b.dz:1:8
   │
 1 │ struct Crate {
   │        ------- declared here
   │
   = note: one
           two
   = help: did you mean `weight`?

1 error emitted
)");
}

TEST_F(Report, UnderlinesByWidthAndDefusesControlCharacters) {
  diagnostics.warning(Code::UnusedImport, add("a.dz", "\t漢é\x1b\xff x", "x"), "a\x1b[2J");
  EXPECT_EQ(for_people(),
            "warning[DZ0307]: a\uFFFD[2J\n  ┌─ a.dz:1:7\n  │\n1 │     漢é\uFFFD\uFFFD x\n  │           ^\n\n");
}

TEST_F(Report, IsBounded) {
  const Span span = add("a.dz", std::string(50'000, 'a') + "X" + std::string(50'000, 'b'), "X");
  for (int i = 0; i < 150; ++i) diagnostics.error(Code::UnknownName, span, "{0}", std::string(10'000, 'm'));
  const std::string text = for_people();
  EXPECT_LT(text.size(), 200'000U);
  EXPECT_THAT(text, HasSubstr("1 │ …" + std::string(100, 'a') + "Xb"));
  EXPECT_THAT(text, HasSubstr("  │ " + std::string(101, ' ') + "^\n"));
  EXPECT_THAT(text, testing::EndsWith("50 more errors not shown\n\n150 errors emitted\n"));
}

TEST_F(Report, ColourIsOnlyOnRequest) {
  diagnostics.error(Code::Internal, {}, "lost");
  EXPECT_EQ(for_people(), "error[DZ0804]: lost\n\n1 error emitted\n");
  EXPECT_THAT(render_for_people(diagnostics, sources, true), testing::StartsWith("\033[1;31merror"));
}

TEST_F(Report, JsonHasOffsetsOnDiskAndNullsForWhatIsMissing) {
  const Span span = add("a\".dz",
                        "\xEF\xBB\xBF"
                        "a\r\né b",
                        "b");
  diagnostics.error(Code::UnknownName, span, "bad \xff").suggest({"use c", true, {{span, "c"}}});
  diagnostics.warning(Code::NoSources, {}, "nowhere");
  EXPECT_EQ(llvm::cantFail(llvm::json::parse(render_json(diagnostics, sources))), llvm::cantFail(llvm::json::parse(R"(
    {"diagnostics": [
      {"code": "DZ0301", "severity": "error", "message": "bad \ufffd", "file": "a\".dz", "line": 2, "column": 3,
       "labels": [{"primary": true, "message": "", "file": "a\".dz", "line": 2, "column": 3, "start": 9, "end": 10}],
       "notes": [], "help": [],
       "fix": {"title": "use c", "certain": true, "edits": [{"file": "a\".dz", "start": 9, "end": 10, "text": "c"}]}},
      {"code": "DZ0005", "severity": "warning", "message": "nowhere", "file": null, "line": null, "column": null,
       "labels": [], "notes": [], "help": [], "fix": null}
    ], "errors": 1, "warnings": 1})")));
}

}  // namespace
}  // namespace dz::tool
