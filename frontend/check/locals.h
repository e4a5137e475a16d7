// Which local each name means at the point being checked.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/check/hir.h"

namespace dz::check {

// A stack of bindings with a hash index, so declaring, finding and forgetting a name each take constant time.
class Locals {
 public:
  // What declares a local, which decides how it could be made writable.
  enum class Origin : uint8_t { parameter, let, binder };

  struct Binding {
    hir::LocalId local;
    Origin origin;
    declare::ScopeId scope;  // of the items that were visible where it was declared
    uint32_t hidden;         // the earlier binding of the same name, or `no_index`
  };

  // The names bound during its lifetime are forgotten at its end.
  class Scope {
   public:
    explicit Scope(Locals& locals);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Locals& locals_;
    uint32_t outer_start_;
  };

  // Returns the local that the innermost scope already had under this name, or none.
  hir::LocalId bind(NameId name, hir::LocalId local, Origin origin, declare::ScopeId scope);
  // Null if there is none. Valid until the next change.
  const Binding* find(NameId name) const;
  llvm::ArrayRef<NameId> names() const { return names_; }

 private:
  llvm::SmallVector<Binding, 32> bindings_;
  llvm::SmallVector<NameId, 32> names_;  // of `bindings_`
  llvm::SmallDenseMap<NameId, uint32_t, 32> innermost_;
  uint32_t scope_start_ = 0;
};

}  // namespace dz::check
