// What the commands that build have in common.
#pragma once

#include "toolchain/build/build_folder.h"
#include "toolchain/commands/session.h"
#include "toolchain/host/process.h"

namespace dz::tool {

// Runs `action` on a project whose manifests are in order, while no other process builds it.
llvm::Expected<int> with_locked_project(const Options& options, const host::Environment& environment,
                                        llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action);

// The same for one that is open already. It reports the errors of the manifests and of `action`.
llvm::Expected<int> with_lock(Session& session, const Options& options,
                              llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action);

// Brings the product up to date, under that lock. False if the program has errors.
llvm::Expected<bool> update_product(Session& session, const Options& options);

struct Launch {
  std::vector<std::string> command;
  host::Environment environment;
};
// The same for a program, and gives how to start it. Nothing if it has errors.
llvm::Expected<std::optional<Launch>> build_to_run(Session& session, const Options& options);

// The exit status of `dz run`.
llvm::Expected<int> status_of(const host::Ending& ending);

}  // namespace dz::tool
