// What `--sanitize` adds to a build.
#pragma once

#include <llvm/Support/Error.h>

#include "frontend/emit/output.h"
#include "toolchain/support/install.h"

namespace dz::tool {

struct Sanitizers {
  bool address = false;
  bool undefined = false;
  bool thread = false;

  // From their names, as the command line has them.
  static llvm::Expected<Sanitizers> named(llvm::ArrayRef<std::string> names);

  bool any() const { return address || undefined || thread; }
  // For compiling and for linking, with Clang or GCC.
  std::vector<std::string> flags() const;
};

// One more file of the runtime: it makes any finding end the program, with a report that `dz` symbolises.
emit::File sanitizer_settings(const Install& install);

}  // namespace dz::tool
