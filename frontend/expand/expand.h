// Decides each `#if` of a file and deals with its macros.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"
#include "frontend/syntax/tree.h"

namespace dz::expand {

// Afterwards no BuildIf, Macro or MacroCall can be reached from `tree.items`, nor anything in a branch not taken.
void expand(syntax::Tree& tree, const ProgramInput& program, ModuleId module, const Names& names,
            Diagnostics& diagnostics);

}  // namespace dz::expand
