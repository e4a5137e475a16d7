// Where the parts of the install are. It is found from the real path of `dz`, so it may be moved or linked to.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "toolchain/support/target.h"

namespace dz::tool {

inline constexpr llvm::StringLiteral dz_version = DZ_VERSION;
inline constexpr llvm::StringLiteral symboliser_name = "llvm-symbolizer";
inline constexpr llvm::StringLiteral linker_name = "ld.lld";
inline constexpr llvm::StringLiteral std_in_install = "lib/dazzle/std/";

struct Install {
  std::string executable;
  std::string root;  // holds bin, lib and share

  static llvm::Expected<Install> locate();

  std::string library_folder() const { return root + "/lib/dazzle"; }
  std::string std_manifest() const { return root + "/" + std_in_install.str() + "dazzle.toml"; }
  std::string runtime_folder() const { return library_folder() + "/runtime"; }
  std::string clang_folder() const { return library_folder() + "/clang"; }
  // A link to `dz`. The sanitizers run a symboliser only if it has this name.
  std::string symboliser() const { return library_folder() + "/" + symboliser_name.str(); }
  std::string error_index() const { return root + "/share/dazzle/docs/errors.md"; }
  std::string target_folder(const Target& target) const {
    return target.folder.empty() ? library_folder() + "/targets/" + target.base : target.folder;
  }
  // A file that names what is in the target's sysroot.
  std::string sysroot_id(const Target& target) const { return target_folder(target) + "/sysroot.id"; }
  std::string cmake_toolchain() const { return root + "/lib/cmake/Dazzle/toolchain.cmake"; }
  // More links to `dz`, for what takes the path of one program.
  std::string cpp_compiler() const { return root + "/bin/dz-c++"; }
  std::string linker() const { return library_folder() + "/" + linker_name.str(); }

  // Fills in the placeholders of a target's arguments.
  std::vector<std::string> in_sysroot(const Target& target, llvm::ArrayRef<std::string> templates) const;
  // Fails if the install was made without the target.
  llvm::Error require(const Target& target) const;
  // What the bundled Clang is always given.
  std::vector<std::string> clang_flags(const Target& target) const;
  // These put the system's libraries after the sysroot's.
  std::vector<std::string> host_link_flags(const Target& target) const;
};

}  // namespace dz::tool
