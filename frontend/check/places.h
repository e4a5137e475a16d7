// Reading, writing, borrowing and moving out of places.
#pragma once

#include "frontend/check/shapes.h"

namespace dz::check {

enum class Access : uint8_t {
  writable,
  temporary,  // writable only as a method's receiver
  immutable,  // a constant, or a binding without `mut`
  shared,     // behind a `&` or `^`, which makes all that is reached from it read-only too
};

inline bool is_place(const Context& c, ExprId expr) { return hir::is_place(c.kind_of(expr)); }

// A value counts as a temporary.
Access access_of(const Context& c, ExprId expr);
inline bool is_writable(const Context& c, ExprId expr) { return access_of(c, expr) == Access::writable; }
// Reports DZ0507 unless it is. `action` completes "cannot ... `x`".
bool require_writable(const Context& c, ExprId expr, llvm::StringRef action);
// Reports DZ0507 for a slice or object that `action` needs to be `&mut`.
void report_read_only_view(const Context& c, ExprId view, llvm::StringRef action);

// Reports DZ0507 if a copy of the place would make writable what a `&` only lets be read.
bool require_harmless_copy(const Context& c, ExprId place);

// Whether a value that is not plain can be moved out of it.
bool is_owned(const Context& c, ExprId expr);

// Its type when it is read: `&` is deep, so a `&mut` that is reached through one is a `&`.
TypeId seen_type(const Context& c, ExprId expr);
// The same, but a `^mut` keeps its `mut` inside `unsafe`.
TypeId strongest_type(const Context& c, ExprId expr);

// Copies or moves out of a place, and reports DZ0402. The result has the `seen_type`.
ExprId value_of(Context& c, ExprId expr);
// Likewise, of the `strongest_type`.
ExprId strongest_value_of(Context& c, ExprId expr);
// `value_of`, for what must be stored: reports an expression that is `void` or never completes.
ExprId storable_value_of(Context& c, ExprId expr);

// Wraps a value in a Temporary.
ExprId as_place(Context& c, ExprId expr);
// The target of a thin reference, or else `expr` itself.
ExprId referent_of(Context& c, ExprId expr);
// The same, for as long as the result is a reference, as an element that is one may be.
ExprId look_through(Context& c, ExprId expr);
// What a pointer addresses: a place, or a view if that has no size. The caller sees to `unsafe`.
ExprId pointee_of(Context& c, ExprId pointer, Span span);
// A reference to `expr`. The caller sees to writability.
ExprId borrow(Context& c, ExprId expr, bool is_mut, Span span);
// `expr` as a place of `base`, which is its own type or one of its bases.
ExprId base_part(Context& c, ExprId expr, TypeId base);
// The reference that `list[i]` stands for, or none if `expr` is no overloaded index.
ExprId indexed_reference(const Context& c, ExprId expr);

// "`p.name`" for a short expression, and else "this value".
std::string quoted(const Context& c, ExprId expr);

}  // namespace dz::check
