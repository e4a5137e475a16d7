// What a target may or may not offer. A function of `std` names the one that it needs with `#[needs(...)]`.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <bitset>

namespace dz {

enum class Capability : uint8_t { heap, stdio, files, clock, threads, process, libm };

// Both by Capability.
inline constexpr std::array<llvm::StringRef, 7> capability_names = {"heap",    "stdio",   "files", "clock",
                                                                    "threads", "process", "libm"};
using Capabilities = std::bitset<capability_names.size()>;

constexpr Capabilities only(Capability capability) { return 1U << static_cast<unsigned>(capability); }

// Empty if there is none of that name.
inline Capabilities capability_named(llvm::StringRef name) {
  Capabilities found;
  for (size_t i = 0; i < found.size(); ++i) found[i] = capability_names[i] == name;
  return found;
}

}  // namespace dz
