// Substitution and the search for an impl. They call each other: a projection is replaced by an impl's choice, and an
// impl applies only where its substituted bounds hold.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/declare/impls.h"

namespace dz::declare {

// One question and all that it leads to. It is cheap to make, and is not shared between threads.
class Solver {
 public:
  explicit Solver(const Program& program) : program_(program) {}

  TypeId substitute(TypeId type, llvm::ArrayRef<TypeId> args);
  // `args` are `Self` and the trait's arguments.
  TypeId normalize(AssociatedTypeId associated, llvm::ArrayRef<TypeId> args);
  std::optional<ImplMatch> find_impl(TypeId type, TypeId trait);
  bool is_cloneable(TypeId type);

  // The impl written for exactly this type and trait type, whether or not its bounds hold.
  std::optional<ImplMatch> select(TypeId type, TypeId trait);
  // The first bound of an impl that fails at `args`; its trait is none if the argument is of the wrong form.
  // Parameters whose argument is none are passed over.
  std::optional<Implemented> failing_bound(ImplId impl, llvm::ArrayRef<TypeId> args);

 private:
  using Goal = std::pair<TypeId, TypeId>;  // a type and a trait type; none for "is cloneable"
  using Memo = llvm::DenseMap<TypeId, TypeId>;

  TypeId substitute(TypeId type, llvm::ArrayRef<TypeId> args, Memo& memo);
  TypeId choice_of(const ImplMatch& match, uint32_t index);
  std::optional<ImplMatch> try_impl(ImplId id, TypeId type, TypeId trait);
  std::optional<ImplMatch> find_written(TypeId type, TypeId trait);
  std::optional<ImplMatch> find_crossing(TypeId type, TypeId trait);
  bool holds(Goal goal);
  bool prove_cloneable(TypeId type);

  const Program& program_;
  llvm::DenseMap<Goal, bool> answers_;
  llvm::SmallVector<Goal, 0> assumed_;  // the goals that `answers_` has as true, oldest first
  uint32_t depth_ = 0;
  uint32_t projection_depth_ = 0;
  uint32_t steps_ = 0;
  bool gave_up_ = false;
};

// Whether two types are alike in all but their arguments.
bool same_constructor(const Type& a, const Type& b);

// Whether `type` has the shape of `pattern`, whose parameters are bound in `args` as they are met. An unbound argument
// is none. A projection in `pattern` fits anything.
bool match_pattern(const Program& program, TypeId pattern, TypeId type, llvm::MutableArrayRef<TypeId> args);

// Whether a parameter takes this argument, bounds aside: no view unless it is `view`, and a reference if it is `ref`.
bool accepts_form(const Program& program, const Generic& generic, TypeId arg);

// The type whose impls serve `type`: itself, but without the `const` of text or a slice.
TypeId impl_form(const Program& program, TypeId type);

// Whether the language itself gives `type` the trait type, `Clone` aside.
bool has_built_in_impl(const Program& program, TypeId type, TypeId trait);
// Every trait type for which the above holds.
TypeList built_in_traits(const Program& program, TypeId type);

// `traits` and all their supertraits, for an implementing type `self`, each once. At most `max_supertraits`.
inline constexpr size_t max_supertraits = 1024;
TypeList with_supertraits(const Program& program, TypeId self, llvm::ArrayRef<TypeId> traits);

// If an impl would give `type` the trait but for one of its bounds: that bound.
std::optional<Implemented> unmet_condition(const Program& program, TypeId type, TypeId trait);

}  // namespace dz::declare
