// What each operation kills.
#pragma once

#include <mutex>

#include "frontend/ties/analysis.h"

namespace dz::ties {

// A `drop` has no clause. What that of a view struct kills in the memory that it views is worked out from its body.
class DropClauses {
 public:
  // `depth` counts the `drop`s that are waiting for this one.
  const declare::Clauses& of(const Analysis& asker, declare::FunctionId drop, uint32_t depth) const;

 private:
  mutable std::mutex mutex_;
  mutable llvm::DenseMap<std::pair<declare::FunctionId, uint32_t>, std::unique_ptr<declare::Clauses>> known_;
};

// Fills `op_kills` and `is_trusted`.
void find_kills(Analysis& a, const DropClauses& drops, uint32_t depth = 0);

// The type of what a `drop` operation ends, or void.
TypeId dropped_type(const Analysis& a, const Op& op);

}  // namespace dz::ties
