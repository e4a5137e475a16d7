// A program's modules: their manifests read, their dependencies resolved, their files found and their flags settled.
#pragma once

#include <optional>

#include "toolchain/project/manifest.h"
#include "toolchain/support/file_log.h"

namespace dz::tool {

// What the command line says about the project.
struct ProjectRequest {
  std::string path;  // a manifest or its folder; empty for the nearest one at or above the working folder
  std::optional<Mode> mode;
  std::vector<std::string> flags;
  bool track_memory = false;
};

// What a project is loaded against, and what loading adds to.
struct LoadContext {
  std::string working_folder;
  std::string std_manifest;
  const Target& target;
  Sources& sources;
  Diagnostics& diagnostics;
  FileLog& log;
};

struct Project {
  std::string folder;  // of the root's manifest
  BuildTable build;    // the root's, with the command line's mode
  ProgramInput input;  // without files until `read_sources`
  Store<ModuleId, std::vector<SourcePaths>> source_paths;
  bool std_has_default_flags = true;
  std::string locations_relative_to;  // a folder that is cut from the paths that the generated code holds

  const std::string& name() const { return input.modules[input.root()].name; }
};

// Reads no source, so that a build with nothing to do need not either. Gives nothing after an error.
std::optional<Project> load_project(const ProjectRequest& request, const LoadContext& context);

// False after an error.
bool read_sources(Project& project, const LoadContext& context);

}  // namespace dz::tool
