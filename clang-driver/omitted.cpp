// Stand-ins for the parts of LLVM that Debian's libraries refer to and that `dz` does not carry.
#include <llvm/Plugins/PassPlugin.h>

// NOLINTBEGIN(readability-identifier-naming): LLVM's names

#define DZ_OMITTED_BACKEND(name)                        \
  extern "C" void LLVMInitialize##name##TargetInfo() {} \
  extern "C" void LLVMInitialize##name##Target() {}     \
  extern "C" void LLVMInitialize##name##TargetMC() {}   \
  extern "C" void LLVMInitialize##name##AsmPrinter() {} \
  extern "C" void LLVMInitialize##name##AsmParser() {}
#include "omitted_backends.def"

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}

// NOLINTEND(readability-identifier-naming)
