// What a result was made from, beyond what its key covers: the files that were read, and those that were not there.
#pragma once

#include "toolchain/build/user_cache.h"
#include "toolchain/support/file_log.h"

namespace dz::tool {

// A list is text: a path and a digest for each input, both ended by a zero byte. Safe to use from several threads.
class Inputs {
 public:
  // Paths inside `base`, if there is one, are listed relative to it. The list then serves a copy of that folder too.
  explicit Inputs(FileLog& log, std::string base = "") : log_(log), base_(std::move(base)) {}

  std::string portable(llvm::StringRef path) const;
  std::string list(llvm::ArrayRef<std::string> read, llvm::ArrayRef<std::string> missing) const;
  bool are_current(llvm::StringRef list) const;

  struct Result {
    std::string list;
    std::string bytes;
  };
  // Nothing unless the entry is whole and its inputs are current.
  std::optional<Result> fetch(const UserCache& cache, const Digest& key) const;
  static void keep(const UserCache& cache, const Digest& key, llvm::StringRef list, llvm::StringRef bytes);

 private:
  FileLog& log_;
  std::string base_;
};

}  // namespace dz::tool
