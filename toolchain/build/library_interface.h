// What a program that is built as a library gives to the C or C++ program that links it.
#pragma once

#include "toolchain/build/build_folder.h"

namespace dz::tool {

// One more source of the library. It defines `<name>_start` and `<name>_stop`.
emit::File library_entry_points(const Project& project);

// Writes `build/include/<name>.h`. A static library also gets `<name>.link` beside it: a response file for the
// compiler that links it, with the libraries that it needs.
llvm::Error write_library_interface(const Project& project, const emit::Output& output,
                                    llvm::ArrayRef<std::string> link_arguments, FileLog& log);

}  // namespace dz::tool
