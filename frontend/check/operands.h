// What the binary operators and ranges share.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

struct Operands {
  ExprId left;
  ExprId right;
};

// Checks both sides, with references looked through. One that waits for a type takes the other's, or else `wanted`.
Operands check_operands(Context& c, NodeId left, NodeId right, TypeId wanted);

// The one type that built-in operands have, `const` and `mut` aside, or none. One that never completes fits any.
TypeId operand_type(const Context& c, ExprId left, ExprId right);

// Reports DZ0514, or DZ0531 when a bound `trait` on the left operand's type would supply the operator.
void report_operands(const Context& c, BinaryOp op, Span op_span, Operands operands, TraitId trait);

}  // namespace dz::check
