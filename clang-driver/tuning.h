// What LLVM knows of processors and of profiles.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace dz::driver {

// The names that Clang takes for 64-bit x86, or else for AArch64.
std::vector<std::string> processor_names(bool is_x86);

// This machine's processor and its features.
std::string describe_host_processor();

// Adds up the counts that instrumented programs wrote, into the bytes of a file for `-fprofile-use`.
llvm::Expected<std::string> merge_profiles(llvm::ArrayRef<std::string> paths);

}  // namespace dz::driver
