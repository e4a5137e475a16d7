// `dz cache` and `dz cache clear`.
#include <llvm/Support/FormatVariadic.h>

#include "toolchain/build/user_cache.h"
#include "toolchain/commands/commands.h"
#include "toolchain/project/git_sources.h"
#include "toolchain/support/files.h"
#include "toolchain/support/target_folder.h"

namespace dz::tool {

llvm::Expected<int> command_cache(const Options& options, const host::Environment& environment) {
  const std::string folder = environment.cache_folder();
  if (folder.empty())
    return llvm::createStringError("there is no cache, since DZ_CACHE_DIR, XDG_CACHE_HOME and HOME are not set");
  const UserCache cache(folder);
  if (!options.word.empty()) {
    for (const llvm::StringRef name : {checkouts_name, fetches_name, unpacked_targets_name}) {
      remove_path(join_path(folder, name));
    }
    cache.trim(0);
    if (cache.usage().entries != 0)
      return llvm::createStringError("some of the entries in `" + folder + "` cannot be removed");
  }
  constexpr double mebibyte = 1U << 20U;
  const UserCache::Usage usage = cache.usage();
  llvm::outs() << llvm::formatv("folder   {0}\nentries  {1}\nsize     {2:F1} MiB of {3:F0} MiB\n", folder,
                                usage.entries, static_cast<double>(usage.bytes) / mebibyte,
                                static_cast<double>(cache.limit_bytes()) / mebibyte);
  return 0;
}

}  // namespace dz::tool
