// `dz lsp`.
#include "toolchain/commands/commands.h"
#include "toolchain/lsp/server.h"

namespace dz::tool {

llvm::Expected<int> command_lsp(const Options& /*options*/, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  return lsp::serve(environment, std::move(*install));
}

}  // namespace dz::tool
