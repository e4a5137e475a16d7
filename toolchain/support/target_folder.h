// A built-in target is a folder of the install, or an archive there. An archive is unpacked when it is first used, and
// into the user's cache, since nothing is ever written in the install.
#pragma once

#include "toolchain/host/environment.h"
#include "toolchain/support/install.h"

namespace dz::tool {

// The folder of the user's cache that holds them.
inline constexpr llvm::StringLiteral unpacked_targets_name = "targets";

// The folder of a built-in target, unpacked first if need be. A target that the install lacks gives the path where it
// would be, and no error. `spare_cache`, if given, serves a user who has no cache that can be written.
llvm::Expected<std::string> open_target_folder(const Install& install, llvm::StringRef name,
                                               const host::Environment& environment, llvm::StringRef spare_cache = {});

// Whether the install has it, packed or not. These unpack nothing.
bool has_target(const Install& install, llvm::StringRef name);
bool is_packed_target(const Install& install, llvm::StringRef name);

// Where a packed target is in the user's cache. Nothing if it has not been unpacked.
std::optional<std::string> find_unpacked_target(const Install& install, llvm::StringRef name,
                                                const host::Environment& environment);

}  // namespace dz::tool
