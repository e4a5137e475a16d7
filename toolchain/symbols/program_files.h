// What a build adds to a program so that its crashes can be read.
#pragma once

#include <llvm/Support/Error.h>

#include "toolchain/support/install.h"

namespace dz::tool {

inline constexpr llvm::StringLiteral symbols_suffix = ".debug";

// The C++ by which a debug build knows where `dz` is, to have its own stack trace described.
std::string symboliser_source(const Install& install);

// Moves the symbols of the ELF program at `linked` to `symbols_path`.
llvm::Error move_symbols(const std::string& linked, const std::string& symbols_path);

}  // namespace dz::tool
