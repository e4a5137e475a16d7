// The passes that `dz` adds to LLVM's, for the code that it generates.
#pragma once

#include <llvm/IR/Analysis.h>
#include <llvm/IR/PassManager.h>

namespace llvm {
class PassBuilder;
}

namespace dz::driver {

void add_passes(llvm::PassBuilder& builder);

// debug_registers.cpp. At -O0 every value has a stack slot. Those that are no variable of the program's own go into
// registers, which makes the code both faster and quicker to generate.
struct PromoteTemporaries : llvm::PassInfoMixin<PromoteTemporaries> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
  // Makes the pass run on `optnone` functions.
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name
};

// constant_arguments.cpp. An argument in memory whose fields are all constants, such as a `SourceLocation`, is copied
// from constant data. Built on the stack, it would cost stores even where only a cold path reads it, and a stall in the
// copy.
struct ShareConstantArguments : llvm::PassInfoMixin<ShareConstantArguments> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

// word_copies.cpp. A small value is copied off the stack in words. It has mostly just been written field by field, and
// a vector load that spans several stores must wait until they reach the cache.
struct CopyByWords : llvm::PassInfoMixin<CopyByWords> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

// loop_checks.cpp. Gives a loop a second copy without its bounds checks, which runs if tests made before it show that
// none would fail.
struct HoistLoopChecks : llvm::PassInfoMixin<HoistLoopChecks> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace dz::driver
