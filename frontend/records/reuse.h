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
  Reuse(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host);

  const Archive archive;

  State state(FileId file) const { return files_[file].state; }
  bool is_current(FileId file) const { return file != FileId::none && state(file) == State::current; }
  // For each edited file, from any thread, before it is expanded.
  void outline_macros(const syntax::Tree& tree, const Names& names);
  // Finds the files that may now expand to something else. They count as edited from then on.
  void settle_macros();
  // For each edited file, from any thread.
  void outline(const syntax::Tree& tree, const Names& names);
  // Finds the files that the edits affect.
  void settle();

  // Of a current file.
  bool declares_macros(FileId file) const { return !archive.of(file)->sections.macros.empty(); }
  std::vector<Span> ordinary_bodies(FileId file) const;
  Findings findings(FileId file) const {
    return Findings::read(ByteReader(archive.of(file)->sections.findings), sources_[file]);
  }

  // A file's new record. `findings` are those of this build, and null for a current file.
  std::string encode(FileId id, const Findings* findings, Hash pieces_version, llvm::StringRef pieces) const;

 private:
  struct File {
    ModuleId module = ModuleId::none;
    State state = State::edited;
    Hash context = 0;
    Hash source = 0;
    Outline outline;  // of an edited file, or when another's declarations have changed
    Outline macros;   // the same
    std::vector<Span> bodies;
  };

  // Gives `state` to the current files that mention what changed in one of the two outlines.
  void spread(llvm::StringRef Sections::* stored, Outline File::* outline, State state);

  const Sources& sources_;
  Store<FileId, File> files_;
};

}  // namespace dz::records
