#include "toolchain/support/install.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/host/environment.h"
#include "toolchain/support/placeholders.h"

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

std::vector<std::string> Install::in_sysroot(const Target& target, llvm::ArrayRef<std::string> templates) const {
  return filled_in(
      templates,
      {{"{sysroot}", target_folder(target) + "/sysroot"}, {"{runtime}", runtime_folder()}, {"{linker}", linker()}});
}

llvm::Error Install::require(const Target& target) const {
  if (target.base.empty() || llvm::sys::fs::exists(sysroot_id(target))) return llvm::Error::success();
  return llvm::createStringError("this install lacks the target `" + target.base + "`: there is no `" +
                                 sysroot_id(target) + "`");
}

std::vector<std::string> Install::clang_flags(const Target& target) const {
  std::vector<std::string> flags = in_sysroot(target, target.flags);
  flags.push_back("-resource-dir=" + clang_folder());
  return flags;
}

std::vector<std::string> Install::host_link_flags(const Target& target) const {
  std::vector<std::string> flags = in_sysroot(target, target.library_folders);
  llvm::append_range(flags, target.host_library_folders);
  for (std::string& folder : flags) folder.insert(0, "-L");
  return flags;
}

}  // namespace dz::tool
