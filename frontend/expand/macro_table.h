// The module-level macros of a program, and the look-up of one by its name or path.
#pragma once

#include <deque>

#include "frontend/expand/definition.h"

namespace dz::expand {

// A name that a file imports: an item or macro of `module`, or with `as`, that module itself.
struct ImportedName {
  NameId name;
  ModuleId module;
  bool is_module;
};

// Imports that lead nowhere are left out, for `declare` to report.
std::vector<ImportedName> imports_of(const syntax::Tree& tree, const Surroundings& around);

// The outcome of a look-up. With no macro, `fault` says why.
struct FoundMacro {
  enum class Fault : uint8_t { unknown, hidden, ambiguous };

  const Definition* macro = nullptr;
  Fault fault = Fault::unknown;
  const Definition* other = nullptr;  // the hidden one, or one of the ambiguous ones
  ModuleId module = ModuleId::none;   // that a path led to
  NameId import = NameId::none;       // that it went through
  uint32_t dependency = no_index;     // that it went through, among those of the module
};

class MacroTable {
 public:
  explicit MacroTable(const Surroundings& around) : around_(around), by_module_(around.input.modules.size()) {}

  // The files of a module are added in order, since a duplicate is reported at the second.
  void add_file(FileId file, std::vector<Definition> macros, std::vector<ImportedName> imports,
                Diagnostics& diagnostics);
  // A syntax error may have hidden a declaration, so an unknown macro is then not reported.
  void note_syntax_errors() { is_incomplete_ = true; }
  bool is_incomplete() const { return is_incomplete_; }

  // Empty for a file that declares no macro.
  llvm::ArrayRef<ImportedName> imports(FileId file) const {
    const auto found = imports_.find(file);
    return found == imports_.end() ? llvm::ArrayRef<ImportedName>() : llvm::ArrayRef(found->second);
  }
  const Definition* declared(ModuleId module, NameId name) const { return by_module_[module].lookup(name); }
  // For a path of plain names that is written in `module`, in a file with these imports.
  FoundMacro find(ModuleId module, llvm::ArrayRef<ImportedName> imports, llvm::ArrayRef<NameId> path) const;
  auto names_in(ModuleId module) const { return by_module_[module].keys(); }

 private:
  FoundMacro find_bare(ModuleId module, llvm::ArrayRef<ImportedName> imports, NameId name) const;
  void find_export(ModuleId module, NameId name, FoundMacro& found) const;

  const Surroundings& around_;
  std::deque<Definition> definitions_;
  Store<ModuleId, llvm::DenseMap<NameId, const Definition*>> by_module_;
  llvm::DenseMap<FileId, std::vector<ImportedName>> imports_;
  bool is_incomplete_ = false;
};

void report_duplicate(const Definition& second, const Definition& first, const Names& names, Diagnostics& diagnostics);

// For a look-up of `path` from `module` that gave no macro.
void report_not_found(const FoundMacro& found, const syntax::Tree& tree, syntax::MacroCall call, ModuleId module,
                      const MacroTable& table, const Surroundings& around, Diagnostics& diagnostics);

}  // namespace dz::expand
