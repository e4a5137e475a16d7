// The runtime and `std`, compiled once and kept in the install, so that a first build costs what a later one does.
#pragma once

#include "toolchain/build/plan.h"

namespace dz::tool {

std::string prebuilt_archive(const Install& install, const Target& target, Mode mode);

// The frontend's records of `std`. They name the install's folder, so an install that is moved goes without.
std::string prebuilt_records(const Install& install, const Target& target, Mode mode);

// What an archive holds. A build that no archive suits compiles these itself.
std::vector<CompileStep> std_and_runtime_steps(const emit::Output& output, llvm::ArrayRef<emit::File> runtime);

// Writes one mode's archive into the install. Objects are kept in `objects_folder`, to make the next time quick.
// Gives the compiler's warnings.
llvm::Expected<std::string> prebuild(const emit::Output& output, Mode mode, const std::string& objects_folder,
                                     const Workshop& workshop);

}  // namespace dz::tool
