#include "toolchain/commands/c_tools.h"

#include <llvm/Support/Path.h>

#include "clang-driver/tools.h"
#include "toolchain/support/install.h"

namespace dz::tool {
namespace {

// The user's arguments come after ours, so theirs win. The system's folders come after theirs.
int run_compiler(bool is_for_cpp, std::vector<std::string> given, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) {
    llvm::errs() << "error: " << llvm::toString(install.takeError()) << "\n";
    return 1;
  }
  const Target target = host_target();
  std::vector<std::string> arguments;
  const auto add_quietly = [&](llvm::ArrayRef<std::string> flags) {
    arguments.emplace_back("--start-no-unused-arguments");
    llvm::append_range(arguments, flags);
    arguments.emplace_back("--end-no-unused-arguments");
  };
  add_quietly(install->clang_flags(target));
  add_quietly({"-fuse-ld=lld", "--ld-path=" + install->linker(), "-static-libgcc"});
  const bool uses_host = std::erase(given, "--host-libraries") != 0;
  llvm::append_range(arguments, given);
  if (uses_host) {
    add_quietly(target.host_include_flags());
    add_quietly(install->host_link_flags(target));
  }
  for (const llvm::StringRef name : {"TMPDIR", "SOURCE_DATE_EPOCH", "TERM", "NO_COLOR"}) environment.restore(name);
  return driver::run_clang(install->executable, is_for_cpp, arguments);
}

int run_ranlib(llvm::ArrayRef<std::string> arguments) {
  if (arguments.empty()) return driver::run_archiver({"s"});
  for (const std::string& word : arguments) {
    const bool is_modifier = word.size() == 2 && word.front() == '-';
    if (!is_modifier && driver::run_archiver({"s", word}) != 0) return 1;
  }
  return 0;
}

}  // namespace

std::optional<int> run_as_c_tool(llvm::ArrayRef<std::string> arguments, const host::Environment& environment) {
  llvm::StringRef tool = llvm::sys::path::filename(arguments.consume_front());
  if (tool == linker_name) return driver::run_linker(arguments);
  if (!tool.consume_front("dz-") || !llvm::is_contained({"cc", "c++", "ar", "ranlib"}, tool)) {
    if (arguments.empty()) return std::nullopt;
    if (driver::is_clang_job(arguments.front())) return driver::run_clang_job(arguments);
    tool = arguments.consume_front();
  }
  if (tool == "cc" || tool == "c++") return run_compiler(tool == "c++", arguments, environment);
  if (tool == "ar") return driver::run_archiver(arguments);
  if (tool == "ranlib") return run_ranlib(arguments);
  return std::nullopt;
}

}  // namespace dz::tool
