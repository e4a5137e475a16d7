// The include path and the macros under which a library's sources, its imported headers and generated code are read.
#pragma once

#include "toolchain/build/workshop.h"
#include "toolchain/project/library.h"

namespace dz::tool {

struct HeaderSearch {
  std::vector<std::string> folders;
  std::vector<std::string> defines;
  bool uses_host = false;  // whose folders come after all others

  // `folder_option` is `-I` or `-isystem`. A compiler that has no sysroot of ours finds the host's headers by itself.
  std::vector<std::string> arguments(llvm::StringRef folder_option, bool has_our_sysroot, const Target& target) const;
};

HeaderSearch search_for_sources(const Libraries& libraries, RecipeId recipe);
HeaderSearch search_for_import(const Libraries& libraries, RecipeId recipe);
HeaderSearch search_for_generated_code(const Libraries& libraries, ModuleId module);

}  // namespace dz::tool
