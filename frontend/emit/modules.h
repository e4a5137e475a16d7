// Groups a program's pieces into a readable header and source for each module.
#pragma once

#include "frontend/emit/graph.h"
#include "frontend/emit/output.h"
#include "frontend/emit/splice.h"

namespace dz::emit {

// File names without an ending: apart from each other and from the runtime's, even where the file system ignores case.
Store<ModuleId, std::string> name_files(const ProgramInput& input);

// Files are numbered with each module's header before its source, and the type table last.
class ModuleFiles {
 public:
  ModuleFiles(const Graph& graph, const Store<ModuleId, std::string>& stems);

  size_t size() const { return module_files() + (graph_.emission.program.input.type_info == TypeInfo::none ? 0 : 1); }
  FileVersion version(size_t index) const;
  File file(size_t index) const;

 private:
  size_t module_files() const { return 2 * modules_.size(); }
  ModuleId module_at(size_t index) const { return modules_[index / 2]; }
  std::string name_of(size_t index) const;
  std::string includes(std::vector<ModuleId> modules) const;
  std::string type_table() const;
  std::string header(ModuleId module) const;

  const Graph& graph_;
  const Store<ModuleId, std::string>& stems_;
  std::vector<ModuleId> modules_;  // those that have files, as imported headers do not
  Store<ModuleId, std::vector<PieceId>> pieces_;
  std::vector<PieceId> type_table_;
  Methods methods_;
  Hash shared_ = 0;  // of all that any header may have to repeat
};

}  // namespace dz::emit
