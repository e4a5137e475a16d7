// Safe code cannot cast, so a reference that is somewhere in a place can only be at a part of its own type.
#pragma once

#include "frontend/ties/memory.h"

namespace dz::ties {

enum class Depth : uint8_t { inline_only, through_anchors };

// Adds the origins at or beneath `start` that a `&wanted` could have. False, adding nothing, if there are none or many.
bool narrow(Memory& memory, Origin start, TypeId wanted, Depth depth, Origins& out);

// The same for each address in a value of `type`.
bool narrow_value(Memory& memory, Origin start, TypeId type, Origins& out);

}  // namespace dz::ties
