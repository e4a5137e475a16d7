// Evaluates constant expressions of number, `bool`, `char`, enum or text type, straight from their syntax.
#pragma once

#include <optional>

#include "frontend/declare/scopes.h"

namespace dz::declare {

// Whether a Constant can have this type.
bool can_be_constant(const Program& program, TypeId type);

// The value of `node`, whose untyped numbers and `.Variant`s take `wanted` (which may be none) where it suits them.
// The result may have another type than `wanted`: comparing the two is the caller's job. Text is a `const &str`.
// Nothing, and no report, if `node` is not such an expression. A fault inside one (an unknown name, DZ0502, DZ0511,
// DZ0514, DZ0580) is reported and gives a Constant of `TypeId::error`. Takes time linear in the size of `node`.
std::optional<Constant> evaluate(const Site& site, syntax::NodeId node, TypeId wanted);

// The value of an expression made only of untyped numbers, as an unannotated `const` holds it. Integers are folded
// exactly, without wrapping. Nothing for any other expression; `is_faulty` tells that a fault in it was reported.
struct FoldedNumber {
  UntypedNumber number;
  bool is_faulty = false;
};
std::optional<FoldedNumber> fold_untyped(const Site& site, syntax::NodeId node);

// A literal or an untyped constant in a number type. Reports DZ0502, or DZ0501 for a float where an integer is wanted,
// and then gives a Constant of `TypeId::error`.
Constant number_as(const Site& site, Span span, const UntypedNumber& number, TypeId type);

}  // namespace dz::declare
