// Decides which build flags are on.
#pragma once

#include "toolchain/project/module_graph.h"

namespace dz::tool {

// Turns on, in each manifest, the flags that its dependents or the command line ask for.
void settle_flags(ModuleGraph& graph, const ProjectRequest& request, Diagnostics& diagnostics);

std::vector<FlagInput> built_in_flags(Mode mode, const Target& target);

}  // namespace dz::tool
