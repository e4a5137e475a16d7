// The entry points that libFuzzer drives and the tests replay. Each takes any bytes, and aborts if it finds a fault.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

#include "frontend/base/diagnostics.h"

namespace dz::fuzz {

// What an input must be like to get far.
enum class Input : uint8_t { bytes, tokens, program };

struct Target {
  llvm::StringRef name;
  Input input;
  void (*run)(llvm::StringRef bytes);
};

llvm::ArrayRef<Target> targets();

void fuzz_syntax(llvm::StringRef bytes);
void fuzz_macros(llvm::StringRef bytes);
void fuzz_format(llvm::StringRef bytes);
void fuzz_checker(llvm::StringRef bytes);
void fuzz_records(llvm::StringRef bytes);
void fuzz_manifest(llvm::StringRef bytes);
void fuzz_archive(llvm::StringRef bytes);
void fuzz_lsp(llvm::StringRef bytes);

void require(bool holds, const llvm::Twine& promise);
// Shows where the two part.
void require_same(llvm::StringRef actual, llvm::StringRef expected, const llvm::Twine& promise);
// None is an internal error, each span lies in one file, and all can be shown and their fixes applied.
void require_presentable(const Diagnostics& diagnostics, const Sources& sources);

}  // namespace dz::fuzz
