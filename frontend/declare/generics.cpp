// Resolves the bounds and defaults of type parameters, the bounds of associated types, and supertraits.
#include "frontend/declare/declarer.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// Each is added as soon as it is resolved, since a later one may name an associated type of an earlier one.
// False if one was reported.
bool add_bounds(const Site& site, syntax::NodeList paths, TypeId self, TypeList& bounds) {
  bool has_all = true;
  for (const syntax::NodeId path : site.tree()[paths]) {
    const TypeId bound = resolve_trait(site, path, self);
    has_all &= bound != TypeId::error;
    if (bound != TypeId::error && !llvm::is_contained(bounds, bound)) bounds.push_back(bound);
  }
  return has_all;
}

// A depth-first search that drops each supertrait that leads back to a trait on its path.
void break_supertrait_cycles(Declarer& declarer) {
  Program& program = declarer.program;
  Store<TraitId, Progress> progress(program.traits.size(), Progress::waiting);
  std::vector<std::pair<TraitId, size_t>> path;  // each trait, and how many of its supertraits have been followed
  for (const TraitId root : program.traits.ids()) {
    if (progress[root] == Progress::waiting) path.emplace_back(root, 0);
    while (!path.empty()) {
      auto& [id, followed] = path.back();
      Trait& trait = program.traits[id];
      progress[id] = followed == trait.supertraits.size() ? Progress::done : Progress::running;
      if (progress[id] == Progress::done) {
        path.pop_back();
        continue;
      }
      const TraitId next = program.types[trait.supertraits[followed]].trait();
      if (progress[next] == Progress::running) {
        declarer.diagnostics
            .error(Code::NotATrait, trait.span, "`{0}` is among its own supertraits", declarer.text(trait.name))
            .also(next == id ? Span{} : program.traits[next].span, "through this trait");
        trait.supertraits.erase(trait.supertraits.begin() + followed);
        continue;
      }
      ++followed;
      if (progress[next] == Progress::waiting) path.emplace_back(next, 0);
    }
  }
}

// Every trait below one with too many supertraits has too many, so only the first is reported.
void limit_supertraits(Declarer& declarer) {
  const Program& program = declarer.program;
  for (const Trait& trait : program.traits) {
    if (bounds_of(program, program.types.parameter(trait.generics.front())).size() < max_supertraits) continue;
    declarer.diagnostics.error(Code::NestingTooDeep, trait.span, "`{0}` has more than {1} supertraits in all",
                               declarer.text(trait.name), max_supertraits - 2);
    return;
  }
}

}  // namespace

const TypeList& declared_bounds(const Program& program, GenericId id) {
  if (Declarer* declarer = program.tables->declarer) {
    Pending& pending = declarer->generics[id].bounds;
    declarer->once(pending, [&](const Site& site) {
      Generic& generic = declarer->program.generics[id];
      generic.lacks_bound = !add_bounds(site, site.tree().as<syntax::TypeParam>(pending.node).bounds,
                                        program.types.parameter(id), generic.bounds);
    });
  }
  return program.generics[id].bounds;
}

const TypeList& declared_bounds(const Program& program, AssociatedTypeId id) {
  if (Declarer* declarer = program.tables->declarer) {
    Pending& pending = declarer->associated_bounds[id];
    declarer->once(pending, [&](const Site& site) {
      AssociatedType& associated = declarer->program.associated_types[id];
      const auto written = site.tree().as<syntax::AssociatedType>(pending.node);
      const TypeId self =
          program.types.projection(id, own_arguments(program, program.traits[associated.trait].generics));
      add_bounds(site, written.bounds, self, associated.bounds);
    });
  }
  return program.associated_types[id].bounds;
}

const TypeList& declared_supertraits(const Program& program, TraitId id) {
  if (Declarer* declarer = program.tables->declarer) {
    declarer->once(declarer->supertraits[id], [&](const Site& site) {
      Trait& trait = declarer->program.traits[id];
      declarer->program.generics[trait.generics.front()].lacks_bound =
          !add_bounds(site, site.tree().as<syntax::Trait>(trait.node).supertraits,
                      scope_of(program, trait.scope).self_type, trait.supertraits);
    });
  }
  return program.traits[id].supertraits;
}

TypeId declared_default(const Program& program, GenericId id) {
  if (Declarer* declarer = program.tables->declarer) {
    Pending& pending = declarer->generics[id].default_type;
    declarer->once(pending, [&](const Site& site) {
      Generic& generic = declarer->program.generics[id];
      generic.default_type = resolve_type(site, pending.node, TypeUse::argument);
      const auto is_later = [&](GenericId other) { return mentions(program, generic.default_type, other); };
      if (llvm::any_of(llvm::drop_begin(scope_of(program, site.scope).generics, generic.index), is_later)) {
        site.diagnostics.error(Code::TypeArguments, site.tree().span(pending.node),
                               "a default can name only the type parameters before its own");
        generic.default_type = TypeId::error;
      }
    });
  }
  return program.generics[id].default_type;
}

// Those of impls and their methods wait for `resolve_impl_heads`, since they may name `Self`.
void resolve_generics_and_traits(Declarer& declarer) {
  Program& program = declarer.program;
  for (const TraitId id : program.traits.ids()) declared_supertraits(program, id);
  break_supertrait_cycles(declarer);
  limit_supertraits(declarer);
  for (const AssociatedTypeId id : program.associated_types.ids()) declared_bounds(program, id);
  for (const GenericId id : program.generics.ids()) {
    const ScopeId scope = declarer.generics[id].bounds.scope;
    if (scope == ScopeId::none || scope_of(program, scope).impl != ImplId::none) continue;
    declared_default(program, id);
    declared_bounds(program, id);
  }
}

}  // namespace dz::declare
