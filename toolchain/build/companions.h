// The files that go beside a product on some targets: a `.pdb`, an import library, a web page.
#pragma once

#include "toolchain/build/build_folder.h"

namespace dz::tool {

// Where to link the product, before it takes its place. But for ELF a linker writes the file's name into it, and may
// make others beside it, so there it has its real name in a folder of its own.
llvm::Expected<std::string> prepare_link_output(const Project& project, const Target& target);

// Puts them in `build/bin`, and removes those of an earlier build that this one has not made.
llvm::Error publish_companions(const Project& project, const std::string& linked, const Workshop& workshop);

}  // namespace dz::tool
