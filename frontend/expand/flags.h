// The conditions of `#if`.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"
#include "frontend/syntax/tree.h"

namespace dz::expand {

// The flags that one module can name: the built-in ones, its own, and those of its direct dependencies.
struct FlagScope {
  const ProgramInput& program;
  const ModuleInput& module;
  const Names& names;
};

// Evaluates every operand. An unknown flag is reported and counts as off; a dependency's is noted in the tree.
bool evaluate_condition(syntax::Tree& tree, syntax::NodeId condition, const FlagScope& scope, Diagnostics& diagnostics);

}  // namespace dz::expand
