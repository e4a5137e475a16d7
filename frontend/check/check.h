// Checks one body from declarations alone, so any number may be checked at once.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/check/notes.h"
#include "frontend/declare/program.h"

namespace dz::check {

// The function has a body.
hir::Body check_function(const declare::Program& program, declare::FunctionId id, Diagnostics& diagnostics,
                         Notes* notes = nullptr);
hir::Body check_initializer(const declare::Program& program, declare::InitializerId id, Diagnostics& diagnostics,
                            Notes* notes = nullptr);

// The text of `dz hir`.
std::string dump(const declare::Program& program, const hir::Body& body);

}  // namespace dz::check
