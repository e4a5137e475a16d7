// The typed bodies of a program. One that this build had no need to check is checked when it is first asked for.
#pragma once

#include <atomic>

#include "frontend/base/diagnostics.h"
#include "frontend/check/hir.h"
#include "frontend/declare/program.h"

namespace dz::check {

// Safe to use from several threads.
class Bodies {
 public:
  explicit Bodies(const declare::Program& program);
  Bodies(const Bodies&) = delete;
  Bodies& operator=(const Bodies&) = delete;
  ~Bodies();

  const hir::Body& check(declare::FunctionId function, Diagnostics& diagnostics) const;
  const hir::Body& check(declare::InitializerId initializer, Diagnostics& diagnostics) const;

  // For a body that is known to have no errors.
  template <class Id>
  const hir::Body& operator[](Id id) const {
    if (const hir::Body* body = slot(id).load(std::memory_order_acquire)) return *body;
    Diagnostics repeated;
    return check(id, repeated);
  }

 private:
  using Slot = std::atomic<const hir::Body*>;

  Slot& slot(declare::FunctionId id) const { return slots_[index_of(id)]; }
  Slot& slot(declare::InitializerId id) const { return slots_[program_.functions.size() + index_of(id)]; }

  const declare::Program& program_;
  mutable std::vector<Slot> slots_;
};

}  // namespace dz::check
