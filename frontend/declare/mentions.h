// What merely naming a declaration can draw: a warning that it is deprecated, or an error that it needs the type table.
#pragma once

#include "frontend/declare/lookup.h"

namespace dz::declare {

// Reports DZ0319 and DZ0555. False after an error.
bool check_named(const Site& site, const Entity& entity, Span span);

// Report DZ0319, for a method or constructor and for a field.
void warn_if_deprecated(const Site& site, const Function& function, Span span);
void warn_if_deprecated(const Site& site, NominalId owner, const Field& field, Span span);

}  // namespace dz::declare
