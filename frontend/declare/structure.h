// What a type is made of by value, summed up once for each type. Valid only once `Tables::types_complete`.
#pragma once

#include "frontend/declare/program.h"

namespace dz::declare {

// How deeply values may lie inside values.
inline constexpr uint32_t max_value_depth = 4096;

struct Structure {
  uint64_t least_bytes : 40 = 0;  // without padding, and saturating: the frontend lays nothing out
  uint64_t depth : 16 = 0;
  uint64_t is_known : 1 = true;  // keeps the cached word from being zero
  uint64_t is_plain : 1 = true;
  uint64_t has_drop : 1 = false;
  uint64_t is_abstract : 1 = false;   // it is, or holds, an abstract struct
  uint64_t is_endless : 1 = false;    // it holds itself, or too deep or too many types; nothing else here is valid
  uint64_t has_own_drop : 1 = false;  // one that is not `std`'s
  uint64_t has_virtual : 1 = false;
  uint64_t is_byte_aligned : 1 = false;
};

Structure structure_of(const Program& program, TypeId type);

// The types that lie directly inside a value: its base and fields, its payloads, or its elements' types.
TypeList parts_of(const Program& program, TypeId type);

}  // namespace dz::declare
