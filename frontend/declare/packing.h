// Which values may lie at any address, as the fields of a `#[packed]` struct do.
#pragma once

#include "frontend/declare/program.h"

namespace dz::declare {

// Whether a type's alignment is 1 on every target.
bool is_byte_aligned(const Program& program, TypeId type);

}  // namespace dz::declare
