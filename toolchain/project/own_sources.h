// The files that are a user's own, and so theirs to format.
#pragma once

#include "toolchain/project/project.h"

namespace dz::tool {

// What a path of the command line stands for. Nothing is fetched, and the paths are those to show.
//   a project, or nothing   its sources, and those of the modules that it names by `path` inside its folder
//   another folder          every `.dz` file below it that is not vendored
//   anything else           itself
std::vector<std::string> own_sources(const std::string& path, const LoadContext& context);

}  // namespace dz::tool
