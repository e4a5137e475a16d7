#include "toolchain/support/runner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "toolchain/support/placeholders.h"

namespace dz::tool {
namespace {

std::vector<std::string> words_for(const Target& target, const Install& install, const host::Environment& environment) {
  llvm::SmallVector<llvm::StringRef> words;
  if (target.is_named) llvm::SplitString(environment.get("DZ_RUNNER"), words);
  return words.empty() ? install.in_sysroot(target, target.runner)
                       : std::vector<std::string>(words.begin(), words.end());
}

}  // namespace

std::vector<std::string> Runner::command(const std::string& program, llvm::ArrayRef<std::string> arguments) const {
  const std::array<Placeholder, 2> placeholders = {
      {{"{program}", program}, {"{arguments}", llvm::join(arguments, " ")}}};
  const auto has = [&](const Placeholder& placeholder) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return word.contains(placeholder.name); });
  };
  std::vector<std::string> all = filled_in(words, placeholders);
  if (!has(placeholders[0])) all.push_back(program);
  if (!has(placeholders[1])) llvm::append_range(all, arguments);
  return all;
}

llvm::Expected<Runner> find_runner(const Target& target, const Install& install, const host::Environment& environment) {
  Runner runner{words_for(target, install, environment), environment};
  const std::string advice = llvm::formatv("name one in DZ_RUNNER, or as `runner` under `[targets.{0}]`", target.name);
  if (runner.words.empty()) {
    if (target.can_run) return runner;
    return llvm::createStringError("this machine needs a runner for programs of `" + target.name + "`; " + advice);
  }
  llvm::StringRef name;
  for (llvm::StringRef names = runner.words.front(); !names.empty();) {
    std::tie(name, names) = names.split('|');
    if (std::string path = environment.find_program(name); !path.empty()) {
      // Wine would mix its own remarks into the program's standard error.
      if (name.starts_with("wine") && environment.get("WINEDEBUG").empty()) runner.environment.set("WINEDEBUG", "-all");
      runner.words.front() = std::move(path);
      return runner;
    }
  }
  return llvm::createStringError("cannot find `" + name + "`, the runner for programs of `" + target.name +
                                 "`; install it, or " + advice);
}

}  // namespace dz::tool
