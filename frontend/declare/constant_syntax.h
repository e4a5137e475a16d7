// What can be told of a constant's or a static's value from its syntax, before any body is checked.
#pragma once

#include "frontend/declare/lookup.h"

namespace dz::declare {

// Calls `visit` for each constant and enum variant that an expression or a type names. It reports nothing.
void for_each_named_value(const Program& program, ScopeId scope, syntax::NodeId node,
                          llvm::function_ref<void(const Entity&)> visit);

// Whether a default names a plain static, or a function or constructor that is `#[main_thread]`.
bool names_main_thread_item(const Program& program, InitializerId id);

// Reports DZ0553 at the first part of `node` that a value `of` this kind cannot have. False if it reported anything.
bool require_constant(const Site& site, syntax::NodeId node, Initializer::Of of);

// The type of a constant expression with no wanted type. Reports DZ0521 if it has none.
TypeId natural_type(const Site& site, syntax::NodeId node);

}  // namespace dz::declare
