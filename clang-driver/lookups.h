// Clang's result can depend on a file that it never reads, or never finds, so every look-up is an input.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace dz::driver {

// The real file system, for one thread. It notes what was asked for.
class LookupLog : public llvm::vfs::ProxyFileSystem {
 public:
  LookupLog() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  // The files that were there, with those that only `__has_include` asked about. Sorted.
  std::vector<std::string> found() const { return {found_.begin(), found_.end()}; }
  // The files and folders that were not. Sorted.
  std::vector<std::string> missing() const { return {missing_.begin(), missing_.end()}; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<llvm::vfs::Status> status = ProxyFileSystem::status(path);
    note(path, status);
    return status;
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> file = ProxyFileSystem::openFileForRead(path);
    note(path, file ? (*file)->status() : file.getError());
    return file;
  }

 private:
  void note(const llvm::Twine& path, const llvm::ErrorOr<llvm::vfs::Status>& status) {
    const std::error_code error = status.getError();
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
      missing_.insert(path.str());
    } else if (status && status->isRegularFile()) {
      found_.insert(path.str());
    }
  }

  std::set<std::string> found_;
  std::set<std::string> missing_;
};

}  // namespace dz::driver
