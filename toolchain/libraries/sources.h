// What the recipes add to a build.
#pragma once

#include "toolchain/build/compiler.h"
#include "toolchain/build/tools.h"

namespace dz::tool {

// For a project whose libraries have been prepared.
llvm::Expected<LibraryWork> plan_libraries(const Project& project, const Tools& tools, const Workshop& workshop);

}  // namespace dz::tool
