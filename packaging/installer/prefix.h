// An install in a prefix, which other software may share: one tree, `libexec/dazzle`, and links into it. A new tree is
// unpacked beside the old one, and the two change places in one step.
#pragma once

#include "packaging/installer/links.h"
#include "packaging/installer/payload.h"
#include "toolchain/support/unpack.h"

namespace dz::installer {

inline constexpr const char* tree_in_prefix = "libexec/dazzle";
// The installer without its payload.
inline constexpr const char* uninstaller_in_tree = "bin/dz-uninstall";

bool has_install(const Path& prefix);

// After an error the prefix is as it was. `prefix` is absolute.
llvm::Error install(const Path& prefix, const Payload& payload, tool::UnpackProgress progress);
llvm::Error uninstall(const Path& prefix);

}  // namespace dz::installer
