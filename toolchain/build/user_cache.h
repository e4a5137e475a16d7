// The per-user cache: folders that are named for their contents, and that any project may use.
#pragma once

#include <optional>

#include "toolchain/support/digest.h"

namespace dz::tool {

inline constexpr uint64_t user_cache_limit_bytes = uint64_t{1} << 30U;

// The entry's folder, made if need be and marked as just used. Nothing if the cache cannot be written.
// Making one removes the least recently used entries that are over the limit.
std::optional<std::string> open_cache_entry(llvm::StringRef cache_folder, const Digest& contents,
                                            uint64_t limit_bytes = user_cache_limit_bytes);

}  // namespace dz::tool
