// A program that is being edited: its texts, trees and declarations. Unlike a build, it goes on past every error.
//
// An edit inside one body or comment costs a parse of its file, and keeps every id. Any other declares the whole
// program again.
#pragma once

#include "frontend/declare/program.h"
#include "frontend/expand/expand.h"
#include "frontend/ide/local_edits.h"

namespace dz::ide {

struct NewText {
  FileId file;
  std::string bytes;
};

// What reading a file leaves beside its tree.
struct Reading {
  std::vector<Diagnostic> diagnostics;
  std::vector<expand::Definition> macros;  // those of its module, then those of its blocks
  size_t module_macros = 0;
  std::vector<expand::ImportedName> imports;
  bool may_hide_macros = false;  // behind a syntax error
  bool names_macros = false;     // it invokes or imports some, or its templates may
};

// What one file declares, each in the order of its store.
struct Contents {
  std::vector<declare::FunctionId> functions;
  std::vector<declare::InitializerId> initializers;
  std::vector<declare::NominalId> nominals;
  std::vector<declare::TraitId> traits;
  std::vector<declare::ImplId> impls;
  std::vector<declare::ConstId> constants;
  std::vector<declare::StaticId> statics;
  std::vector<declare::AliasId> aliases;
  std::vector<uint8_t> uses;  // of imports and dependencies, outside its bodies
};

struct Declarations {
  std::unique_ptr<declare::Program> program;  // null if `std` lacks what the language needs
  std::vector<Diagnostic> diagnostics;
  Store<FileId, Contents> contents;
};

// What an edit has replaced.
struct Change {
  struct Version {
    FileId file = FileId::none;
    std::unique_ptr<SourceFile> text{};  // null if the file was only read again
    Shift shift{};
    syntax::Tree tree{};
    Reading reading{};
  };

  std::vector<Version> versions;
  std::vector<Diagnostic> macro_diagnostics;
  std::optional<LocalEdit> local;
  Declarations declarations;  // unless it is local
};

class LiveProgram {
 public:
  LiveProgram(Sources sources, ProgramInput input, Host host);
  LiveProgram(const LiveProgram&) = delete;
  LiveProgram& operator=(const LiveProgram&) = delete;
  ~LiveProgram() = default;

  // Each is of another file of some module.
  Change apply(std::vector<NewText> texts);
  // Only for the last change.
  void undo(Change change);
  // Names, types and offsets are never given back, so after many changes its owner should start a new one.
  bool is_worn() const;

  const Sources& sources() const { return sources_; }
  const ProgramInput& input() const { return input_; }
  const Host& host() const { return host_; }
  Names& names() const { return around_.names; }
  const declare::Trees& trees() const { return trees_; }
  const Reading& reading(FileId file) const { return readings_[file]; }
  // None for a manifest.
  ModuleId module_of(FileId file) const { return around_.module_of[file]; }
  // Those of all modules.
  llvm::ArrayRef<FileId> files() const { return files_; }
  // Of the macros and the declarations, in any file.
  auto diagnostics() const { return llvm::concat<const Diagnostic>(macro_diagnostics_, declared_.diagnostics); }

  bool is_declared() const { return declared_.program != nullptr; }
  const declare::Program& program() const { return *declared_.program; }
  const Contents& contents(FileId file) const { return declared_.contents[file]; }

 private:
  void read(llvm::MutableArrayRef<Change::Version> versions);
  void exchange(Change::Version& version);
  void relocate(FileId file, const LocalEdit& edit, const Shift& shift);
  void read_users_of_macros(Change& change);
  void declare();

  Sources sources_;
  ProgramInput input_;
  Host host_;
  Names names_;
  expand::Surroundings around_;
  std::vector<FileId> files_;
  declare::Trees trees_;
  Store<FileId, Reading> readings_;
  std::vector<Diagnostic> macro_diagnostics_;
  Declarations declared_;
  size_t changes_ = 0;
};

// Gives the program other texts for as long as it lives, to see what they would mean.
class Trial {
 public:
  Trial(LiveProgram& live, std::vector<NewText> texts) : live_(live), change_(live.apply(std::move(texts))) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { live_.undo(std::move(change_)); }

 private:
  LiveProgram& live_;
  Change change_;
};

}  // namespace dz::ide
