// A linker's complaint about a symbol, told at the Dazzle line or the recipe that it concerns.
#pragma once

#include <llvm/Support/Error.h>

#include "toolchain/project/project.h"

namespace dz::tool {

// Any error but that of a link with undefined symbols is given back as it is.
llvm::Error explain_undefined_symbols(llvm::Error error, const Project& project, const Sources& sources);

}  // namespace dz::tool
