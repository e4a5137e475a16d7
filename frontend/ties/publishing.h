// A clause may name only what is as visible as its function. A `tie` gives private memory a public name.
#pragma once

#include "frontend/ties/naming.h"

namespace dz::ties {

// Declares a tie for each of `paths` that goes through a field that `audience` may not name. Where there are several
// such fields it is the innermost that gets one, so the fix may have to be followed by another.
std::optional<Fix> publish_with_ties(Memory& memory, const Interface& interface, llvm::ArrayRef<declare::TiePath> paths,
                                     Audience audience);

}  // namespace dz::ties
