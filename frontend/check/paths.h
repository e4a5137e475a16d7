// Names and `::` paths in expressions, and the declaring of locals.
#pragma once

#include "frontend/check/context.h"
#include "frontend/declare/lookup.h"

namespace dz::check {

// Reports DZ0306. A name that is absent or `_` makes a hidden local.
LocalId declare_local(Context& c, Ident name, TypeId type, Locals::Origin origin, bool is_mut = false);
LocalId declare_hidden(Context& c, TypeId type, Span span);
ExprId use_local(Context& c, LocalId local, Span span);

// What a bare name means before any declaration is looked at.
struct Variable {
  enum class Kind : uint8_t { none, local, field, method };

  Kind kind = Kind::none;
  LocalId local = LocalId::none;
};
Variable find_variable(const Context& c, NameId name);

// Resolves a Path that is no variable, and reports if it names nothing.
declare::Entity resolve_item(const Context& c, NodeId path);
// What a Path names, without reports. Nothing for a variable.
declare::Entity peek_path(const Context& c, NodeId path);

ExprId check_path(Context& c, NodeId node, TypeId wanted);
// The value of a Path that `resolve_item` has resolved.
ExprId check_entity(Context& c, NodeId node, const declare::Entity& entity, TypeId wanted);

// What `self` refers to, in a function that has one.
inline TypeId self_type(const Context& c) { return c.types[c.body.locals[c.self].type].inner(); }
// `self`, which must be whole.
ExprId check_self(Context& c, Span span);

// The member of `self` that a bare name could be. A template reaches only those of a type that its expansion declares.
NameId as_member(const Context& c, NameId name);

}  // namespace dz::check
