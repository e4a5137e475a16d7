// Which files define each name. It leads from some words to the files whose declarations their meaning can depend on,
// and is searched as it is stored.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/Support/Endian.h>

#include "frontend/records/reach.h"

namespace dz::records {

// Files are numbered in the order of their modules, and of each module's list.
class Directory {
 public:
  // `homes` has the file of each of a program's items.
  static std::string encode(llvm::ArrayRef<ModuleItem> items, llvm::ArrayRef<uint32_t> homes);

  explicit Directory(llvm::StringRef bytes);

  // Adds to `reached` the files that define one of `words`, then those that their `declared_words` lead to. It does not
  // go through a file that is reached already.
  void follow(NameSet words, llvm::function_ref<NameSet(uint32_t file)> declared_words, llvm::BitVector& reached) const;

 private:
  struct Entry {
    llvm::support::unaligned_uint64_t name;
    llvm::support::unaligned_uint32_t file;
  };

  llvm::ArrayRef<Entry> entries_;  // by name
};

// Those by which the manifests and the language reach a program's declarations.
NameSet words_of_manifests(const ProgramInput& input);

}  // namespace dz::records
