// Whether a program keeps to what its target offers.
#pragma once

#include "frontend/check/bodies.h"

namespace dz::lower {

// Reports each function of the program that can be reached and that calls, through `std`, for a capability that the
// target lacks (DZ0805). It needs every body, so it cannot work from records.
void check_capabilities(const declare::Program& program, const check::Bodies& bodies, const Host& host,
                        Diagnostics& diagnostics);

}  // namespace dz::lower
