// The per-user cache, which any project may use. An entry is a file or a folder, named for its contents. Each is
// published whole by a rename, and its readers check it, so builds share the cache without a lock.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>

#include "toolchain/support/digest.h"

namespace dz::tool {

// Safe to use from several threads at once. A cache that cannot be written is simply empty.
class UserCache {
 public:
  static constexpr uint64_t default_limit_bytes = uint64_t{1} << 30U;
  static constexpr llvm::StringLiteral spare_name = "cache";

  // `folder` may be empty, for a user who has no cache.
  explicit UserCache(llvm::StringRef folder, uint64_t limit_bytes = default_limit_bytes);

  // These mark the entry as just used. Adding one may remove the least recently used entries that are over the limit.
  std::optional<std::string> read(const Digest& key) const;
  void write(const Digest& key, llvm::StringRef bytes) const;
  // The entry's folder, made if need be. Nothing if the cache cannot be written.
  std::optional<std::string> open_folder(const Digest& key) const;
  // The same, but then the entry is made in `spare_name` inside `parent`.
  llvm::Expected<std::string> open_folder_or_spare(const Digest& key, llvm::StringRef parent) const;

  struct Usage {
    size_t entries = 0;
    uint64_t bytes = 0;
  };
  Usage usage() const;
  uint64_t limit_bytes() const { return limit_bytes_; }
  // Removes the least recently used entries until the rest take no more than this.
  void trim(uint64_t most_bytes) const;

 private:
  std::string entries_;  // their folder
  uint64_t limit_bytes_;
};

}  // namespace dz::tool
