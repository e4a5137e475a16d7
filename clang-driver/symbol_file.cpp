#include "clang-driver/symbol_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ELF/ELFObjcopy.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ELFObjectFile.h>

namespace dz::driver {
namespace {

namespace object = llvm::object;

llvm::Error copy(object::ELFObjectFileBase& program, bool llvm::objcopy::CommonConfig::* option, std::string& out) {
  llvm::objcopy::ConfigManager config;
  config.Common.*option = true;
  llvm::raw_string_ostream stream(out);
  return llvm::objcopy::elf::executeObjcopyOnBinary(config.Common, config.ELF, program, stream);
}

}  // namespace

llvm::Expected<SplitProgram> split_symbols(llvm::StringRef program_bytes) {
  llvm::Expected<std::unique_ptr<object::ObjectFile>> file =
      object::ObjectFile::createELFObjectFile({program_bytes, "the program"});
  if (!file) return file.takeError();
  auto& program = llvm::cast<object::ELFObjectFileBase>(**file);
  SplitProgram split;
  if (llvm::Error error = copy(program, &llvm::objcopy::CommonConfig::OnlyKeepDebug, split.symbols)) return error;
  if (llvm::Error error = copy(program, &llvm::objcopy::CommonConfig::StripAll, split.stripped)) return error;
  return split;
}

llvm::Expected<SymbolFile> inspect_symbols(llvm::StringRef path) {
  llvm::Expected<object::OwningBinary<object::ObjectFile>> file = object::ObjectFile::createObjectFile(path);
  if (!file) return file.takeError();
  const object::ObjectFile* binary = file->getBinary();
  return SymbolFile{llvm::toHex(object::getBuildID(binary), /*LowerCase=*/true), binary->hasDebugInfo()};
}

}  // namespace dz::driver
