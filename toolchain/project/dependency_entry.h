// One line of a manifest's `[dependencies]`.
#pragma once

#include "toolchain/project/manifest.h"
#include "toolchain/project/toml.h"

namespace dz::tool {

// `document` is the whole manifest, in which a `cpp` source's recipe is looked up.
Dependency read_dependency(const TomlValue& entry, const TomlValue& document, Diagnostics& diagnostics);

}  // namespace dz::tool
