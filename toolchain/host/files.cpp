#include "toolchain/host/files.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>

namespace dz::host {
namespace {

constexpr int64_t second_ns = 1'000'000'000;

FileIdentity identity_of(const struct stat& status) {
  const auto nanoseconds = [](timespec time) { return (time.tv_sec * second_ns) + time.tv_nsec; };
  return {status.st_dev, status.st_ino, static_cast<uint64_t>(status.st_size), nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

// A file system that keeps fractions of a second ticks with the kernel, every 10 ms at worst. FAT ticks every 2 s.
int64_t tick_ns(const FileIdentity& file) { return file.changed_ns % second_ns == 0 ? 2 * second_ns : second_ns / 50; }

}  // namespace

bool FileIdentity::is_recent() const {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return now.count() - changed_ns <= tick_ns(*this);
}

std::string FileIdentity::text() const {
  std::string text;
  llvm::raw_string_ostream(text) << device << ' ' << inode << ' ' << size << ' ' << modified_ns << ' ' << changed_ns;
  return text;
}

llvm::ErrorOr<FileIdentity> identify(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return llvm::errnoAsErrorCode();
  return identity_of(status);
}

llvm::ErrorOr<FileContent> read_file(const std::string& path, uint64_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // a named pipe must not block
  if (file < 0) return llvm::errnoAsErrorCode();
  const llvm::scope_exit close_file([&] { close(file); });
  struct stat status{};
  if (fstat(file, &status) != 0) return llvm::errnoAsErrorCode();
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? std::errc::is_a_directory : std::errc::not_supported;

  FileContent content{identity_of(status), {}};
  if (content.identity.size > max_bytes) return std::errc::file_too_large;
  content.bytes.resize(content.identity.size);
  for (size_t done = 0; done < content.bytes.size();) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, read, file, &content.bytes[done], content.bytes.size() - done);
    if (count < 0) return llvm::errnoAsErrorCode();
    if (count == 0) content.bytes.resize(done);
    done += count;
  }
  return content;
}

// On a file system that has no locks, builds go ahead without one.
FolderLock::FolderLock(const std::string& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ >= 0) llvm::sys::RetryAfterSignal(-1, flock, descriptor_, LOCK_EX);
}

void FolderLock::release() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

bool exchange(const std::string& first, const std::string& second) {
  return renameat2(AT_FDCWD, first.c_str(), AT_FDCWD, second.c_str(), RENAME_EXCHANGE) == 0;
}

std::error_code copy_access(const std::string& from, const std::string& to) {
  struct stat status{};
  if (stat(from.c_str(), &status) != 0) return llvm::errnoAsErrorCode();
  if (chown(to.c_str(), status.st_uid, status.st_gid) != 0) std::ignore = chown(to.c_str(), -1, status.st_gid);
  return chmod(to.c_str(), status.st_mode & ALLPERMS) == 0 ? std::error_code() : llvm::errnoAsErrorCode();
}

void touch(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

bool backdate(const std::string& path) {
  const llvm::ErrorOr<FileIdentity> file = identify(path);
  if (!file) return false;
  const int64_t earlier = file->modified_ns - tick_ns(*file);
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {earlier / second_ns, earlier % second_ns}}};
  return utimensat(AT_FDCWD, path.c_str(), times.data(), 0) == 0;
}

}  // namespace dz::host
