// A goal that is met again while it is being proved counts as true: `Tree` is cloneable if `List<Tree>` is, which is
// cloneable if `Tree` is. A failure is therefore final, while successes stand only if all that they assumed does.
#include "frontend/declare/solver.h"

#include "frontend/declare/clause_rules.h"
#include "frontend/declare/crossing.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// Goals can keep growing, as for `struct Nest<T> { next: List<Nest<(T, T)>> }`. Past these limits the answer is no.
constexpr uint32_t max_goal_depth = 3 * max_value_depth;
constexpr uint32_t max_projection_depth = 256;
constexpr uint32_t max_steps = 1U << 18U;

// Below this depth a type is too small for its repeated parts to be worth remembering.
constexpr uint16_t memo_depth = 4;

}  // namespace

TypeId substitute(const Program& program, TypeId type, llvm::ArrayRef<TypeId> args) {
  return program.types[type].has_parameter ? Solver(program).substitute(type, args) : type;
}

bool is_cloneable(const Program& program, TypeId type) { return Solver(program).is_cloneable(type); }

bool same_constructor(const Type& a, const Type& b) {
  return a.kind == b.kind && a.is_mut == b.is_mut && a.is_const == b.is_const && a.is_closure == b.is_closure &&
         a.is_fallible == b.is_fallible && a.declaration == b.declaration && a.length == b.length &&
         a.args.size() == b.args.size();
}

bool match_pattern(const Program& program, TypeId pattern, TypeId type, llvm::MutableArrayRef<TypeId> args) {
  const Type& wanted = program.types[pattern];
  if (!wanted.has_parameter) return pattern == type;
  if (wanted.kind == TypeKind::projection) return true;
  if (wanted.kind == TypeKind::parameter) {
    TypeId& arg = args[program.generics[wanted.generic()].index];
    if (arg == TypeId::none && can_stand_for(program, program.generics[wanted.generic()], type) &&
        type != TypeId::void_)
      arg = type;
    return arg == type;
  }
  const Type& given = program.types[type];
  return same_constructor(wanted, given) && llvm::all_of_zip(wanted.args, given.args, [&](TypeId part, TypeId other) {
           return match_pattern(program, part, other, args);
         });
}

bool accepts_form(const Program& program, const Generic& generic, TypeId arg) {
  const Type& shape = program.types[arg];
  if (shape.has_error) return true;
  if (generic.is_ref) {
    return is_ref_parameter(program, arg) || (shape.kind == TypeKind::reference && is_sized(program, shape.inner()));
  }
  return generic.is_view || generic.of_trait || !is_view(program, arg);
}

TypeId impl_form(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  return shape.is_const ? program.types.reference(shape.inner(), false) : type;
}

TypeId Solver::substitute(TypeId type, llvm::ArrayRef<TypeId> args) {
  Memo memo;
  return substitute(type, args, memo);
}

TypeId Solver::substitute(TypeId type, llvm::ArrayRef<TypeId> args, Memo& memo) {
  const Type& shape = program_.types[type];
  if (!shape.has_parameter) return type;
  if (shape.kind == TypeKind::parameter) {
    const uint32_t index = program_.generics[shape.generic()].index;
    return index < args.size() && args[index] != TypeId::none ? args[index] : type;
  }
  const bool remembers = shape.depth >= memo_depth;
  if (const auto known = remembers ? memo.find(type) : memo.end(); known != memo.end()) return known->second;

  TypeList parts;
  for (const TypeId part : shape.args) parts.push_back(substitute(part, args, memo));
  Type replaced = shape;
  replaced.args = parts;
  const TypeId result =
      shape.kind == TypeKind::projection ? normalize(shape.associated(), parts) : program_.types.intern(replaced);
  if (remembers) memo[type] = result;
  return result;
}

