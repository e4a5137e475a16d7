// How a new version of the program differs from the one that is running.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "frontend/emit/graph.h"
#include "frontend/reload/running.h"

namespace dz::reload {

// Each key with the changed type or static that is the reason for it.
using Causes = llvm::DenseMap<PieceKey, PieceKey>;

// What compiled code and live values can no longer count on.
struct Breaks {
  KeySet signatures;  // functions and statics that must be used in another way
  KeySet clauses;     // those functions of which nothing but the clauses changed
  Causes reshaped;    // types whose layout differs, or that contain one
  Causes affected;    // those, and all that may lead to one: types, statics, tables. Their values move
  KeySet reordered;   // maps and heaps whose elements now hash or compare in another way. They are affected
  KeySet outdated;    // functions that have a constant which would now be built in another way
  KeySet renewed;     // statics and tables that get new storage, and types that get a new vtable

  bool any() const { return !signatures.empty() || !affected.empty() || !renewed.empty() || !outdated.empty(); }
};

struct Changes {
  std::vector<emit::PieceId> differing;  // from their running versions, if only in their notes
  llvm::SetVector<emit::PieceId> compiled;
  std::vector<emit::PieceId> new_statics;  // their accessors
  KeySet rewritten;                        // whose C++ differs in more than its places
  KeySet left;
  KeySet returned;
  Breaks breaks;
};

// Adds `seeds`, and all that has a link of this kind to one that is there.
void spread(const Links& links, Link::Kind kind, Causes& seeds);

// If `graph` has only some pieces, those that it wrote are compared. `accepted` is the latest whole version.
Changes find_changes(const Running& running, const emit::Graph& accepted, const emit::Graph& graph, bool is_whole);

}  // namespace dz::reload
