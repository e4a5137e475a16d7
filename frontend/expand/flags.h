// The conditions of `#if`.
#pragma once

#include "frontend/expand/surroundings.h"

namespace dz::expand {

// A module can name the built-in flags, its own, and those of its direct dependencies. Every operand is evaluated.
// An unknown flag is reported and counts as off; a dependency's is noted in the tree.
bool evaluate_condition(syntax::Tree& tree, syntax::NodeId condition, const Surroundings& around,
                        Diagnostics& diagnostics);

}  // namespace dz::expand
