// Finding a struct's members by name.
#pragma once

#include "frontend/check/context.h"
#include "frontend/declare/members.h"

namespace dz::check {

inline const declare::Field& declaration_of(const Context& c, declare::FieldPlace field) {
  return nominal_of(c.program, field.owner)->fields[field.index];
}

// Nothing if there is no such field (DZ0505) or it is hidden (DZ0506).
declare::Member find_field(const Context& c, TypeId type, Ident name);

// Reports DZ0506 unless this code may name the field or function.
bool require_access(const Context& c, const declare::Member& member, Ident name);
bool require_constructor_access(const Context& c, const declare::Function& constructor, Span span);

}  // namespace dz::check
