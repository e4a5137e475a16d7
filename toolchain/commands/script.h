// A single file that is run without a manifest. Its project is made up, and lives in the per-user cache.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "toolchain/commands/commands.h"

namespace dz::tool {

// A file that ends in `.dz`, or starts with `#!`.
bool is_script(llvm::StringRef path);

enum class NeedsMain : bool { no, yes };

// Runs `command` with the script's project as the path of the options.
llvm::Expected<int> with_project_of_script(Options options, const host::Environment& environment, NeedsMain needs_main,
                                           llvm::function_ref<Command> command);

}  // namespace dz::tool
