#include "toolchain/commands/c_tools.h"

#include <llvm/Support/Path.h>

#include "clang-driver/tools.h"
#include "toolchain/support/target_folder.h"

namespace dz::tool {
namespace {

// Takes `--target <name>` out of the arguments. A triple that is no target's name is left to Clang.
Target take_target(std::vector<std::string>& given) {
  Target target = host_target();
  for (size_t i = 0; i < given.size();) {
    llvm::StringRef name = given[i];
    const size_t words = name == "--target" && i + 1 < given.size() ? 2 : name.consume_front("--target=") ? 1 : 0;
    std::optional<Target> named = words == 0 ? std::nullopt : built_in_target(words == 2 ? given[i + 1] : name);
    if (!named) {
      ++i;
      continue;
    }
    target = std::move(*named);
    given.erase(given.begin() + static_cast<ptrdiff_t>(i), given.begin() + static_cast<ptrdiff_t>(i + words));
  }
  return target;
}

// A library among the arguments would make Clang link even where nothing else does.
bool may_link(llvm::ArrayRef<std::string> given) {
  const auto stops_early = [](llvm::StringRef word) {
    return llvm::is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}, word) || word.ends_with("-header");
  };
  const auto is_input = [](llvm::StringRef word) {
    return word == "-" || (!word.starts_with("-") && !word.ends_with(".h") && !word.ends_with("ch"));
  };
  return llvm::none_of(given, stops_early) && llvm::any_of(given, is_input);
}

// The user's arguments come after ours, so theirs win. The system's folders come after theirs.
llvm::Expected<int> run_compiler(bool is_for_cpp, std::vector<std::string> given,
                                 const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  Target target = take_target(given);
  target.use_apple_sdk(environment.get("SDKROOT"));
  if (llvm::Error error = open_target_folder(*install, target.base, environment).moveInto(target.folder)) return error;
  if (llvm::Error error = install->require(target)) return error;
  if (llvm::is_contained(given, "-print-sysroot")) {
    llvm::outs() << target.folder << "/sysroot\n";
    return 0;
  }
  std::vector<std::string> arguments;
  const auto add_quietly = [&](llvm::ArrayRef<std::string> flags) {
    arguments.emplace_back("--start-no-unused-arguments");
    llvm::append_range(arguments, flags);
    arguments.emplace_back("--end-no-unused-arguments");
  };
  add_quietly(install->clang_flags(target));
  add_quietly({"-fuse-ld=lld", "--ld-path=" + install->linker()});
  const bool links = may_link(given);
  if (links) add_quietly(install->in_sysroot(target, target.link_flags));
  const bool uses_host = std::erase(given, "--host-libraries") != 0;
  llvm::append_range(arguments, given);
  if (links && is_for_cpp && !target.is_host) {
    add_quietly({"-nostdlib++"});
    add_quietly(target.cpp_link_flags);
  }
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
  if (tool == "cc" || tool == "c++") {
    llvm::Expected<int> status = run_compiler(tool == "c++", arguments, environment);
    if (status) return *status;
    llvm::errs() << "error: " << llvm::toString(status.takeError()) << "\n";
    return 1;
  }
  if (tool == "ar") return driver::run_archiver(arguments);
  if (tool == "ranlib") return run_ranlib(arguments);
  return std::nullopt;
}

}  // namespace dz::tool
