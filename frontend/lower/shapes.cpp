#include "frontend/lower/shapes.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/foreign.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::lower {

using declare::ImplId;
using declare::InitializerId;
using declare::Nominal;
using declare::TypeKind;

AddressForm address_form(const Program& program, TypeId address) {
  const declare::Type& target = program.types[program.types[address].inner()];
  switch (target.kind) {
    case TypeKind::str: return AddressForm::text;
    case TypeKind::slice: return AddressForm::slice;
    case TypeKind::trait:
      return target.trait() == program.lang.allocator ? AddressForm::allocator : AddressForm::object;
    default: return AddressForm::thin;
  }
}

bool is_runtime_type(const Program& program, TypeId type) {
  const declare::Type& shape = program.types[type];
  return shape.kind == TypeKind::nominal &&
         (shape.nominal() == program.lang.error || shape.nominal() == program.lang.source_location);
}

TypeId allocator_root(const Program& program, TypeId type) {
  while (nominal_of(program, type)->base != TypeId::none) type = base_of(program, type);
  return nominal_of(program, type)->allocator == ImplId::none ? TypeId::none : type;
}

std::optional<declare::ImplMatch> own_impl(const Program& program, TypeId type, ImplId impl) {
  if (impl == ImplId::none) return std::nullopt;
  std::optional<declare::ImplMatch> match = find_impl(program, type, program.impls[impl].trait);
  return match && match->impl == impl ? match : std::nullopt;
}

TypeList generated_parts_of(const Program& program, TypeId type) {
  const Nominal* nominal = nominal_of(program, type);
  const bool is_opaque =
      program.types[type].kind == TypeKind::range || (nominal != nullptr && nominal->imported != nullptr);
  return is_opaque ? TypeList() : declare::parts_of(program, type);
}

namespace {

// Whether `test` holds for something that a value of `type` could own, or that cannot be told.
bool may_own(const Program& program, TypeId type, llvm::function_ref<bool(TypeId)> test) {
  constexpr size_t most_visits = 256;  // types can grow without end behind pointers
  llvm::SmallSetVector<TypeId, 16> reached;
  reached.insert(type);
  for (size_t next = 0; next < reached.size(); ++next) {
    const TypeId owner = reached[next];
    const declare::Type& shape = program.types[owner];
    const Nominal* nominal = nominal_of(program, owner);
    const bool is_object = shape.kind == TypeKind::trait && shape.trait() != program.lang.allocator;
    if (next == most_visits || is_object || (nominal != nullptr && nominal->is_polymorphic)) return true;
    if (shape.kind == TypeKind::function) continue;
    TypeList parts = generated_parts_of(program, owner);
    llvm::append_range(parts, shape.args);
    if (llvm::any_of(parts, test)) return true;
    reached.insert_range(parts);
  }
  return false;
}

}  // namespace

bool may_own_itself(const Program& program, TypeId type) {
  return may_own(program, type, [&](TypeId part) { return part == type; });
}

bool Shapes::runs_own_code(TypeId type) {
  if (is_trivial(type)) return false;
  if (const auto known = own_code_.find(type); known != own_code_.end()) return known->second;
  const auto has_own_code = [&](TypeId part) {
    const Nominal* nominal = nominal_of(program_, part);
    if (nominal == nullptr) return false;
    if (nominal->module == ModuleId::std) return program_.types[part].nominal() == program_.lang.type_map;
    if (nominal->imported != nullptr) return nominal->imported->freedom != declare::Freedom::plain;
    return nominal->drop != ImplId::none || nominal->clone != ImplId::none;
  };
  const bool runs = has_own_code(type) || may_own(program_, type, has_own_code);
  return own_code_[type] = runs;
}

