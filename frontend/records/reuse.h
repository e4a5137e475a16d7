// Decides which files of a program must be checked and emitted again, and which stand as their records have them.
#pragma once

#include "frontend/records/archive.h"
#include "frontend/records/findings.h"
#include "frontend/records/outline.h"

namespace dz::records {

enum class State : uint8_t {
  edited,    // or new, or it may invoke a macro that changed
  affected,  // it may use something that changed
  current,
};

class Reuse {
 public:
  // Every file is then either edited or, until `settle`, current.
  Reuse(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host,
        bool may_set_aside);

  const Archive archive;

  State state(FileId file) const { return files_[file].state; }
  bool is_current(FileId file) const { return file != FileId::none && state(file) == State::current; }
  // For each edited file, from any thread, before it is expanded.
  void outline_macros(const syntax::Tree& tree, const Names& names);
  // Finds the files that may now expand to something else. They count as edited from then on.
  void settle_macros();
  // For each edited file, from any thread.
  void outline(const syntax::Tree& tree, const Names& names);
  // Finds the files that the edits affect, and those that are set aside.
  void settle();

  // Such a file is current, and no check or code of one that is not can need its declarations.

  bool is_set_aside(FileId file) const { return files_[file].is_set_aside; }
  bool has_set_aside() const {
    return llvm::any_of(files_, [](const File& file) { return file.is_set_aside; });
  }

  // Of a current file.
  bool declares_macros(FileId file) const { return !archive.of(file)->sections.macros.empty(); }
  std::vector<Span> ordinary_bodies(FileId file) const;
  Findings findings(FileId file) const {
    return Findings::read(ByteReader(archive.of(file)->sections.findings), sources_[file]);
  }

  // Once it has settled.
  llvm::StringRef directory() const { return new_directory_ ? *new_directory_ : archive.directory(); }
  // A file's new record. `findings` are those of this build, and null for a current file.
  std::string encode(FileId id, const Findings* findings, Hash pieces_version, llvm::StringRef pieces) const;

 private:
  struct File {
    ModuleId module = ModuleId::none;
    State state = State::edited;
    bool is_set_aside = false;
    Hash context = 0;
    Hash source = 0;
    Outline outline;  // of an edited file, or when another's declarations have changed
    Outline macros;   // the same
    std::vector<Span> bodies;
  };

  // Gives `state` to the current files that mention what changed in one of the two outlines. False if nothing did.
  bool spread(llvm::StringRef Sections::* stored, Outline File::* outline, State state);

  void read_stored_outlines();
  void make_directory();
  void set_aside();

  const Sources& sources_;
  const ProgramInput& input_;
  Store<FileId, File> files_;
  std::vector<FileId> numbered_;  // as the directory has them
  bool may_set_aside_;
  bool has_stored_outlines_ = false;
  std::optional<std::string> new_directory_;
};

}  // namespace dz::records
