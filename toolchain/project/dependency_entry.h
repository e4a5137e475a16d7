// One line of a manifest's `[dependencies]`.
#pragma once

#include "toolchain/project/manifest.h"
#include "toolchain/project/toml.h"

namespace dz::tool {

Dependency read_dependency(const TomlValue& entry, Diagnostics& diagnostics);

// These serve a recipe too. The first reports `key` if the entry has it without `source`.
void require_companion(const TomlValue& entry, llvm::StringRef key, llvm::StringRef source, Diagnostics& diagnostics);
// The `version` or the `rev` of an entry that has `git`. Nothing after an error.
std::optional<Pin> read_pin(const TomlValue& entry, Span url, Diagnostics& diagnostics);

}  // namespace dz::tool
