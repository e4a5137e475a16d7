// A type's own and inherited members, and the methods that its traits give it.
#include "frontend/declare/members.h"

#include "frontend/declare/solver.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using TraitMethods = llvm::SmallVector<TraitMethod, 2>;

Visibility visibility_of(const Program& program, const Nominal& owner, OwnMember member) {
  switch (member.kind) {
    case Member::Kind::field: return owner.fields[member.index].visibility;
    case Member::Kind::function: return program.functions[static_cast<FunctionId>(member.index)].visibility;
    case Member::Kind::constant: return program.constants[static_cast<ConstId>(member.index)].visibility;
    default: return Visibility::public_;
  }
}

// Those that an imported class has beside its chain of first bases.
TypeList other_bases(const Program& program, TypeId type) {
  TypeList bases;
  for (TypeId at = type; program.has_imports && at != TypeId::none; at = nominal_of(program, at)->base)
    llvm::append_range(bases, nominal_of(program, at)->other_bases);
  return bases;
}

// A trait that a module cannot reach never counts there, so adding one downstream breaks no call upstream.
bool is_visible(const Program& program, ScopeId from, TraitId id) {
  const Trait& trait = program.traits[id];
  const ModuleId module = scope_of(program, from).module;
  if (trait.module != module) {
    return trait.visibility == Visibility::public_ && program.tables->modules[module].nameable[index_of(trait.module)];
  }
  const Scope& around = scope_of(program, scope_of(program, trait.scope).parent);
  if (!around.hides_outer) return true;
  ScopeId at = from;
  while (at != ScopeId::none && at != around.parent) at = scope_of(program, at).parent;
  return at != ScopeId::none;
}

FunctionId callable_method(const Program& program, TraitId trait, NameId name) {
  const bool is_special = trait == program.lang.drop || trait == program.lang.clone;
  return is_special ? FunctionId::none : find_trait_method(program, trait, name);
}

FunctionId implementation_of(const Program& program, const Implemented& implemented, NameId name) {
  const std::optional<ImplMatch> match = Solver(program).select(implemented.self, implemented.trait);
  if (!match) return FunctionId::none;
  const uint32_t index = program.tables->trait_methods.at({program.types[implemented.trait].trait(), name});
  return program.impls[match->impl].methods[index];
}

void add_from_impls(const Program& program, ScopeId from, TypeId type, NameId name, TraitMethods& found) {
  llvm::SmallVector<TraitId, 2> traits;
  const auto consider = [&](TraitId trait) {
    if (callable_method(program, trait, name) == FunctionId::none || llvm::is_contained(traits, trait)) return;
    if (is_visible(program, from, trait)) traits.push_back(trait);
  };
  for (const TypeId trait : built_in_traits(program, type)) consider(program.types[trait].trait());
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) {
    const auto listed = program.tables->implemented_traits.find(head_of(program, at));
    if (listed != program.tables->implemented_traits.end()) llvm::for_each(listed->second, consider);
  }

  const size_t from_writable_form = found.size();
  for (const TraitId trait : traits) {
    for (const Implemented& implemented : implementations_of(program, type, trait)) {
      if (llvm::any_of(llvm::ArrayRef(found).take_front(from_writable_form),
                       [&](const TraitMethod& other) { return other.trait == implemented.trait; })) {
        continue;
      }
      found.push_back({find_trait_method(program, trait, name), implemented.trait, implemented.self,
                       implementation_of(program, implemented, name)});
    }
  }
}

}  // namespace

Span span_of(const Program& program, NominalId owner, OwnMember member) {
  switch (member.kind) {
    case Member::Kind::field: return program.nominals[owner].fields[member.index].span;
    case Member::Kind::variant: return program.nominals[owner].variants[member.index].span;
    case Member::Kind::function: return program.functions[static_cast<FunctionId>(member.index)].span;
    default: return program.constants[static_cast<ConstId>(member.index)].span;
  }
}

