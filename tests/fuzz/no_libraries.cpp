// Stands in for toolchain/libraries, so that no input can reach Clang or start a program, and neither is linked.
#include "toolchain/libraries/prepare.h"

namespace dz::tool {

bool prepare_libraries(Project& /*project*/, const LibraryOptions& /*options*/, const Workshop& /*workshop*/,
                       Diagnostics& /*diagnostics*/) {
  return true;
}

}  // namespace dz::tool
