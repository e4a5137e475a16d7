// Calls of imported functions, and the defaults and literals of imported classes.
#pragma once

#include "frontend/declare/foreign.h"
#include "frontend/lower/frame.h"

namespace dz::lower {

NodeId call_import(Builder& b, FunctionId id, const Operands& arguments);
// The function that a global or a macro points to. None for any other imported function.
NodeId pointed_function(Builder& b, FunctionId id, TypeId type);
NodeId imported_default(Builder& b, TypeId type, Defaults which);
// `fields` are numbered along declare::all_fields.
NodeId imported_literal(Builder& b, TypeId type, const Operands& fields);

}  // namespace dz::lower
