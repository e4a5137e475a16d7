// The links through which shells and CMake find an install: `bin/dz` in the prefix leads to `bin/dz` in the tree.
#pragma once

#include <llvm/Support/Error.h>

#include <filesystem>

namespace dz::installer {

using Path = std::filesystem::path;

// Those that a tree should have, relative to it and to the prefix alike.
std::vector<Path> links_for(const Path& tree);

// Fails if something else is there. The link's folder exists, and `tree` is a canonical path.
llvm::Error make_link(const Path& prefix, const Path& tree, const Path& link);

// Removes the prefix's links to what the tree no longer has.
void remove_dead_links(const Path& prefix, const Path& tree);

}  // namespace dz::installer
