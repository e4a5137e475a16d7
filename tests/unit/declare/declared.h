// A text taken through `declare` as the only module beside the real `std`.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>
#include <string>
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
    for (const ModuleId module : input_.modules.ids()) {
      for (const FileId file : input_.modules[module].files) {
        trees_.add(syntax::parse(sources_, file, names_, diagnostics));
        expand::expand(trees_[file], input_, module, names_, diagnostics);
      }
    }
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
