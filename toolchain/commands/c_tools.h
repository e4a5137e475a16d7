// `dz cc`, `dz c++`, `dz ar` and `dz ranlib`, whose arguments are not ours to read.
#pragma once

#include <optional>

#include "toolchain/host/environment.h"

namespace dz::tool {

// Runs the tool that the first argument names, or the link by which `dz` was started, and gives its exit status.
// Nothing if they name none. `arguments` starts with the name of `dz`.
std::optional<int> run_as_c_tool(llvm::ArrayRef<std::string> arguments, const host::Environment& environment);

}  // namespace dz::tool
