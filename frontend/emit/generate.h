// Emits a checked program.
#pragma once

#include <memory>

#include "frontend/check/hir.h"
#include "frontend/declare/program.h"
#include "frontend/emit/output.h"

namespace dz::emit {

// The result must not outlive the program or its bodies.
std::unique_ptr<Output> generate(const declare::Program& program, const hir::Bodies& bodies, const Options& options,
                                 const Host& host);

}  // namespace dz::emit
