// `build/compile_commands.json`, by which clangd and other tools read the generated C++ and the libraries' sources.
#pragma once

#include "toolchain/build/build_folder.h"
#include "toolchain/build/compiler.h"

namespace dz::tool {

// Call it once `build/cpp` is written. A file of that name that `dz` did not make is left alone.
llvm::Error write_compile_database(const BuildFolder& folder, const Compiler& compiler, const LibraryWork& libraries,
                                   FileLog& log);

}  // namespace dz::tool
