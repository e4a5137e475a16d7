// Narrows down which impls could overlap a new one, so that checking many impls of one trait stays linear.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "frontend/declare/program.h"

namespace dz::declare {

// Files each impl under what stands at each position of its target and its trait's arguments. Two can overlap only if
// at every position they agree, or one has a parameter there or above.
class ImplIndex {
 public:
  void add(const Program& program, ImplId id);

  // Every impl that overlaps this one without being for the very same types, and perhaps others, oldest first.
  std::vector<ImplId> similar_to(const Program& program, const Impl& impl) const;

 private:
  // By hashes of a position and of what stands there. A collision only adds a candidate.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, llvm::SmallVector<ImplId, 1>> impls_;
};

}  // namespace dz::declare
