#include "frontend/declare/type_queries.h"

#include "frontend/declare/declarer.h"
#include "frontend/foreign/description.h"

namespace dz::declare {
namespace {

bool is_nominal_of_kind(const Program& program, TypeId type, Nominal::Kind kind) {
  const Nominal* nominal = nominal_of(program, type);
  return nominal != nullptr && nominal->kind == kind;
}

bool holds_view(const Program& program, TypeId aggregate) {
  if (const std::optional<bool> known = program.tables->views.get_flag(aggregate)) return *known;
  const bool found = llvm::any_of(program.types[aggregate].args, [&](TypeId part) { return is_view(program, part); });
  program.tables->views.set_flag(aggregate, found);
  return found;
}

}  // namespace

TypeId ref_target(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::reference) return shape.inner();
  return is_opaque(program, type) ? program.types.projection(program.tables->ref_target, type) : TypeId::error;
}

TypeList own_arguments(const Program& program, llvm::ArrayRef<GenericId> generics) {
  TypeList args;
  for (const GenericId generic : generics) args.push_back(program.types.parameter(generic));
  return args;
}

const Nominal* nominal_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  return shape.kind == TypeKind::nominal ? &program.nominals[shape.nominal()] : nullptr;
}

bool is_enum(const Program& program, TypeId type) { return is_nominal_of_kind(program, type, Nominal::Kind::enum_); }

bool is_union(const Program& program, TypeId type) { return is_nominal_of_kind(program, type, Nominal::Kind::union_); }

bool is_struct(const Program& program, TypeId type) {
  return is_nominal_of_kind(program, type, Nominal::Kind::struct_);
}

TypeId base_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.kind != TypeKind::nominal) return TypeId::none;
  const TypeId base = declared_base(program, shape.nominal());
  return base == TypeId::none ? base : substitute(program, base, shape.args);
}

TypeId field_type(const Program& program, TypeId owner, uint32_t index) {
  const Type& shape = program.types[owner];
  return substitute(program, program.nominals[shape.nominal()].fields[index].type, shape.args);
}

TypeId payload_type(const Program& program, TypeId union_type, uint32_t variant) {
  const Type& shape = program.types[union_type];
  return substitute(program, program.nominals[shape.nominal()].variants[variant].payload, shape.args);
}

llvm::SmallVector<FieldPlace, 8> all_fields(const Program& program, TypeId type) {
  TypeList chain;
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) chain.push_back(at);
  llvm::SmallVector<FieldPlace, 8> fields;
  for (const TypeId owner : llvm::reverse(chain)) {
    const size_t count = nominal_of(program, owner)->fields.size();
    for (uint32_t index = 0; index < count; ++index) fields.push_back({owner, index});
  }
  return fields;
}

// Of several, the one without parameters is the exact match.
FunctionId default_constructor(const Program& program, const Nominal& nominal) {
  FunctionId found = FunctionId::none;
  for (const FunctionId id : nominal.constructors) {
    const auto& parameters = program.functions[id].parameters;
    if (parameters.empty()) return id;
    if (const foreign::Function* imported = program.functions[id].imported;
        imported != nullptr && imported->required == 0)
      return id;
    const bool needs_none = llvm::all_of(parameters, [](const Parameter& parameter) {
      return parameter.is_variadic || parameter.default_value != InitializerId::none;
    });
    if (needs_none && found == FunctionId::none) found = id;
  }
  return found;
}

bool is_view(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  switch (shape.kind) {
    case TypeKind::reference: return !shape.is_const;
    case TypeKind::function: return shape.is_closure;
    case TypeKind::nominal: return program.nominals[shape.nominal()].is_view;
    case TypeKind::parameter: return program.generics[shape.generic()].is_view;
    case TypeKind::projection: return program.associated_types[shape.associated()].is_view;
    case TypeKind::array:
    case TypeKind::tuple:
    case TypeKind::optional: return holds_view(program, type);
    default: return false;
  }
}

bool is_sized(const Program& program, TypeId type) {
  const TypeKind kind = program.types[type].kind;
  return kind != TypeKind::str && kind != TypeKind::cstr && kind != TypeKind::slice && kind != TypeKind::trait;
}

bool can_stand_for(const Program& program, const Generic& generic, TypeId type) {
  return is_sized(program, type) || (generic.takes_traits && program.types[type].kind == TypeKind::trait);
}

bool is_true_reference(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  return shape.kind == TypeKind::reference &&
         (is_sized(program, shape.inner()) || program.types[shape.inner()].kind == TypeKind::trait);
}

bool is_ref_parameter(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  return shape.kind == TypeKind::parameter && program.generics[shape.generic()].is_ref;
}

bool is_opaque(const Program& program, TypeId type) {
  const TypeKind kind = program.types[type].kind;
  return kind == TypeKind::parameter || kind == TypeKind::projection;
}

bool any_part(const Program& program, TypeId type, llvm::function_ref<bool(TypeId)> test) {
  llvm::SmallDenseSet<TypeId, 8> seen;
  llvm::SmallVector<TypeId, 8> waiting{type};
  while (!waiting.empty()) {
    const TypeId part = waiting.pop_back_val();
    if (!seen.insert(part).second) continue;
    if (test(part)) return true;
    llvm::append_range(waiting, llvm::reverse(program.types[part].args));
  }
  return false;
}

bool mentions(const Program& program, TypeId type, GenericId generic) {
  if (!program.types[type].has_parameter) return false;
  const TypeId parameter = program.types.parameter(generic);
  return any_part(program, type, [&](TypeId part) { return part == parameter; });
}

}  // namespace dz::declare
