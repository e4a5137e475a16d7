// The Dazzle spelling of names that come from C++ and Rust. Each function gives false if it does not know the name.
#pragma once

#include "frontend/declare/scopes.h"

namespace dz::declare {

// For a name that is not found: a bare one, or one after `std::`.
bool explain_foreign_name(Diagnostic& error, const Site& site, syntax::Ident name, bool is_in_std);

// For `Type::name`.
bool explain_foreign_function(Diagnostic& error, const Program& program, TypeId type, syntax::Ident name);

// For `value.name(...)`. `has_method` tells whether the value has a method of some other name.
bool explain_foreign_method(Diagnostic& error, Names& names, syntax::Ident name,
                            llvm::function_ref<bool(NameId)> has_method);

}  // namespace dz::declare
