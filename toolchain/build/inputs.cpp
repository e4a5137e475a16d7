#include "toolchain/build/inputs.h"

#include <llvm/Support/FileSystem.h>

#include "frontend/base/bytes.h"
#include "toolchain/support/files.h"

namespace dz::tool {

std::string Inputs::portable(llvm::StringRef path) const {
  if (base_.empty()) return path.str();
  llvm::SmallString<128> absolute(path);
  std::ignore = llvm::sys::fs::make_absolute(absolute);
  return shortened(absolute, base_);
}

std::string Inputs::list(llvm::ArrayRef<std::string> read, llvm::ArrayRef<std::string> missing) const {
  std::string text;
  for (const std::string& path : read) text += portable(path) + '\0' + log_.digest(path).value_or("") + '\0';
  for (const std::string& path : missing) {
    if (!log_.is_absent(path)) log_.spoil(path);  // it has come since
    text += portable(path) + '\0' + FileLog::absent.str() + '\0';
  }
  return text;
}

bool Inputs::are_current(llvm::StringRef list) const {
  while (!list.empty()) {
    const auto [listed, rest] = list.split('\0');
    const auto [digest, next] = rest.split('\0');
    const std::string path = join_path(base_, listed);
    // A file that is gone is no input of this build, so it is not read through the log.
    if (log_.is_absent(path) != (digest == FileLog::absent)) return false;
    if (digest != FileLog::absent && log_.digest(path) != digest.str()) return false;
    list = next;
  }
  return true;
}

// An entry is one file: the digest of the rest, its key, its list and its bytes.
std::optional<Inputs::Result> Inputs::fetch(const UserCache& cache, const Digest& key) const {
  const std::optional<std::string> entry = cache.read(key);
  if (!entry) return std::nullopt;
  const llvm::StringRef contents = llvm::StringRef(*entry).substr(key.size());
  if (!entry->starts_with(digest_of(contents)) || !contents.starts_with(key)) return std::nullopt;
  ByteReader in(contents.drop_front(key.size()));
  const llvm::StringRef list = in.get_text();
  if (!are_current(list)) return std::nullopt;
  return Result{list.str(), in.rest().str()};
}

void Inputs::keep(const UserCache& cache, const Digest& key, llvm::StringRef list, llvm::StringRef bytes) {
  std::string contents = key;
  ByteWriter(contents).put_text(list);
  contents += bytes;
  cache.write(key, digest_of(contents) + contents);
}

}  // namespace dz::tool
