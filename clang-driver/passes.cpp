#include "clang-driver/passes.h"

#include <llvm/Passes/PassBuilder.h>

namespace dz::driver {

void add_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel level) {
    if (level != llvm::OptimizationLevel::O0) passes.addPass(ShareConstantArguments());
  });
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel level, llvm::ThinOrFullLTOPhase phase) {
        if (level == llvm::OptimizationLevel::O0) {
          passes.addPass(llvm::createModuleToFunctionPassAdaptor(PromoteTemporaries()));
        } else if (phase == llvm::ThinOrFullLTOPhase::ThinLTOPostLink) {
          passes.addPass(llvm::createModuleToFunctionPassAdaptor(CopyByWords()));
        }
      });
  builder.registerVectorizerStartEPCallback([](llvm::FunctionPassManager& passes, llvm::OptimizationLevel level) {
    if (level != llvm::OptimizationLevel::O0) passes.addPass(HoistLoopChecks());
  });
}

}  // namespace dz::driver
