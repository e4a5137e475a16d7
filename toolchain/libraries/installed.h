// How to use what a CMake project has installed.
#pragma once

#include "toolchain/project/library.h"

namespace dz::tool {

// Adds the install's folders, macros and libraries to the recipe: those that its pkg-config files give, or with no such
// file its `include` and every library in its `lib`. Nothing outside `prefix` is read.
void add_installed(const std::string& prefix, const Target& target, Library& library);

}  // namespace dz::tool