Member find_member(const Program& program, TypeId type, NameId name) {
  if (program.types[type].kind != TypeKind::nominal) return {};
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) {
    const NominalId owner = program.types[at].nominal();
    const OwnMember member = program.tables->members[owner].find(name);
    if (member.kind == Member::Kind::none) continue;
    return {member.kind, visibility_of(program, program.nominals[owner], member), member.index, at};
  }
  for (const TypeId base : other_bases(program, type)) {
    if (const Member member = find_member(program, base, name)) return member;
  }
  return {};
}

bool can_access(const Program& program, ScopeId from, const Member& member) {
  return can_access(program, from, program.types[member.owner].nominal(), member.visibility);
}

llvm::SmallVector<NameId> member_names(const Program& program, TypeId type, Member::Kind kind) {
  llvm::SmallVector<NameId> names;
  if (program.types[type].kind != TypeKind::nominal) return names;
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) {
    const Nominal& nominal = *nominal_of(program, at);
    switch (kind) {
      case Member::Kind::field:
        for (const Field& field : nominal.fields) names.push_back(field.name);
        break;
      case Member::Kind::variant:
        for (const Variant& variant : nominal.variants) names.push_back(variant.name);
        break;
      case Member::Kind::function:
        for (const FunctionId function : nominal.functions) names.push_back(program.functions[function].name);
        break;
      case Member::Kind::constant:
        for (const ConstId constant : nominal.constants) names.push_back(program.constants[constant].name);
        break;
      case Member::Kind::none: break;
    }
  }
  return names;
}

bool lacks_base(const Program& program, TypeId type) {
  for (TypeId at = type; at != TypeId::none && is_struct(program, at); at = base_of(program, at)) {
    if (nominal_of(program, at)->lacks_base) return true;
  }
  return false;
}

FunctionId find_trait_method(const Program& program, TraitId trait, NameId name) {
  const auto found = program.tables->trait_methods.find({trait, name});
  return found == program.tables->trait_methods.end() ? FunctionId::none : program.traits[trait].methods[found->second];
}

TypeId as_base(const Program& program, TypeId type, NominalId wanted) {
  if (program.types[type].kind != TypeKind::nominal) return TypeId::none;
  TypeId at = type;
  while (at != TypeId::none && program.types[at].nominal() != wanted) at = base_of(program, at);
  if (at != TypeId::none) return at;
  for (const TypeId base : other_bases(program, type)) {
    if (const TypeId found = as_base(program, base, wanted); found != TypeId::none) return found;
  }
  return TypeId::none;
}

TraitMethods trait_methods(const Program& program, ScopeId from, TypeId type, NameId name) {
  const Type& shape = program.types[type];
  const bool is_object = shape.kind == TypeKind::trait;
  TraitMethods found;
  if (is_object || is_opaque(program, type)) {
    for (const TypeId trait : bounds_of(program, type)) {
      const FunctionId method = callable_method(program, program.types[trait].trait(), name);
      if (method != FunctionId::none) found.push_back({method, trait, is_object ? trait : type});
    }
    return found;
  }
  add_from_impls(program, from, impl_form(program, type), name, found);
  if (shape.kind == TypeKind::reference && shape.is_mut) {
    add_from_impls(program, from, program.types.reference(shape.inner(), false), name, found);
  }
  const auto yields = [&](const TraitMethod& one) { return program.traits[program.types[one.trait].trait()].yields; };
  if (!llvm::all_of(found, yields)) llvm::erase_if(found, yields);
  return found;
}

llvm::SmallVector<TraitId, 2> traits_declaring(const Program& program, ScopeId from, NameId name) {
  llvm::SmallVector<TraitId, 2> traits;
  for (const TraitId trait : program.traits.ids()) {
    if (callable_method(program, trait, name) != FunctionId::none && is_visible(program, from, trait)) {
      traits.push_back(trait);
    }
  }
  return traits;
}

}  // namespace dz::declare
