// The checks that follow control through one body. They read no other body.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/check/hir.h"
#include "frontend/declare/program.h"
#include "frontend/flow/graph.h"

namespace dz::flow {

// Only for a body without type errors. Gives its graph, if that had to be built.
std::optional<Graph> check(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics);

}  // namespace dz::flow
