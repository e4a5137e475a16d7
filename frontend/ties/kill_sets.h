// What paths and assignments kill, and whether one set of kills covers another.
#pragma once

#include "frontend/ties/contracts.h"

namespace dz::ties {

// Adds a kill like `kill` at an address. One of something that cannot die counts only as a write.
void add_kill_through(const Memory& memory, const Origin& origin, Kill::Extent extent, bool can_die, Kill kill,
                      Kills& out);

// Adds what a path that ends at the target kills.
void add_kills_at(Memory& memory, const Target& target, Kill pattern, Kills& out);

// What a call may kill: the paths of the clause, and what goes with them.
Kills kills_of(Memory& memory, const Contract& contract, llvm::ArrayRef<Argument> arguments);

// The places of one tie are one place: adds the others for each that a kill from `first` on touches.
// The ties of `std` matter only `in_std`, since other code cannot name their places.
void close_over_ties(Memory& memory, Kills& kills, size_t first, bool in_std);

// The kill as a clause sees it: with no indices, and cut where no path can go on.
Kill as_nameable(Memory& memory, Kill kill);

// The next places down that have leaves.
llvm::SmallVector<PlaceId, 8> children_with_leaves(Memory& memory, PlaceId place);

// Whether the place is of a type that it also lies in.
bool is_recursive(const Memory& memory, PlaceId place);

// A function that calls itself on its own parts kills ever longer paths. They are all named by the first such part.
Kill without_recursion(const Memory& memory, Kill kill);

// Whether `allowed` kills every leaf that `kill` does. All are nameable.
bool covers(Memory& memory, llvm::ArrayRef<Kill> allowed, const Kill& kill);
// The same, but where leaves cannot be listed, one that is killed stands for them all.
bool justifies(Memory& memory, llvm::ArrayRef<Kill> made, const Kill& declared);

}  // namespace dz::ties
