// The facts about files, and the lock, that LLVM's Support library does not offer.
#pragma once

#include <llvm/Support/ErrorOr.h>

#include <cstdint>
#include <string>

namespace dz::host {

// Differs after any change to a file, unless the change comes within a tick of the file system's clock.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;

  // Whether a change made now could leave the identity as it is.
  bool is_recent() const;
  std::string text() const;
};

llvm::ErrorOr<FileIdentity> identify(const std::string& path);

struct FileContent {
  FileIdentity identity;  // from just before the bytes were read
  std::string bytes;
};

// Refuses a file that is not a regular one, or that is larger than `max_bytes`.
llvm::ErrorOr<FileContent> read_file(const std::string& path, uint64_t max_bytes = UINT64_MAX);

// Waits until no other process holds the folder. The lock dies with its process, and no child inherits it.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { release(); }

  void release();

 private:
  int descriptor_;
};

// Swaps two paths in one step. False if either is missing, or the file system cannot.
bool exchange(const std::string& first, const std::string& second);

// Gives `to` the permissions of `from` and, as far as this user may, its owner and group.
std::error_code copy_access(const std::string& from, const std::string& to);

// Sets the time of a file or folder to now.
void touch(const std::string& path);

// Sets a file's time back by a tick, so that any write from now on changes its identity. False if it cannot.
bool backdate(const std::string& path);

}  // namespace dz::host
