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

// Whether `find_impl` finds one. True for a type or trait that holds an error.
bool implements(const Program& program, TypeId type, TypeId trait);

struct Implemented {
  TypeId trait;  // a trait type
  TypeId self;   // as in ImplMatch
};
// Every argument list at which `type` implements `trait`, built-in ones first, then in declaration order.
// An impl with a parameter that its target does not mention (`impl<I> Index<I> for Grid`) appears with that parameter
// still in `trait`: put the operand's type for it and ask `find_impl`.
llvm::SmallVector<Implemented, 2> implementations_of(const Program& program, TypeId type, TraitId trait);

// The choice that `type` makes for an associated type of the trait type `trait`; a projection if `type` is opaque.
// `TypeId::error` if the trait declares no such name or `type` does not implement it.
TypeId associated_type(const Program& program, TypeId type, TypeId trait, NameId name);

// Every trait type that a parameter or projection is known to implement, supertraits included. For a trait type:
// itself and all its supertraits. Empty for any other type.
TypeList bounds_of(const Program& program, TypeId type);

// The direct supertraits of a trait type, for an implementing type `self`.
TypeList supertraits_of(const Program& program, TypeId self, TypeId trait);

// Whether a trait's method has an entry in the table of a trait object.
bool is_object_method(const Program& program, const Function& method);

}  // namespace dz::declare
