// What tells one build of `dz` from another.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace dz::host {

// The linker's hash of the running program, which stays the same when that is copied or stripped. Empty if it has none.
llvm::StringRef own_build_id();

}  // namespace dz::host
