// Which implementation gives a type a trait. All work from any thread.
#pragma once

#include <optional>

#include "frontend/declare/program.h"

namespace dz::declare {

struct ImplMatch {
  ImplId impl = ImplId::none;  // none when the language or a bound supplies the trait
  TypeList args;               // for the impl's generics
  TypeId self = TypeId::none;  // the type asked about, or the base of it that the impl is for
};

// `trait` is a trait type. The impl's own bounds hold for the match.
// A base's impl serves a derived struct only if the trait's methods use `Self` behind a reference or pointer
// parameter and nowhere else, since nothing else converts.
std::optional<ImplMatch> find_impl(const Program& program, TypeId type, TypeId trait);

// The direct supertraits of a trait type, for an implementing type `self`.
TypeList supertraits_of(const Program& program, TypeId self, TypeId trait);

// Whether a trait's method has an entry in the table of a trait object.
bool is_object_method(const Program& program, const Function& method);

}  // namespace dz::declare
