// The programs outside `dz` that a build has been told to use.
#pragma once

#include "toolchain/project/project.h"

namespace dz::tool {

struct Tools {
  std::string external_compiler;      // a path; empty for the bundled compiler
  std::vector<std::string> launcher;  // a program's path and its arguments, put before each command that compiles

  bool is_bundled() const { return external_compiler.empty(); }
};

// `cxx` is what the command line names, if anything.
llvm::Expected<Tools> choose_tools(llvm::StringRef cxx, const Project& project, const Target& target,
                                   const host::Environment& environment);

}  // namespace dz::tool
