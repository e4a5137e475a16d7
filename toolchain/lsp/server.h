// `dz lsp`: the language server, on the standard streams.
#pragma once

#include "toolchain/host/environment.h"
#include "toolchain/support/install.h"

namespace dz::lsp {

// Gives the exit status: 0 if the editor asked for a shutdown first.
int serve(const host::Environment& environment, tool::Install install);

}  // namespace dz::lsp
