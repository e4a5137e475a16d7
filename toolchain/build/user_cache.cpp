#include "toolchain/build/user_cache.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "toolchain/host/files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

struct Entry {
  int64_t last_used = 0;
  uint64_t bytes = 0;
  std::string path;
};

// The most recently used first.
std::vector<Entry> list(const std::string& folder) {
  std::vector<Entry> entries;
  if (folder.empty()) return entries;
  for (const std::string& name : names_in(folder)) {
    std::string path = join_path(folder, name);
    const llvm::ErrorOr<host::FileIdentity> identity = host::identify(path);
    if (!identity) continue;
    const std::vector<std::string> inner = names_in(path);
    uint64_t bytes = inner.empty() ? identity->size : 0;
    for (const std::string& file : inner) {
      if (const auto found = host::identify(join_path(path, file))) bytes += found->size;
    }
    entries.push_back({identity->modified_ns, bytes, std::move(path)});
  }
  std::ranges::sort(entries, std::greater(), &Entry::last_used);
  return entries;
}

}  // namespace

UserCache::UserCache(llvm::StringRef folder, uint64_t limit_bytes) : limit_bytes_(limit_bytes) {
  llvm::SmallString<128> absolute(folder);
  if (!folder.empty() && !fs::make_absolute(absolute)) entries_ = join_path(absolute, "objects");
}

std::optional<std::string> UserCache::read(const Digest& key) const {
  if (entries_.empty()) return std::nullopt;
  const std::string path = join_path(entries_, key);
  llvm::ErrorOr<host::FileContent> file = host::read_file(path);
  if (!file) return std::nullopt;
  host::touch(path);
  return std::move(file->bytes);
}

void UserCache::write(const Digest& key, llvm::StringRef bytes) const {
  if (entries_.empty() || llvm::errorToBool(make_folders(entries_))) return;
  llvm::consumeError(write_file(join_path(entries_, key), bytes));
  // Listing the cache at every write would cost an edit more than its compile. Keys are random, so this lists it once,
  // on average, for each thirty-second of the limit that is added, and needs no shared count.
  constexpr uint64_t sweeps_per_limit = 32;
  if (llvm::xxh3_64bits(key) % ((limit_bytes_ / sweeps_per_limit) + 1) < bytes.size()) trim(limit_bytes_);
}

std::optional<std::string> UserCache::open_folder(const Digest& key) const {
  if (entries_.empty()) return std::nullopt;
  std::string folder = join_path(entries_, key);
  if (!fs::is_directory(folder)) trim(limit_bytes_);
  if (llvm::errorToBool(claim_folder(folder)) || !fs::can_write(folder)) return std::nullopt;
  host::touch(folder);
  return folder;
}

llvm::Expected<std::string> UserCache::open_folder_or_spare(const Digest& key, llvm::StringRef parent) const {
  if (auto entry = open_folder(key)) return std::move(*entry);
  const std::string spare = join_path(parent, spare_name);
  if (llvm::Error error = claim_folder(spare)) return error;
  if (auto entry = UserCache(spare).open_folder(key)) return std::move(*entry);
  return file_error("write in", spare, std::make_error_code(std::errc::permission_denied));
}

UserCache::Usage UserCache::usage() const {
  Usage usage;
  for (const Entry& entry : list(entries_)) {
    ++usage.entries;
    usage.bytes += entry.bytes;
  }
  return usage;
}

void UserCache::trim(uint64_t most_bytes) const {
  uint64_t total = 0;
  for (const Entry& entry : list(entries_)) {
    total += entry.bytes;
    if (total > most_bytes || most_bytes == 0) remove_path(entry.path);
  }
}

}  // namespace dz::tool
