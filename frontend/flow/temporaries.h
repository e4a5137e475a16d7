// Views that would outlive the temporary they are taken from: DZ0407.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/declare/program.h"

namespace dz::flow {

void check_kept_temporaries(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics);

}  // namespace dz::flow
