// Clang, lld and an archiver as programs of their own. Unlike the rest of this folder, these use the standard streams,
// and each must be all that its process does. They give the exit status.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace dz::driver {

// `clang` or `clang++`. When it has several jobs it runs `program` for each, with a first argument for `run_clang_job`.
int run_clang(const std::string& program, bool is_for_cpp, llvm::ArrayRef<std::string> arguments);

bool is_clang_job(llvm::StringRef first_argument);
int run_clang_job(llvm::ArrayRef<std::string> arguments);

int run_linker(llvm::ArrayRef<std::string> arguments);

// The operations d, p, q, r, s, t and x of POSIX's `ar`.
int run_archiver(llvm::ArrayRef<std::string> arguments);

}  // namespace dz::driver
