// The results of tests in the XML of JUnit, which CI services read.
#pragma once

#include "toolchain/testing/harness.h"

namespace dz::tool {

// A suite for each module. The trials of a module must be together.
std::string render_junit(llvm::ArrayRef<Trial> trials);

}  // namespace dz::tool
