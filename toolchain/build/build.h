// From generated C++ to the program or library in `build/bin`.
#pragma once

#include "toolchain/build/compiler.h"
#include "toolchain/build/record_store.h"
#include "toolchain/build/tools.h"

namespace dz::tool {

// What a build that can be reloaded has besides.
struct HotParts {
  driver::Rewrite rewrite;
  std::vector<CompileStep> steps;
  std::vector<std::string> link_arguments;  // before all objects
};

struct BuildRequest {
  Tools tools;
  bool line_directives = true;
  Sanitizers sanitizers;
  LibraryWork libraries{};
  std::optional<HotParts> hot{};
};

CompilerSettings settings_for(const Project& project, const BuildRequest& request,
                              const host::Environment& environment);

// The caller holds the folder's lock. The product is replaced only by a whole new one.
// Gives what the compiler and the linker had to say, which is usually nothing.
llvm::Expected<std::string> build(const Project& project, const emit::Output& output, const RecordStore& records,
                                  const BuildRequest& request, const Workshop& workshop);

}  // namespace dz::tool
