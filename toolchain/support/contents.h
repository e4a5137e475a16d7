// The list of its own files that a packaged install has, and each packed target. A line is a file's CRC-32 in
// hexadecimal, its size and its path. A link is listed as the file that it leads to, with `-` for the CRC.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace dz::tool {

inline constexpr llvm::StringLiteral target_contents = "contents";
inline constexpr llvm::StringLiteral install_contents = "lib/dazzle/contents";

enum class Compare : uint8_t { sizes, bytes };

// A line for each file below `folder` that is not as the list says, such as "`bin/dz` is missing". The list's own path
// is relative to the folder.
std::vector<std::string> find_damage(const std::string& folder, llvm::StringRef list, Compare compare);

}  // namespace dz::tool
