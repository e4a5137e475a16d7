#include "toolchain/support/file_log.h"

namespace dz::tool {

llvm::ErrorOr<std::string> FileLog::read(const std::string& path, uint64_t max_bytes) {
  llvm::ErrorOr<host::FileContent> file = host::read_file(path, max_bytes);
  if (!file) {
    record(path, {});
    return file.getError();
  }
  add(path, *file);
  return std::move(file->bytes);
}

void FileLog::add(const std::string& path, const host::FileContent& file) {
  record(path, {file.identity.text(), file.identity.is_recent() ? digest_of(file.bytes) : ""});
}

std::optional<Digest> FileLog::digest(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = digests_.find(path); known != digests_.end()) return known->second;
  }
  const llvm::ErrorOr<std::string> bytes = read(path);
  const std::optional<Digest> found = bytes ? std::optional(digest_of(*bytes)) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  return digests_.try_emplace(path, found).first->second;
}

void FileLog::add(const std::string& path, llvm::StringRef bytes) {
  const llvm::ErrorOr<host::FileIdentity> identity = host::identify(path);
  record(path, identity ? Entry{identity->text(), identity->is_recent() ? digest_of(bytes) : ""} : Entry{});
}

std::string FileLog::watch(const std::string& path) {
  const llvm::ErrorOr<host::FileIdentity> identity = host::identify(path);
  std::string text = identity ? identity->text() : "";
  record(path, {text, ""});
  return text;
}

bool FileLog::is_absent(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = entries_.find(path); known != entries_.end()) {
      if (known->second.content == absent) return true;
      if (!known->second.identity.empty()) return false;
    }
  }
  if (host::identify(path)) return false;
  record(path, {"", absent.str()});
  return true;
}

void FileLog::add_all(const FileLog& other) {
  for (const auto& [path, entry] : other.entries()) record(path, entry);
}

// The first sight of a file is the one kept: if it changes during the build, the next build must notice.
void FileLog::record(const std::string& path, Entry entry) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(path, std::move(entry));
}

}  // namespace dz::tool
