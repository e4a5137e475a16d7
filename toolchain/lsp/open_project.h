// One program, kept in step with the editor's texts and with the disk.
#pragma once

#include <set>

#include "frontend/ide/live_checks.h"
#include "toolchain/lsp/loading.h"

namespace dz::lsp {

using Paths = std::set<std::string>;

class OpenProject {
 public:
  enum class Of : uint8_t {
    manifest,
    lone_file,
    stray_file,  // a lone file below a manifest. Its names may well be that project's, so only its syntax is judged
  };

  OpenProject(std::string root, Of of, Surroundings& around);

  const std::string root;  // a manifest, or the one file
  const Of of;

  // Whether it has this source or manifest.
  bool has(const std::string& path) const { return files_.contains(path) || manifests_.contains(path); }
  void add_files_to(Paths& paths) const;
  // None unless it is a source that can be asked about.
  FileId source_at(const std::string& path) const;
  const std::string& path_of(FileId file) const { return paths_[file]; }
  bool is_editable(FileId file) const;

  // The text of a file is now another, in the editor or on disk.
  void note_change(const std::string& path);
  // With `lists_folders`, it looks for new and deleted sources even if no folder seems to have changed.
  void look_at_disk(bool lists_folders);
  // Takes in the changes that it was told of. Everything below needs that first.
  void catch_up();

  // Only if `is_analysed`.
  bool is_analysed() const { return live_ != nullptr && live_->is_declared(); }
  ide::LiveProgram& live() { return *live_; }
  const tool::Target& target() const { return target_; }
  const tool::Libraries& libraries() const { return project_.libraries; }

  void check(const std::string& path);
  bool has_work() const { return live_ != nullptr && (!checks_->is_finished() || needs_fresh_start()); }
  void work();
  void finish_checks();
  // Once the checks are finished.
  bool has_errors() const { return loading_.has_errors() || checks_->has_errors(); }

  // Those that have no position count as the root's.
  void for_each_diagnostic(const std::string& path,
                           llvm::function_ref<void(const Diagnostic&, const Sources&)> visit) const;
  // Adds the files whose diagnostics may have changed since the last call.
  void take_changed(Paths& changed);
  // Whether it has been declared again since the last call, so that a name in any file may mean something else.
  bool take_redeclared() { return std::exchange(is_redeclared_, false); }

 private:
  void load();
  void start_analysis(Loaded& loaded);
  bool has_same_sources();
  std::optional<std::string> present_text(const std::string& path);
  bool judges_only_syntax() const { return of == Of::stray_file || lacks_parts_; }
  bool needs_fresh_start() const { return live_->is_worn() && !unloaded_; }

  Surroundings& around_;
  Diagnostics loading_;
  std::optional<Sources> unloaded_;  // those of `loading_` if the manifests have errors. An earlier analysis is kept
  Paths manifests_;
  Snapshot settings_;  // manifests, the lock file and headers
  Snapshot searched_;
  Snapshot on_disk_;  // of sources

  tool::Target target_;
  tool::Project project_;
  bool lacks_parts_ = false;  // a source or a library could not be read
  std::unique_ptr<ide::LiveProgram> live_;
  std::optional<ide::LiveChecks> checks_;
  ide::Change last_change_;  // freeing it can wait
  std::map<std::string, FileId> files_;
  Store<FileId, std::string> paths_;

  bool must_load_ = false;
  bool is_redeclared_ = false;
  Paths edited_;
  Paths changed_;
};

}  // namespace dz::lsp
