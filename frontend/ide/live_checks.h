// The diagnostics of a program that is being edited. They are kept by file, and brought up to date in short steps.
#pragma once

#include "frontend/ide/live_program.h"
#include "frontend/ties/summary.h"

namespace dz::ide {

class LiveChecks {
 public:
  explicit LiveChecks(const LiveProgram& live) : live_(live), files_(live.sources().size()) {}

  // For each change that is not undone.
  void note(const Change& change);

  // Checks those of the files that a change may have affected.
  void check(llvm::ArrayRef<FileId> files);
  // Checks a few more files, or after the last of them the program as a whole.
  void step();
  bool is_finished() const { return is_finished_; }

  // Sorted. A file that is still to be checked has those that its bodies had before. `FileId::none` gives those that
  // have no position.
  Diagnostics diagnostics_of(FileId file) const;
  // The files whose diagnostics may have changed since the last call.
  std::vector<FileId> take_changed();
  // Only once it is finished.
  bool has_errors() const;

 private:
  struct File {
    bool is_stale = true;
    bool has_changed = true;
    std::vector<Diagnostic> diagnostics;  // of its bodies
    std::vector<uint8_t> uses;
    ties::Summary summary;
    std::optional<bool> may_grow;
  };

  void check_whole_program();
  void check_valid_program(Diagnostics& found);
  void note_files_of(llvm::ArrayRef<Diagnostic> diagnostics);
  FileId file_of(const Diagnostic& diagnostic) const;

  const LiveProgram& live_;
  Store<FileId, File> files_;
  std::vector<Diagnostic> of_whole_program_;
  bool is_finished_ = false;
};

}  // namespace dz::ide
