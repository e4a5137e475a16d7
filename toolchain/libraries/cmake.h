// Recipes that are CMake projects.
#pragma once

#include "toolchain/build/tools.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

// Brings the install of each under `build/cmake` up to date, and adds what it offers to its recipe.
llvm::Error build_cmake_recipes(Project& project, const Tools& tools, const Workshop& workshop);

// The same with the installs as they are. One that is missing is DZ0701.
void use_cmake_installs(Project& project, const Workshop& workshop, Diagnostics& diagnostics);

}  // namespace dz::tool
