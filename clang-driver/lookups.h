// A file that appears where Clang found none can change its result, so a failed look-up is an input too.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace dz::driver {

// The real file system, for one thread. It notes each file or folder that was asked for and is not there.
class LookupLog : public llvm::vfs::ProxyFileSystem {
 public:
  LookupLog() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  // Sorted.
  std::vector<std::string> missing() const { return {missing_.begin(), missing_.end()}; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::openFileForRead(path));
  }

 private:
  template <class Found>
  llvm::ErrorOr<Found> noted(const llvm::Twine& path, llvm::ErrorOr<Found> found) {
    const std::error_code error = found.getError();
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
      missing_.insert(path.str());
    }
    return found;
  }

  std::set<std::string> missing_;
};

}  // namespace dz::driver
