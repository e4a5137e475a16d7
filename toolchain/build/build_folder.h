// The layout of a project's `build/`.
#pragma once

#include "frontend/emit/output.h"
#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

class BuildFolder {
 public:
  explicit BuildFolder(const Project& project) : root_(project.folder + "/build") {}

  const std::string& root() const { return root_; }
  std::string cpp() const { return root_ + "/cpp"; }
  std::string objects() const { return root_ + "/obj/dz"; }
  std::string bin() const { return root_ + "/bin"; }

  // Makes the folders that compiling needs, in place of any file that has their names.
  llvm::Error prepare_for_compiling() const;

 private:
  std::string root_;
};

// The program or library that a build leaves.
std::string product_path(const Project& project, const Target& target);

// The files of `dz_runtime`, `dz_native` and `dz_prelude`, which every program has.
llvm::Expected<std::vector<emit::File>> read_runtime(const Workshop& workshop);

Digest digest_of_files(llvm::ArrayRef<emit::File> files);

}  // namespace dz::tool
