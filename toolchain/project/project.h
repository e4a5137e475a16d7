// A program's modules: their manifests read, their dependencies resolved, their files found and their flags settled.
#pragma once

#include <optional>

#include "frontend/emit/output.h"
#include "toolchain/host/environment.h"
#include "toolchain/project/library.h"
#include "toolchain/project/manifest.h"
#include "toolchain/support/file_log.h"
#include "toolchain/support/progress.h"

namespace dz::tool {

using emit::Entry;

struct GitPolicy {
  bool is_offline = false;  // nothing may be fetched
  bool is_locked = false;   // it is an error if the lock file would change
  bool writes_lock = true;
  bool leaves_fetching = false;  // to another command: a source that is not at hand is DZ0008
};

// What the command line says about the project.
struct ProjectRequest {
  std::string path;  // a manifest or its folder; empty for the nearest one at or above the working folder
  std::optional<Mode> mode;
  std::vector<std::string> flags;
  bool track_memory = false;
  Entry entry = Entry::main;
  GitPolicy git;
};

// Bytes to be read in place of what is on disk, by canonical path.
using UnsavedFiles = std::map<std::string, std::string>;

// What a project is loaded against, and what loading adds to.
struct LoadContext {
  std::string working_folder;
  std::string std_manifest;
  const Target& target;
  Sources& sources;
  Diagnostics& diagnostics;
  FileLog& log;
  const host::Environment& environment;
  Progress& progress;
  const UnsavedFiles* unsaved;  // may be null
  FileLog* seen;  // unless null, gets the paths beside those of `log` whose change could change the project

  llvm::ErrorOr<std::string> read(const std::string& path, uint64_t max_bytes) const;
  // The size of the largest file that `sources` can still take.
  uint32_t room_for_source() const;
  void note_seen(const std::string& path) const;
};

// The files of one commit of a git source.
struct Checkout {
  std::string name;  // unique to the commit, and the same on every machine
  std::string folder;
};

struct Project {
  std::string folder;        // of the root's manifest
  std::string build_folder;  // `build`, or in that `target/<name>`
  BuildTable build;          // the root's, with the command line's mode
  Entry entry = Entry::main;
  std::vector<Checkout> checkouts;
  Libraries libraries;
  ProgramInput input;  // without files until `read_sources`
  Store<ModuleId, std::vector<SourcePaths>> source_paths;
  bool std_has_default_flags = true;

  const std::string& name() const { return input.modules[input.root()].name; }
};

// Reads no source, so that a build with nothing to do need not either. Gives nothing after an error.
std::optional<Project> load_project(const ProjectRequest& request, const LoadContext& context);

// False after an error.
bool read_sources(Project& project, const LoadContext& context);

}  // namespace dz::tool
