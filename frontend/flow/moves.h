// Uses of what has been moved: DZ0401 and DZ0404.
#pragma once

#include "frontend/declare/program.h"
#include "frontend/flow/graph.h"

namespace dz::flow {

void check_moves(const declare::Program& program, const hir::Body& body, const Graph& graph, Diagnostics& diagnostics);

}  // namespace dz::flow
