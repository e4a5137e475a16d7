// The projects of an editor's folders, and which of them answers for a file.
#pragma once

#include "toolchain/lsp/open_project.h"

namespace dz::lsp {

class Workspace {
 public:
  Workspace(const host::Environment& environment, tool::Install install) : around{environment, std::move(install)} {}

  Surroundings around;

  void add_folder(llvm::StringRef uri);
  void remove_folder(llvm::StringRef uri);

  // A document has been opened, edited or closed.
  void note_change(const std::string& path);
  // With `is_told`, the editor has said that something changed.
  void look_at_disk(bool is_told);
  // Brings every project up to date, and gives each open document one. The functions below need that first.
  void catch_up();

  // Null if none has it.
  OpenProject* owner_of(const std::string& path) const;
  // All that have it, loading the others of the folders that do.
  std::vector<OpenProject*> users_of(const std::string& path);
  // Those of the folders are loaded, up to a limit.
  std::vector<OpenProject*> all();

  bool has_work() const;
  // A few milliseconds of it, and that of the open documents first.
  void work();
  // The files whose diagnostics may have changed since the last call.
  Paths take_changed();
  bool take_redeclared();

 private:
  // What a manifest in the folders would give.
  struct Candidate {
    std::string manifest;
    Paths sources;
  };

  Candidate survey(const std::string& manifest);
  const std::vector<Candidate>& candidates();
  void open_project_for(const std::string& path);
  OpenProject& open(const std::string& root, OpenProject::Of of);
  void close_projects(llvm::function_ref<bool(const OpenProject&)> is_done_with);
  bool is_in_folders(llvm::StringRef path) const;

  Paths folders_;
  bool has_new_folders_ = false;
  std::vector<std::unique_ptr<OpenProject>> projects_;
  std::optional<std::vector<Candidate>> candidates_;
  Paths closed_;  // the files of projects that are gone
};

}  // namespace dz::lsp