TypeId Solver::normalize(AssociatedTypeId associated, llvm::ArrayRef<TypeId> args) {
  const Types& types = program_.types;
  const TypeId self = args.front();
  if (associated == program_.tables->ref_target) return ref_target(program_, self);
  if (llvm::any_of(args, [&](TypeId arg) { return types[arg].has_error; })) return TypeId::error;
  if (is_opaque(program_, self) || types[self].kind == TypeKind::trait || !program_.tables->impls_indexed) {
    return types.projection(associated, args);
  }

  const AssociatedType& declaration = program_.associated_types[associated];
  const TypeId trait = types.trait(declaration.trait, args.drop_front());
  for (TypeId at = impl_form(program_, self); at != TypeId::none;) {
    const std::optional<ImplMatch> match = select(at, trait);
    at = base_of(program_, at);
    // Impls do not overlap, so bounds matter only if a base could serve in this one's place.
    if (match && (at == TypeId::none || !failing_bound(match->impl, match->args))) {
      return choice_of(*match, declaration.index);
    }
  }
  if (has_built_in_impl(program_, self, trait)) return self;  // the `Output` of an operator
  return types[trait].has_parameter ? types.projection(associated, args) : TypeId::error;
}

TypeId Solver::choice_of(const ImplMatch& match, uint32_t index) {
  if (projection_depth_ == max_projection_depth || ++steps_ > max_steps) {
    ImplId none = ImplId::none;
    program_.tables->endless_impl.compare_exchange_strong(none, match.impl);
    steps_ = max_steps;
    return TypeId::error;
  }
  ++projection_depth_;
  const TypeId choice = substitute(declared_choice(program_, match.impl, index), match.args);
  --projection_depth_;
  return choice;
}

std::optional<ImplMatch> Solver::try_impl(ImplId id, TypeId type, TypeId trait) {
  const Impl& impl = program_.impls[id];
  ImplMatch match{id, TypeList(impl.generics.size(), TypeId::none), type};
  if (!match_pattern(program_, impl.target, type, match.args)) return std::nullopt;
  if (!match_pattern(program_, impl.trait, trait, match.args)) return std::nullopt;
  // The match passed over any projection among the trait's arguments.
  if (substitute(impl.trait, match.args) != trait) return std::nullopt;
  return match;
}

std::optional<ImplMatch> Solver::select(TypeId type, TypeId trait) {
  const Tables& tables = *program_.tables;
  if (const auto exact = tables.exact_impls.find({type, trait}); exact != tables.exact_impls.end()) {
    return ImplMatch{exact->second, {}, type};
  }
  const auto list = tables.impls.find({head_of(program_, type), program_.types[trait].trait()});
  if (list == tables.impls.end()) return std::nullopt;
  for (const ImplId impl : list->second.generic) {
    if (std::optional<ImplMatch> match = try_impl(impl, type, trait)) return match;
  }
  return std::nullopt;
}

std::optional<Implemented> Solver::failing_bound(ImplId impl, llvm::ArrayRef<TypeId> args) {
  if (!program_.tables->types_complete) return std::nullopt;
  for (const auto [id, arg] : llvm::zip(program_.impls[impl].generics, args)) {
    if (arg == TypeId::none) continue;
    const Generic& generic = program_.generics[id];
    if (!accepts_form(program_, generic, arg)) return Implemented{TypeId::none, arg};
    for (const TypeId bound : generic.bounds) {
      const TypeId wanted = substitute(bound, args);
      if (!holds({arg, wanted})) return Implemented{wanted, arg};
    }
  }
  return std::nullopt;
}

std::optional<ImplMatch> Solver::find_written(TypeId type, TypeId trait) {
  const bool is_inheritable = program_.traits[program_.types[trait].trait()].is_inheritable;
  for (TypeId at = type; at != TypeId::none; at = is_inheritable ? base_of(program_, at) : TypeId::none) {
    std::optional<ImplMatch> match = select(at, trait);
    if (!match || failing_bound(match->impl, match->args)) continue;
    const auto has_supertrait = [&](TypeId supertrait) { return holds({type, supertrait}); };
    if (at == type || llvm::all_of(supertraits_of(program_, type, trait), has_supertrait)) return match;
  }
  return std::nullopt;
}

