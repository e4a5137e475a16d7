// Stand-ins for the parts of LLVM that Debian's libraries refer to and that `dz` does not carry.
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/WindowsManifest/WindowsManifestMerger.h>

#include "clang-driver/passes.h"

// NOLINTBEGIN(readability-identifier-naming): LLVM's names

#define DZ_OMITTED_BACKEND(name)                        \
  extern "C" void LLVMInitialize##name##TargetInfo() {} \
  extern "C" void LLVMInitialize##name##Target() {}     \
  extern "C" void LLVMInitialize##name##TargetMC() {}   \
  extern "C" void LLVMInitialize##name##AsmPrinter() {} \
  extern "C" void LLVMInitialize##name##AsmParser() {}
#include "omitted_backends.def"

// Clang and lld both let this extension add passes. It is the only way into the optimiser that runs during a link.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Dazzle", "", dz::driver::add_passes};
}

// Merging manifests would need libxml2. lld asks before it tries.
namespace llvm::windows_manifest {
class WindowsManifestMerger::WindowsManifestMergerImpl {};
bool isAvailable() { return false; }
WindowsManifestMerger::WindowsManifestMerger() = default;
WindowsManifestMerger::~WindowsManifestMerger() = default;
// NOLINTBEGIN(readability-convert-member-functions-to-static)
Error WindowsManifestMerger::merge(MemoryBufferRef /*manifest*/) { return createStringError("no libxml2"); }
std::unique_ptr<MemoryBuffer> WindowsManifestMerger::getMergedManifest() { return nullptr; }
// NOLINTEND(readability-convert-member-functions-to-static)
}  // namespace llvm::windows_manifest

// NOLINTEND(readability-identifier-naming)
