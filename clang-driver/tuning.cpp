#include "clang-driver/tuning.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace dz::driver {
namespace {

llvm::Error add_profile(const std::string& path, llvm::InstrProfWriter& writer) {
  auto reader = llvm::InstrProfReader::create(path, *llvm::vfs::getRealFileSystem());
  if (!reader) return reader.takeError();
  if (llvm::Error error = writer.mergeProfileKind((*reader)->getProfileKind())) return error;
  // A count that overflows, or a function whose counters differ between two programs, only makes the profile rougher.
  for (llvm::NamedInstrProfRecord& record : **reader) writer.addRecord(std::move(record), llvm::consumeError);
  return (*reader)->getError();
}

}  // namespace

std::vector<std::string> processor_names(bool is_x86) {
  llvm::SmallVector<llvm::StringRef> names;
  if (is_x86) {
    llvm::X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  } else {
    llvm::AArch64::fillValidCPUArchList(names);
  }
  return {names.begin(), names.end()};
}

std::string describe_host_processor() {
  std::vector<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    if (feature.second) features.push_back(feature.first().str());
  }
  llvm::sort(features);
  return llvm::sys::getHostCPUName().str() + " " + llvm::join(features, " ");
}

llvm::Expected<std::string> merge_profiles(llvm::ArrayRef<std::string> paths) {
  llvm::InstrProfWriter writer;
  for (const std::string& path : paths) {
    if (llvm::Error error = add_profile(path, writer))
      return llvm::createStringError("cannot read the profile `" + path + "`: " + llvm::toString(std::move(error)));
  }
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (llvm::Error error = writer.write(stream)) return error;
  return bytes;
}

}  // namespace dz::driver
