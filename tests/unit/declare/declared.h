// A text taken through `declare` as the only module beside the real `std`.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "frontend/declare/lookup.h"
#include "frontend/declare/type_queries.h"
#include "frontend/expand/expand.h"
#include "frontend/syntax/parser.h"
#include "tests/harness/sandbox.h"

namespace dz::declare {

class Declared {
 public:
  explicit Declared(std::string text) {
    ModuleInput library{.name = "std",
                        .is_library = true,
                        .files = add_std_files(),
                        .dependencies = {},
                        .names = {},
                        .flags = {{"TRACK_MEMORY", false}}};
    input_.modules.add(std::move(library));
    input_.modules.add({.name = "sample",
                        .is_library = true,
                        .files = {sources_.add({}, std::move(text))},
                        .dependencies = {{.key = "std", .module = ModuleId::std, .open = true, .span = {}}},
                        .names = {},
                        .flags = {}});
    for (const char* flag :
         {"DEBUG", "RELEASE", "SHIPPING", "OS_LINUX", "OS_WINDOWS", "OS_MACOS", "OS_WEB", "OS_NONE"}) {
      input_.built_in_flags.push_back({flag, false});
    }
    read_files();
    declare(program, diagnostics);
    report_unused(program, diagnostics);
  }

  // "DZ0301 DZ0553"
  std::string codes() const {
    return llvm::join(llvm::map_range(diagnostics.all(), [](const Diagnostic& it) { return code_text(it.code); }), " ");
  }

  // These look a name up from the text's last function.
  ScopeId scope() const { return program.functions[FunctionId{program.functions.size() - 1}].scope; }
  Entity find(llvm::StringRef name) const { return find_name(program, scope(), program.names.intern(name)); }
  const Const& constant(llvm::StringRef name) const { return program.constants[find(name).constant()]; }
  // The type of a parameter of that function.
  TypeId parameter(size_t index) const {
    return program.functions[FunctionId{program.functions.size() - 1}].parameters[index].type;
  }

 private:
  void read_files() {
    const expand::Surroundings around(sources_, input_, names_);
    expand::MacroTable macros(around);
    std::vector<expand::PreparedFile> files;
    for (const ModuleInput& module : input_.modules) {
      for (const FileId file : module.files) {
        expand::PreparedFile& prepared = files.emplace_back(
            expand::prepare(syntax::parse_with_tokens(sources_, file, names_, diagnostics), around, diagnostics));
        macros.add_file(file, std::exchange(prepared.module_macros, {}), prepared.imports, diagnostics);
      }
    }
    for (expand::PreparedFile& file : files) trees_.add(expand::expand(std::move(file), macros, around, diagnostics));
  }

  std::vector<FileId> add_std_files() {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::repository() / "stdlib/src")) {
      if (entry.is_regular_file()) paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    std::vector<FileId> files;
    files.reserve(paths.size());
    for (const std::string& path : paths) files.push_back(sources_.add({}, test::read_text(path)));
    return files;
  }

  Sources sources_;
  ProgramInput input_;
  Names names_;
  Trees trees_;

 public:
  Diagnostics diagnostics;
  Program program{sources_, input_, names_, trees_};
};

}  // namespace dz::declare