std::optional<ImplMatch> Solver::find_crossing(TypeId type, TypeId trait) {
  const std::optional<ImplMatch> written = select(type, trait);
  if (written && failing_bound(written->impl, written->args)) return std::nullopt;
  const CrossingRule rule = crossing_rule(program_, type, program_.types[trait].trait(), written.has_value());
  const auto is_met = [&](const Implemented& need) { return holds({need.self, need.trait}); };
  if (rule.refusal != nullptr || !llvm::all_of(rule.needs, is_met)) return std::nullopt;
  return written.value_or(ImplMatch{ImplId::none, {}, type});
}

std::optional<ImplMatch> Solver::find_impl(TypeId type, TypeId trait) {
  const Types& types = program_.types;
  const auto supplied_if = [](bool is_supplied, TypeId self) {
    return is_supplied ? std::optional(ImplMatch{ImplId::none, {}, self}) : std::nullopt;
  };
  if (types[type].has_error || types[trait].has_error || type == TypeId::never) return supplied_if(true, type);
  if (is_opaque(program_, type) || types[type].kind == TypeKind::trait) {
    return supplied_if(llvm::is_contained(bounds_of(program_, type), trait), type);
  }
  if (types[trait].trait() == program_.lang.clone) {
    if (!is_cloneable(type)) return std::nullopt;
    const std::optional<ImplMatch> written = select(type, trait);
    // A copy of a `&mut` that is seen through a `&` would make its target writable.
    return written ? written : supplied_if(!is_view(program_, type) || !can_write_through(program_, type), type);
  }
  if (program_.lang.is_crossing(types[trait].trait())) return find_crossing(type, trait);
  const TypeId form = impl_form(program_, type);
  if (std::optional<ImplMatch> written = find_written(form, trait)) return written;
  return supplied_if(has_built_in_impl(program_, form, trait), form);
}

bool Solver::holds(Goal goal) {
  const auto [type, trait] = goal;
  const auto prove = [&] { return trait == TypeId::none ? prove_cloneable(type) : find_impl(type, trait).has_value(); };
  if (is_opaque(program_, type)) return prove();
  if (const auto known = answers_.find(goal); known != answers_.end()) return known->second;
  gave_up_ |= depth_ == max_goal_depth || ++steps_ > max_steps;
  if (gave_up_) return false;

  const size_t mark = assumed_.size();
  answers_[goal] = true;
  assumed_.push_back(goal);
  ++depth_;
  const bool proved = prove();
  --depth_;
  if (!proved) {
    while (assumed_.size() > mark) answers_.erase(assumed_.pop_back_val());
    answers_[goal] = false;
    if (trait == TypeId::none && (!gave_up_ || depth_ == 0)) program_.tables->cloneable.set_flag(type, false);
  } else if (depth_ == 0) {
    for (const Goal& met : assumed_) {
      if (met.second == TypeId::none) program_.tables->cloneable.set_flag(met.first, true);
    }
    assumed_.clear();
  }
  return proved;
}

bool Solver::is_cloneable(TypeId type) {
  if (is_plain(program_, type)) return true;
  if (const std::optional<bool> known = program_.tables->cloneable.get_flag(type)) return *known;
  return holds({type, TypeId::none});
}

bool Solver::prove_cloneable(TypeId type) {
  if (is_opaque(program_, type)) {
    return llvm::is_contained(bounds_of(program_, type), program_.types.trait(program_.lang.clone));
  }
  if (const foreign::Type* imported = imported_class(program_, type)) return imported->freedom >= Freedom::cloneable;
  if (const Nominal* nominal = nominal_of(program_, type)) {
    if (nominal->clone != ImplId::none) {
      const std::optional<ImplMatch> match = select(type, program_.impls[nominal->clone].trait);
      return match && !failing_bound(match->impl, match->args);
    }
    const bool owns = llvm::any_of(nominal->fields, [](const Field& field) { return field.is_own; });
    if (owns || nominal->drop != ImplId::none) return false;
  }
  return llvm::all_of(parts_of(program_, type), [&](TypeId part) { return is_cloneable(part); });
}

}  // namespace dz::declare
