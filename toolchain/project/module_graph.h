// The manifests that a root manifest leads to.
#pragma once

#include "toolchain/project/project.h"

namespace dz::tool {

struct Module {
  std::string folder;
  Manifest manifest;
  std::vector<DependencyInput> dependencies;  // one for each of the manifest's; `module` is none after an error

  const DependencyInput* find_dependency(llvm::StringRef key) const;
};

// `std` first, then each module after its dependencies, and so the root last.
using ModuleGraph = Store<ModuleId, Module>;

// Goes on after an error, to report the others too. Gives nothing if `std` or the root cannot be read at all.
std::optional<ModuleGraph> load_module_graph(llvm::StringRef root_path, const LoadContext& context);

}  // namespace dz::tool
