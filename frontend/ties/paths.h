// Follows the paths of ties and clauses through the places of a body.
#pragma once

#include "frontend/ties/memory.h"

namespace dz::ties {

// A value that a path starts at.
struct Argument {
  TypeId type = TypeId::error;
  Origins origins{};
  const Origins* version = nullptr;  // if it is the address of a variable: what that holds now
};

struct Target {
  enum class End : uint8_t {
    place,  // all that is there
    value,  // what a by-value view holds; the origin is one of that value's
    block,
    bytes,
  };

  Origin origin{};
  TypeId type;  // of a block: that of its elements
  End end = End::place;
  bool is_tied = false;  // the last step was a tie
};

using Targets = llvm::SmallVector<Target, 4>;

// What the `@[T]` of a path mean at one call.
struct Keys {
  TypeList type_args{};
  TypeId of_map = TypeId::none;  // the type that a method of `TypeMap` is called for
};

Targets follow_path(Memory& memory, const declare::TiePath& path, llvm::ArrayRef<Argument> arguments,
                    const Keys& keys = {});
Targets follow_steps(Memory& memory, PlaceId start, llvm::ArrayRef<declare::TieStep> steps);

// The places of each tie of the struct at `place`, its bases' too.
void for_each_tie(Memory& memory, PlaceId place, llvm::function_ref<void(const declare::Tie&, const Targets&)> visit);

// Whether a struct at `floor` or below has a tie on this block and none that reaches its elements.
bool tie_absorbs_elements(Memory& memory, PlaceId block, uint32_t floor);

// Whether the place is the block of a `Box`.
bool is_box_block(const Memory& memory, PlaceId place);

}  // namespace dz::ties
