// Parallel loops, `join!` and `spawn!`: what may cross to another thread, and what a pass may do.
// Whether two calls or passes could touch one place is decided later, from the typed tree.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

// The body of a parallel loop. While it lives, the locals that were declared before it are read-only.
class Pass {
 public:
  explicit Pass(Context& c);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass();

  // Records what the body names from outside, and requires it to be `Share`.
  void finish(hir::LoopId loop);

 private:
  Context& c_;
  uint32_t first_expr_;
  uint32_t outer_pass_local_;
  Frame outer_frame_;
};

// `item` is what the iterator gives.
void require_crossing_items(const Context& c, TypeId item, bool are_written, Span span);

// Reports DZ0430 if `expr` is reached from a local outside a parallel loop. `action` completes "cannot ... `x`".
bool report_outside_pass(const Context& c, ExprId expr, llvm::StringRef action);

// DZ0431
void report_jump_out_of_pass(const Context& c, Span span, llvm::StringRef keyword);

// A handle of a trait hides what its value holds, so one that may go to `spawn!` must hide no `Rc`. Reports DZ0531.
bool check_hidden_value(const Context& c, ExprId handle, TypeId to);

// `join!` and `spawn!`
ExprId check_thread_call(Context& c, NodeId node);

}  // namespace dz::check
