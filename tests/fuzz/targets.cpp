#include "tests/fuzz/targets.h"

#include <llvm/Support/JSON.h>

#include "toolchain/report/report.h"
#include "toolchain/rewrite/fixes.h"

namespace dz::fuzz {
namespace {

void require_in_one_file(Span span, const Sources& sources, Code code) {
  if (!span.valid()) return;
  const SourceFile& file = sources.file_of(span);
  require(span.begin <= span.end && span.end <= file.base() + file.text().size(),
          "each span of " + code_text(code) + " lies in one file");
}

}  // namespace

llvm::ArrayRef<Target> targets() {
  static constexpr Target all[] = {
      {"syntax", Input::tokens, fuzz_syntax},    {"macros", Input::tokens, fuzz_macros},
      {"format", Input::tokens, fuzz_format},    {"checker", Input::program, fuzz_checker},
      {"records", Input::program, fuzz_records}, {"manifest", Input::bytes, fuzz_manifest},
      {"archive", Input::bytes, fuzz_archive},   {"lsp", Input::program, fuzz_lsp},
  };
  return all;
}

void require(bool holds, const llvm::Twine& promise) {
  if (holds) return;
  llvm::errs() << "broken promise: " << promise << "\n";
  std::abort();
}

void require_same(llvm::StringRef actual, llvm::StringRef expected, const llvm::Twine& promise) {
  if (actual == expected) return;
  constexpr size_t context = 200;
  const auto parting = static_cast<size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  const size_t from = parting - std::min(parting, context);
  require(false, promise + "\n--- actual\n" + actual.substr(from, 2 * context) + "\n--- expected\n" +
                     expected.substr(from, 2 * context));
}

void require_presentable(const Diagnostics& diagnostics, const Sources& sources) {
  if (diagnostics.all().empty()) return;
  for (const Diagnostic& each : diagnostics.all()) {
    require(each.code != Code::Internal, "no internal error: " + each.message);
    require_in_one_file(each.primary.span, sources, each.code);
    for (const Label& label : each.secondary) require_in_one_file(label.span, sources, each.code);
    if (!each.fix) continue;
    for (const TextEdit& edit : each.fix->edits) require_in_one_file(edit.span, sources, each.code);
  }
  require(llvm::json::isUTF8(tool::render_for_people(diagnostics, sources, /*colour=*/false)), "a report is UTF-8");
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(tool::render_json(diagnostics, sources));
  require(static_cast<bool>(json), "a report in JSON parses");

  const tool::ChosenFixes fixes = tool::choose_fixes(diagnostics, sources, [](FileId) { return true; });
  require(std::ranges::adjacent_find(fixes.edits,
                                     [](const TextEdit& first, const TextEdit& next) {
                                       return first.span.end > next.span.begin;
                                     }) == fixes.edits.end(),
          "the edits of `dz fix` do not overlap");
}

}  // namespace dz::fuzz
