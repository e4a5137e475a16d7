// Makes the stack trace of a panic readable.
#pragma once

#include "clang-driver/symboliser.h"

namespace dz::tool {

// `errors` is what `program` printed. In its trace, the addresses give way to the frames that are in Dazzle sources.
// The text is left as it is if there are none.
std::string with_source_lines(llvm::StringRef errors, llvm::StringRef program, driver::Symboliser& symboliser);

}  // namespace dz::tool
