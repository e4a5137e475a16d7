// The headers of each recipe that a dependency names, read by Clang or found in the per-user cache.
#pragma once

#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

// Gives each of those recipes' modules its description, or reports why it has none.
void import_headers(Project& project, const Workshop& workshop, Diagnostics& diagnostics);

}  // namespace dz::tool
