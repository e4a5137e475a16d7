// A handle of a base or a trait drops its value as the type that it was built as, on whichever thread holds it last.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/declare/program.h"

namespace dz::check {

// DZ0531 for each conversion that lets a handle go to another thread, which it could not before. These are errors only
// in a concurrent program.
Diagnostics find_hidden_drops(const declare::Program& program, const hir::Body& body);

}  // namespace dz::check
