// `Nullable::ptr` and `Nullable::guard`, called by name. `or` and `if let` hold the guard while the target is in use,
// and write only through a writable handle. A plain call does neither, whatever its signature says.
#pragma once

#include "frontend/ties/analysis.h"

namespace dz::ties {

TypeId guard_of(const Program& program, TypeId handle);

// The target of a handle whose guard is, or may be, an `Rc`. Otherwise none.
TypeId counted_target(const Analysis& a, TypeId handle);

// Whether the call is of `ptr`, and its result is therefore untied.
bool gives_unguarded_target(const Analysis& a, const Op& call);

// DZ0528 for making a guard that owns nothing. DZ0517 for using `ptr`, `guard` or `Formatter::string` as a value.
void check_handles(const Analysis& a, Diagnostics& diagnostics);

}  // namespace dz::ties
