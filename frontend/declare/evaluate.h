// Evaluates constant expressions of number, `bool`, `char`, enum or text type, straight from their syntax.
#pragma once

#include <optional>

#include "frontend/declare/scopes.h"

namespace dz::declare {

// The value of `node`, whose untyped numbers and `.Variant`s take `wanted` (which may be none) where it suits them.
// The result may have another type than `wanted`: comparing the two is the caller's job. Text is a `const &str`.
// Nothing, and no report, if `node` is not such an expression. A fault inside one (an unknown name, DZ0502, DZ0511,
// DZ0514, DZ0580) is reported and gives a Constant of `TypeId::error`. Takes time linear in the size of `node`.
std::optional<Constant> evaluate(const Site& site, syntax::NodeId node, TypeId wanted);

// A literal or an untyped constant in a number type. Reports DZ0502, or DZ0501 for a float where an integer is wanted,
// and then gives a Constant of `TypeId::error`.
Constant number_as(const Site& site, Span span, const UntypedNumber& number, TypeId type);

}  // namespace dz::declare
