// How a message quotes an expression.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/declare/program.h"

namespace dz::check {

// Its source text. A template's code has none of its own, so a place there is spelt from its parts, with `…` for the
// rest.
std::string spelling_of(const declare::Program& program, const hir::Body& body, hir::ExprId expr);

}  // namespace dz::check
