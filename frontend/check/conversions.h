// The implicit conversions between types.
#pragma once

#include "frontend/check/shapes.h"

namespace dz::check {

// A value of type `to`, or an Invalid after a report. An expression that never completes is returned as it is.
ExprId convert(Context& c, ExprId expr, TypeId to);
// Whether `convert` would find a way. It may still report that the way moves out of a borrowed place.
bool converts(const Context& c, ExprId expr, TypeId to);
// Whether `convert` would report nothing at all.
bool converts_cleanly(const Context& c, ExprId expr, TypeId to);

// The same for an argument, which may also convert through `ImplicitAs`.
ExprId convert_argument(Context& c, ExprId expr, TypeId to);
bool converts_as_argument(const Context& c, ExprId expr, TypeId to);

// Whether `to` is `from` with at most its `mut` or `const` dropped, or its `&` turned into `^`.
bool weakens(const Context& c, TypeId from, TypeId to);

// An array or slice as a slice value that is as writable as its elements are.
ExprId as_slice(Context& c, ExprId sequence);

// Where to report that `expr` has the wrong type: for a block or branch, at the value inside it.
Span blamed_span(const Context& c, ExprId expr);
Diagnostic& report_mismatch(const Context& c, ExprId expr, TypeId to, Code code = Code::TypeMismatch);

}  // namespace dz::check
