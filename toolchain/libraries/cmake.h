// Recipes that are CMake projects.
#pragma once

#include "toolchain/build/tools.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

// Brings the install of each under `build/cmake` up to date, and adds what it offers to its recipe.
llvm::Error build_cmake_recipes(Project& project, const Tools& tools, const Workshop& workshop);

}  // namespace dz::tool
