// Builds for one kind of processor, and builds that a profile guides. Both only add to a target's flags.
#pragma once

#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

// `name` is one of Clang's, or `native`.
llvm::Error raise_baseline(Target& target, const std::string& name);

// The program will add its counts to those in `build/profile`, which are discarded if they are of other sources.
llvm::Error generate_profile(Target& target, const Project& project, const Workshop& workshop);

// Gives a warning if the sources have changed since the counts were made, and otherwise nothing.
llvm::Expected<std::string> use_profile(Target& target, const Project& project, const Workshop& workshop);

// Of the `build` folder `root`.
void remove_profile(const std::string& root);

}  // namespace dz::tool
