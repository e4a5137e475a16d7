// What the commands that build have in common.
#pragma once

#include "toolchain/build/build_folder.h"
#include "toolchain/commands/session.h"

namespace dz::tool {

// Runs `action` on a project whose manifests are in order, while no other process builds it.
llvm::Expected<int> with_locked_project(const Options& options, const host::Environment& environment,
                                        llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action);

// Brings the product up to date, under that lock. False if the program has errors.
llvm::Expected<bool> update_product(Session& session, const Options& options);

}  // namespace dz::tool
