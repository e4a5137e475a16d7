// What an error can add when a header is its cause. Each does nothing otherwise.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

void explain_left_out_overload(const Context& c, Diagnostic& error, const declare::Function& function);
void explain_imported_operands(const Context& c, Diagnostic& error, BinaryOp op, TypeId left, TypeId right);
void explain_imported_mismatch(const Context& c, Diagnostic& error, TypeId from, TypeId to);
// Whether it did: `place` names a global or a macro that points to a function.
bool explain_pointed_function(const Context& c, Diagnostic& error, ExprId place);

}  // namespace dz::check
