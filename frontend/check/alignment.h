// The fields of `#[packed]` structs, which may lie at any address: they are read and assigned, but never referred to.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

// Reports DZ0598, and gives false, if `expr` is a place that may be misaligned.
bool require_aligned(const Context& c, ExprId expr);

// For an operand that is only read through a reference: a copy of it if it may be misaligned, and else itself.
ExprId aligned(Context& c, ExprId expr);

}  // namespace dz::check
