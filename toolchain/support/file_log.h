// The files that a build read or made, each as it was at that moment. The no-op stamp is written from this.
#pragma once

#include <llvm/Support/ErrorOr.h>

#include <map>
#include <mutex>
#include <optional>

#include "toolchain/host/files.h"
#include "toolchain/support/digest.h"

namespace dz::tool {

// Safe to use from several threads at once.
class FileLog {
 public:
  struct Entry {
    std::string identity;  // empty if the file could not be found
    Digest content;        // empty if the identity is proof enough
  };

  // The `content` of a path at which there was nothing, and there had to be nothing.
  static constexpr llvm::StringLiteral absent = "absent";

  llvm::ErrorOr<std::string> read(const std::string& path, uint64_t max_bytes = UINT64_MAX);
  // Reads each file once, however often it is asked. Nothing if the file cannot be read.
  std::optional<Digest> digest(const std::string& path);
  // For a file that was just written, or found, to hold `bytes`.
  void add(const std::string& path, llvm::StringRef bytes);
  // For a file that was read elsewhere.
  void add(const std::string& path, const host::FileContent& file);
  // For a folder, or a file whose identity is sure to change with its content. Returns the identity.
  std::string watch(const std::string& path);

  // For a look-up that failed. A path that is absent is logged as that, and one that is not is not logged.
  bool is_absent(const std::string& path);
  // Makes the log out of date from the start, for a path that has changed during the build.
  void spoil(const std::string& path) { record(path, {}); }
  // Takes in the entries of a log that no thread is adding to.
  void add_all(const FileLog& other);

  // Not while other threads add to it.
  const std::map<std::string, Entry>& entries() const { return entries_; }

 private:
  void record(const std::string& path, Entry entry);

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::optional<Digest>> digests_;
};

}  // namespace dz::tool
