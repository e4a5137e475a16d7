// The readable C++ in `build/cpp`.
#pragma once

#include "frontend/emit/output.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

// Whether a file of that folder is ours to remove. What another build system keeps there, such as its objects, is not.
bool is_generated(llvm::StringRef name);

// Makes `folder` hold the program's files, the runtime's and no other C++, and gives the number that had to be written.
// `versions_path`, unless it is empty, is a file in which to note what each one held. A file that is still that
// version, and whole, is then not even generated. The note must serve one context of records only.
llvm::Expected<size_t> write_cpp_folder(const std::string& folder, const emit::Output& output,
                                        llvm::ArrayRef<emit::File> runtime, const std::string& versions_path,
                                        const Workshop& workshop);

}  // namespace dz::tool
