#include "toolchain/support/install.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/host/environment.h"

namespace dz::tool {

llvm::Expected<Install> Install::locate() {
  using llvm::sys::path::parent_path;
  Install install;
  install.executable = host::own_executable();
  if (install.executable.empty()) return llvm::createStringError("cannot find the path of `dz` itself");
  install.root = parent_path(parent_path(install.executable)).rtrim('/');
  if (!llvm::sys::fs::exists(install.std_manifest())) {
    return llvm::createStringError("the install is incomplete: `" + install.std_manifest() +
                                   "` is missing; move or link to `dz`'s whole folder, not the program alone");
  }
  return install;
}

}  // namespace dz::tool
