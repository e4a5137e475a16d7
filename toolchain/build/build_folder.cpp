#include "toolchain/build/build_folder.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {

llvm::Error BuildFolder::prepare_for_compiling() const {
  for (const std::string& folder : {root_ + "/obj", objects(), bin()}) {
    if (llvm::Error error = claim_folder(folder)) return error;
  }
  return llvm::Error::success();
}

std::string product_path(const Project& project, const Target& target) {
  llvm::SmallVector<llvm::StringRef> segments;
  llvm::StringRef(project.name()).split(segments, "::");
  const std::string name = llvm::join(segments, "_");
  const std::string bin = BuildFolder(project).bin();
  if (project.build.output == OutputKind::executable) return join_path(bin, name + target.executable_suffix);
  const bool is_static = project.build.output == OutputKind::static_library;
  return join_path(
      bin, target.library_prefix + name + (is_static ? target.static_library_suffix : target.shared_library_suffix));
}

llvm::Expected<std::vector<emit::File>> read_runtime(const Workshop& workshop) {
  std::vector<emit::File> files;
  for (const char* name : {"dz_runtime.h", "dz_runtime.cpp", "dz_native.h", "dz_native.cpp", "dz_prelude.h"}) {
    const std::string path = join_path(workshop.install.runtime_folder(), name);
    llvm::ErrorOr<std::string> text = workshop.log.read(path);
    if (!text) return file_error("read", path, text.getError());
    files.push_back({.name = name, .text = std::move(*text), .is_std = true});
  }
  return files;
}

Digest digest_of_files(llvm::ArrayRef<emit::File> files) {
  Hasher hasher;
  for (const emit::File& file : files) hasher.add(file.name).add(file.text);
  return hasher.finish();
}

}  // namespace dz::tool