bool Shapes::is_trivial(TypeId type) {
  if (type <= TypeId::const_text || program_.types[type].is_address()) return true;
  if (const auto known = trivial_.find(type); known != trivial_.end()) return known->second;
  const Nominal* nominal = nominal_of(program_, type);
  const bool trivial = is_plain(program_, type) && (nominal == nullptr || !nominal->is_polymorphic) &&
                       llvm::all_of(generated_parts_of(program_, type), [&](TypeId part) { return is_trivial(part); });
  return trivial_[type] = trivial;
}

bool Shapes::is_zero_by_default(TypeId type) {
  if (const auto known = zero_.find(type); known != zero_.end()) return known->second;
  const bool zero = find_zero_by_default(type);
  return zero_[type] = zero;
}

bool Shapes::find_zero_by_default(TypeId type) {
  const declare::Type& shape = program_.types[type];
  if (shape.kind == TypeKind::reference) return shape.inner() != TypeId::cstr;
  if (shape.kind == TypeKind::optional || (shape.kind == TypeKind::array && shape.length == 0)) return true;
  if (const Nominal* nominal = nominal_of(program_, type)) {
    if (nominal->kind == Nominal::Kind::enum_) return nominal->variants.empty() || nominal->variants[0].value == 0;
    if (nominal->imported != nullptr) return nominal->imported->default_value == foreign::Type::Default::zero;
    const auto has_default = [](const declare::Field& field) { return field.default_value != InitializerId::none; };
    if ((is_class(type) && !is_trivial(type)) || nominal->allocator != ImplId::none ||
        default_constructor(program_, *nominal) != FunctionId::none || llvm::any_of(nominal->fields, has_default)) {
      return false;
    }
    if (!nominal->variants.empty()) return is_zero_by_default(payload_type(program_, type, 0));
  }
  return llvm::all_of(generated_parts_of(program_, type), [&](TypeId part) { return is_zero_by_default(part); });
}

bool Shapes::is_class(TypeId type) {
  const Nominal* nominal = nominal_of(program_, type);
  return nominal != nullptr &&
         (nominal->kind == Nominal::Kind::union_ || nominal->base != TypeId::none || !nominal->constructors.empty() ||
          nominal->is_polymorphic || nominal->clone != ImplId::none || has_mover(type));
}

bool Shapes::has_visible_husk(TypeId type) {
  if (is_trivial(type) || program_.types[type].kind == TypeKind::optional) return false;
  if (const auto known = visible_husk_.find(type); known != visible_husk_.end()) return known->second;
  const Nominal* nominal = nominal_of(program_, type);
  const bool visible =
      (nominal != nullptr && nominal->drop != ImplId::none && nominal->module != ModuleId::std) ||
      llvm::any_of(generated_parts_of(program_, type), [&](TypeId part) { return has_visible_husk(part); });
  return visible_husk_[type] = visible;
}

bool Shapes::is_managed_union(TypeId type) { return is_union(program_, type) && !is_trivial(type); }

bool Shapes::has_destructor(TypeId type) {
  const Nominal* nominal = nominal_of(program_, type);
  return nominal != nullptr && (nominal->drop != ImplId::none || nominal->is_polymorphic || is_managed_union(type));
}

// Only a `drop` can see what a move leaves behind, so a struct without one need not reset its plain fields: the nearest
// struct around it that has a `drop` does.
bool Shapes::has_mover(TypeId type) {
  const Nominal* nominal = nominal_of(program_, type);
  if (nominal == nullptr) return false;
  if (nominal->drop != ImplId::none || is_managed_union(type)) return true;
  return llvm::any_of(llvm::seq<uint32_t>(0, nominal->fields.size()), [&](uint32_t i) {
    return nominal->fields[i].default_value != InitializerId::none && !is_trivial(field_type(program_, type, i));
  });
}

bool Shapes::has_copier(TypeId type) {
  const Nominal* nominal = nominal_of(program_, type);
  if (nominal == nullptr) return false;
  return is_managed_union(type) ? is_cloneable(program_, type) : own_impl(program_, type, nominal->clone).has_value();
}

}  // namespace dz::lower
