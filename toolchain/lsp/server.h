// `dz lsp`: the language server.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include <cstdio>

#include "toolchain/host/environment.h"
#include "toolchain/support/install.h"

namespace dz::lsp {

// On the standard streams, for a process that then ends. Gives the exit status: 0 if the editor asked for a shutdown
// first.
int serve(const host::Environment& environment, tool::Install install);
// On any streams, and leaving nothing behind.
int serve(const host::Environment& environment, tool::Install install, std::FILE* input, llvm::raw_fd_ostream& output);

}  // namespace dz::lsp
