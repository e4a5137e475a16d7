// The Makefile rule in which `-MD` lists what a compiler read.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace dz::tool {

// The prerequisites of the first rule, whose target must hold no colon.
std::vector<std::string> parse_depfile(llvm::StringRef text);

}  // namespace dz::tool
