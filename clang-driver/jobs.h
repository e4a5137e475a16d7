// What compiling and linking share. Not for use outside this folder.
#pragma once

#include "clang-driver/driver.h"

namespace dz::driver {

// The arguments of the one job (`clang -cc1` or the linker) that a command line stands for, less the program's name.
llvm::Expected<std::vector<std::string>> expand_to_job(const CommandLine& command);

// The result points into `arguments`.
std::vector<const char*> to_argv(llvm::ArrayRef<std::string> arguments);

// The job `clang -cc1as`, less those two words. Gives the exit status.
int assemble(llvm::ArrayRef<const char*> arguments);

// Prints a tool's error, and gives its exit status.
int refuse(llvm::StringRef tool, const llvm::Twine& message);

// Registers the code generators and turns crash recovery on. Only the first call does anything.
void initialize_llvm();

}  // namespace dz::driver
