#include "toolchain/build/tools.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral the_manifest = "the manifest";

struct Setting {
  llvm::StringRef origin;
  llvm::StringRef value;
};

Setting first_given(std::initializer_list<Setting> settings) {
  const auto* const given = llvm::find_if(settings, [](const Setting& each) { return !each.value.trim().empty(); });
  return given == settings.end() ? Setting() : *given;
}

std::string find_named(const Setting& setting, const Project& project, const host::Environment& environment) {
  const bool is_manifest_path = setting.origin == the_manifest && setting.value.contains('/');
  return environment.find_program(is_manifest_path ? join_path(project.folder, setting.value) : setting.value.str());
}

llvm::Expected<std::string> choose_compiler(llvm::StringRef cxx, const Project& project, const Target& target,
                                            const host::Environment& environment) {
  const Setting chosen = first_given({{"`--cxx`", cxx},
                                      {"the target", target.cxx},
                                      {"DZ_CXX", environment.get("DZ_CXX")},
                                      {the_manifest, project.build.cxx}});
  if (chosen.value.empty() || chosen.value == "bundled") {
    if (!target.base.empty()) return "";
    return failure(Code::CompilerFailed, llvm::formatv("the bundled compiler cannot build for `{0}`", target.name),
                   {"a target that it builds for names a built-in one in `base`"});
  }
  std::string program = find_named(chosen, project, environment);
  if (!program.empty()) return program;
  return failure(Code::CompilerFailed, llvm::formatv("cannot find the C++ compiler `{0}`", chosen.value),
                 {llvm::formatv("{0} names it, so no other is tried; the name `bundled` is the compiler inside `dz`",
                                chosen.origin)});
}

// A setting that is not a program's name as a whole is a program and its arguments.
llvm::Expected<std::vector<std::string>> choose_launcher(const Project& project, const host::Environment& environment) {
  const Setting chosen =
      first_given({{"DZ_LAUNCHER", environment.get("DZ_LAUNCHER")}, {the_manifest, project.build.launcher}});
  if (chosen.value.empty() || chosen.value == "none") return std::vector<std::string>();
  if (std::string whole = find_named(chosen, project, environment); !whole.empty())
    return std::vector{std::move(whole)};

  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(chosen.value, words);
  std::vector<std::string> launcher(words.begin(), words.end());
  launcher.front() = find_named({chosen.origin, words.front()}, project, environment);
  if (!launcher.front().empty()) return launcher;
  return failure(Code::CompilerFailed, llvm::formatv("cannot find the launcher `{0}`", words.front()),
                 {llvm::formatv("{0} names it; DZ_LAUNCHER=none builds without one", chosen.origin)});
}

}  // namespace

llvm::Expected<Tools> choose_tools(llvm::StringRef cxx, const Project& project, const Target& target,
                                   const host::Environment& environment) {
  Tools tools;
  if (llvm::Error error = choose_compiler(cxx, project, target, environment).moveInto(tools.external_compiler))
    return error;
  if (llvm::Error error = choose_launcher(project, environment).moveInto(tools.launcher)) return error;
  return tools;
}

}  // namespace dz::tool
