// How a build sets up lld, whose four linkers each spell things their own way.
#pragma once

#include "toolchain/build/compiler.h"

namespace dz::tool {

// Those that follow the target's own.
std::vector<std::string> lld_flags(const Target& target, const CompilerSettings& settings, const LinkStep& step);

// What makes the kind of product that the settings ask for, with any compiler. `output` is the file that is linked.
std::vector<std::string> product_flags(const Target& target, const CompilerSettings& settings, llvm::StringRef output);

}  // namespace dz::tool
