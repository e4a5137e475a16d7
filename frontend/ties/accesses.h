// Which memory an operation reads and writes.
#pragma once

#include "frontend/ties/analysis.h"

namespace dz::ties {

struct Access {
  Origin origin{};
  Span span{};
  bool is_write = false;
  bool is_captured = false;         // by a closure
  bool is_unknown_closure = false;  // one that was passed in, which may write all that it captures
  bool is_handle = false;           // it stands for the values of the `Rc`s that something holds
};

using Accesses = llvm::SmallVector<Access, 4>;

// Whether both may touch the same bytes, and one writes.
bool collide(const Places& places, const Access& first, const Access& second);

class AccessFinder {
 public:
  explicit AccessFinder(Analysis& a);

  // What code that is given the value may do.
  Accesses of_value(ValueId value);
  Accesses of_op(const Op& op);
  // Also what is moved into it, and the `Rc`s that it is given.
  Accesses of_concurrent_call(OpId id);
  void add_handles(TypeId type, Span span, Accesses& out, bool is_write = false);

  bool may_write_shared() const { return opens_counted_handle_; }
  bool only_finds(const Op& call) const;

 private:
  const Origins& writes_of_closure(ExprId closure);

  Analysis& a_;
  bool opens_counted_handle_;
  llvm::DenseMap<ExprId, std::unique_ptr<Origins>> closure_writes_;
};

}  // namespace dz::ties
