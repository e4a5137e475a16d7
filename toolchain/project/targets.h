// The targets that a project can be built for: the built-in ones, and those that it defines. No program is run.
#pragma once

#include "toolchain/project/project.h"
#include "toolchain/support/install.h"

namespace dz::tool {

// Beside the root's manifest, for what should stay out of the repository.
inline constexpr llvm::StringLiteral targets_file_name = "dazzle.targets.toml";

// The target of `--target`, with its files unpacked. `path` is as in ProjectRequest. Nothing after an error.
std::optional<Target> choose_target(const std::string& name, llvm::StringRef path, const Install& install,
                                    const LoadContext& context);

// All of them, the built-in ones first. There need be no project. One that has errors is left out.
std::vector<Target> list_targets(llvm::StringRef path, const LoadContext& context);

}  // namespace dz::tool
