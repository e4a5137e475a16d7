// How the host starts a target's programs.
#pragma once

#include "toolchain/host/environment.h"
#include "toolchain/support/install.h"

namespace dz::tool {

struct Runner {
  std::vector<std::string> words;  // a program's path and its arguments; none for a program that runs by itself
  host::Environment environment;

  // The program's path goes in place of `{program}`, and its arguments, joined by spaces, in place of `{arguments}`.
  // Where the words lack one of those, it follows them.
  std::vector<std::string> command(const std::string& program, llvm::ArrayRef<std::string> arguments) const;
};

// That of DZ_RUNNER, or else the target's.
llvm::Expected<Runner> find_runner(const Target& target, const Install& install, const host::Environment& environment);

}  // namespace dz::tool
