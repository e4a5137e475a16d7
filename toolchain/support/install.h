// Where the parts of the install are. It is found from the real path of `dz`, so it may be moved or linked to.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "toolchain/support/target.h"

namespace dz::tool {

inline constexpr llvm::StringLiteral dz_version = DZ_VERSION;
inline constexpr llvm::StringLiteral symboliser_name = "llvm-symbolizer";

struct Install {
  std::string executable;
  std::string root;  // holds bin, lib and share

  static llvm::Expected<Install> locate();

  std::string library_folder() const { return root + "/lib/dazzle"; }
  std::string std_manifest() const { return library_folder() + "/std/dazzle.toml"; }
  std::string runtime_folder() const { return library_folder() + "/runtime"; }
  std::string clang_folder() const { return library_folder() + "/clang"; }
  // A link to `dz`. The sanitizers run a symboliser only if it has this name.
  std::string symboliser() const { return library_folder() + "/" + symboliser_name.str(); }
  std::string error_index() const { return root + "/share/dazzle/docs/errors.md"; }
  std::string target_folder(const Target& target) const { return library_folder() + "/targets/" + target.name; }
};

}  // namespace dz::tool
