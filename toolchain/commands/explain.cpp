// `dz explain`. It prints from the manual's error index, so the two cannot differ.
#include <llvm/ADT/StringExtras.h>

#include "toolchain/commands/commands.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

struct CodeInfo {
  Code code;
  llvm::StringRef summary;
};

constexpr CodeInfo codes[] = {
#define DZ_CODE(name, number, summary) {Code::name, summary},
#include "frontend/base/codes.def"
};

// From `DZ0401`, `0401` or `401`.
const CodeInfo* find_code(llvm::StringRef text) {
  text.consume_front_insensitive("DZ");
  unsigned number = 0;
  if (text.getAsInteger(10, number)) return nullptr;
  const auto* found =
      llvm::find_if(codes, [&](const CodeInfo& info) { return static_cast<unsigned>(info.code) == number; });
  return found == std::end(codes) ? nullptr : found;
}

// For a terminal: a block of code loses its fences and is indented.
std::string section_of(llvm::StringRef index, Code code) {
  const llvm::StringRef section = index.split("\n## " + code_text(code) + "\n").second.split("\n## ").first.trim();
  std::string text;
  bool is_code = false;
  for (const llvm::StringRef line : llvm::split(section, '\n')) {
    if (line.starts_with("```")) {
      is_code = !is_code;
    } else {
      text += (is_code && !line.empty() ? "    " : "") + line.str() + "\n";
    }
  }
  return section.empty() ? "" : text;
}

}  // namespace

llvm::Expected<int> command_explain(const Options& options, const host::Environment& /*environment*/) {
  if (options.word.empty()) {
    std::vector<CodeInfo> sorted(std::begin(codes), std::end(codes));
    std::ranges::sort(sorted, {}, &CodeInfo::code);
    for (const CodeInfo& info : sorted) llvm::outs() << code_text(info.code) << "  " << info.summary << "\n";
    return 0;
  }
  const CodeInfo* info = find_code(options.word);
  if (info == nullptr)
    return llvm::createStringError("there is no code `" + options.word + "`; `dz explain` lists them all");

  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  llvm::ErrorOr<host::FileContent> index = host::read_file(install->error_index());
  if (!index) return file_error("read", install->error_index(), index.getError());
  const std::string section = section_of(SourceFile({}, std::move(index->bytes), 1).text(), info->code);
  if (section.empty())
    return llvm::createStringError("`" + install->error_index() + "` says nothing of " + code_text(info->code));
  llvm::outs() << code_text(info->code) << ": " << section;
  return 0;
}

}  // namespace dz::tool
