// From the arguments of `dz` to its exit status.
#pragma once

#include <string>
#include <vector>

#include "toolchain/host/environment.h"

namespace dz::tool {

// The first argument is the name that `dz` was started under, which may be that of one of its tools.
int run_command_line(std::vector<std::string> arguments, const host::Environment& environment);

}  // namespace dz::tool
