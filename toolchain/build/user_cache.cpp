#include "toolchain/build/user_cache.h"

#include <llvm/Support/FileSystem.h>

#include <algorithm>

#include "toolchain/host/files.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

void evict(const std::string& entries_folder, uint64_t limit_bytes) {
  std::vector<std::pair<int64_t, std::string>> entries;
  for (const std::string& name : names_in(entries_folder)) {
    std::string path = join_path(entries_folder, name);
    if (const auto identity = host::identify(path)) entries.emplace_back(identity->modified_ns, std::move(path));
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [last_used, folder] : entries) {
    for (const std::string& name : names_in(folder)) {
      if (const auto identity = host::identify(join_path(folder, name))) total += identity->size;
    }
    if (total > limit_bytes) remove_path(folder);
  }
}

}  // namespace

std::optional<std::string> open_cache_entry(llvm::StringRef cache_folder, const Digest& contents,
                                            uint64_t limit_bytes) {
  llvm::SmallString<128> cache(cache_folder);
  if (cache.empty() || fs::make_absolute(cache)) return std::nullopt;
  const std::string entries_folder = join_path(cache, "objects");
  std::string folder = join_path(entries_folder, contents);
  if (!fs::is_directory(folder)) evict(entries_folder, limit_bytes);
  if (llvm::errorToBool(claim_folder(folder)) || !fs::can_write(folder)) return std::nullopt;
  host::touch(folder);
  return folder;
}

}  // namespace dz::tool
