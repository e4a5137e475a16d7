#include "frontend/declare/impls.h"

#include "frontend/declare/declarer.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

TypeList self_and_arguments(const Program& program, TypeId self, TypeId trait) {
  TypeList args{self};
  llvm::append_range(args, program.types[trait].args);
  return args;
}

// Adds the impls written for `type` itself, but for those that a derived struct has replaced.
void add_written(const Program& program, TypeId type, TraitId trait, llvm::SmallVectorImpl<Implemented>& found) {
  const auto list = program.tables->impls.find({head_of(program, type), trait});
  if (list == program.tables->impls.end()) return;
  const size_t from_derived = found.size();
  for (const ImplId id : list->second.all) {
    const Impl& impl = program.impls[id];
    Solver solver(program);
    TypeList args(impl.generics.size(), TypeId::none);
    if (!match_pattern(program, impl.target, type, args) || solver.failing_bound(id, args)) continue;
    const TypeId implemented = solver.substitute(impl.trait, args);
    if (llvm::none_of(llvm::ArrayRef(found).take_front(from_derived),
                      [&](const Implemented& other) { return other.trait == implemented; })) {
      found.push_back({implemented, type});
    }
  }
}

}  // namespace

Head head_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  const TypeKind inner = shape.kind == TypeKind::reference ? program.types[shape.inner()].kind : TypeKind::error;
  return static_cast<Head>((static_cast<uint64_t>(inner) << 40U) | (static_cast<uint64_t>(shape.kind) << 32U) |
                           shape.declaration);
}

std::optional<ImplMatch> find_impl(const Program& program, TypeId type, TypeId trait) {
  return Solver(program).find_impl(type, trait);
}

bool implements(const Program& program, TypeId type, TypeId trait) {
  return find_impl(program, type, trait).has_value();
}

std::optional<Implemented> unmet_condition(const Program& program, TypeId type, TypeId trait) {
  Solver solver(program);
  const std::optional<ImplMatch> match = solver.select(impl_form(program, type), trait);
  return match ? solver.failing_bound(match->impl, match->args) : std::nullopt;
}

llvm::SmallVector<Implemented, 2> implementations_of(const Program& program, TypeId type, TraitId trait) {
  const TypeId form = impl_form(program, type);
  llvm::SmallVector<Implemented, 2> found;
  const bool by_bounds = is_opaque(program, type) || program.types[type].kind == TypeKind::trait;
  for (const TypeId supplied : by_bounds ? bounds_of(program, type) : built_in_traits(program, form)) {
    if (program.types[supplied].trait() == trait) found.push_back({supplied, form});
  }
  if (by_bounds) return found;
  if (trait == program.lang.clone) {
    if (is_cloneable(program, type)) found.push_back({program.types.trait(trait), type});
    return found;
  }
  for (TypeId at = form; at != TypeId::none; at = base_of(program, at)) add_written(program, at, trait, found);
  return found;
}

TypeId associated_type(const Program& program, TypeId type, TypeId trait, NameId name) {
  const auto found = program.tables->associated_types.find({program.types[trait].trait(), name});
  if (found == program.tables->associated_types.end()) return TypeId::error;
  return Solver(program).normalize(found->second, self_and_arguments(program, type, trait));
}

TypeList supertraits_of(const Program& program, TypeId self, TypeId trait) {
  TypeList supertraits;
  const llvm::ArrayRef<TypeId> declared = declared_supertraits(program, program.types[trait].trait());
  if (declared.empty()) return supertraits;
  const TypeList args = self_and_arguments(program, self, trait);
  for (const TypeId supertrait : declared) supertraits.push_back(substitute(program, supertrait, args));
  return supertraits;
}

TypeList with_supertraits(const Program& program, TypeId self, llvm::ArrayRef<TypeId> traits) {
  TypeList all;
  llvm::SmallDenseSet<TypeId, 16> seen;
  const auto add = [&](TypeId trait) {
    if (all.size() < max_supertraits && seen.insert(trait).second) all.push_back(trait);
  };
  llvm::for_each(traits, add);
  size_t done = 0;  // `all` grows as it is read
  while (done < all.size()) llvm::for_each(supertraits_of(program, self, all[done++]), add);
  return all;
}

TypeList bounds_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::parameter)
    return with_supertraits(program, type, declared_bounds(program, shape.generic()));
  if (shape.kind == TypeKind::projection) {
    TypeList bounds;
    for (const TypeId bound : declared_bounds(program, shape.associated())) {
      bounds.push_back(substitute(program, bound, shape.args));
    }
    return with_supertraits(program, type, bounds);
  }
  if (shape.kind != TypeKind::trait) return {};
  // An object does not know its `Self`, so it lacks a supertrait that takes `Self` as an argument.
  TypeList traits = with_supertraits(program, TypeId::error, type);
  llvm::erase_if(traits, [&](TypeId trait) { return program.types[trait].has_error; });
  return traits;
}

bool is_object_method(const Program& program, const Function& method) {
  if (!method.has_receiver || method.own_generics != 0 || method.trait == program.lang.drop) return false;
  const GenericId self = method.generics.front();
  return !mentions(program, method.result, self) &&
         llvm::none_of(llvm::drop_begin(method.parameters),
                       [&](const Parameter& parameter) { return mentions(program, parameter.type, self); });
}

}  // namespace dz::declare
