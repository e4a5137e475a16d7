// The manifests that a root manifest leads to.
#pragma once

#include "toolchain/project/git_sources.h"
#include "toolchain/project/glob.h"

namespace dz::tool {

struct Module {
  std::string folder;
  Manifest manifest;
  std::vector<DependencyInput> dependencies;  // one for each of the manifest's; `module` is none after an error

  const DependencyInput* find_dependency(llvm::StringRef key) const;
};

// `std` first, then each module after its dependencies, and so the root last.
using ModuleGraph = Store<ModuleId, Module>;

// The manifest that a path names: the path itself, or the one in that folder.
std::string manifest_at(const std::string& path);

// The canonical path of the manifest that the command line means by `path`, which may be empty. Nothing after an error.
std::optional<std::string> find_root_manifest(llvm::StringRef path, const LoadContext& context);
// The nearest manifest at or above a folder, or nothing.
std::string manifest_above(llvm::StringRef folder);

// One module, without its dependencies. `path` is canonical. Gives nothing if it cannot be read at all.
std::optional<Module> read_module(const std::string& path, Span named_at, const LoadContext& context);

// Nothing if the pattern is malformed, which is reported.
std::optional<std::vector<GlobMatch>> expand_pattern(const std::string& folder, const Written& pattern,
                                                     const LoadContext& context);
// The files that a module's patterns match, sorted.
std::vector<SourcePaths> find_sources(const Module& module, const LoadContext& context);

// Fetches those that come from git, and finds their sources.
Libraries find_libraries(const ModuleGraph& graph, GitSources& git, const LoadContext& context);

// Goes on after an error, to report the others too. Gives nothing if `std` or the root cannot be read at all.
std::optional<ModuleGraph> load_module_graph(const std::string& root_manifest, GitSources& git,
                                             const LoadContext& context);

// Adds a manifest, or a file like one, to the sources.
std::optional<FileId> read_toml_source(const std::string& path, Span named_at, const LoadContext& context);

}  // namespace dz::tool
