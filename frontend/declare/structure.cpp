#include "frontend/declare/structure.h"

#include <llvm/Support/MathExtras.h>

#include "frontend/declare/foreign.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

constexpr uint64_t saturated_bytes = (uint64_t{1} << 40U) - 1;
// Generic structs can multiply the distinct types inside a value far faster than its depth grows.
constexpr uint32_t max_distinct_parts = 1U << 18U;
constexpr uint32_t max_distinct_parts_after_error = 256;

uint64_t own_bytes(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  const uint32_t pointer_bits = program.input.pointer_bits;
  switch (shape.kind) {
    case TypeKind::integer:
    case TypeKind::floating: return bit_width(type, pointer_bits) / 8;
    case TypeKind::char_: return 4;
    case TypeKind::reference:
    case TypeKind::pointer: {
      const bool has_length = shape.inner() == TypeId::str || program.types[shape.inner()].kind == TypeKind::slice;
      return pointer_bits / (has_length ? 4 : 8);
    }
    case TypeKind::function: return pointer_bits / (shape.is_closure ? 4 : 8);
    case TypeKind::optional: return 1;
    case TypeKind::nominal: {
      const Nominal& nominal = program.nominals[shape.nominal()];
      if (nominal.kind == Nominal::Kind::enum_) return bit_width(nominal.backing, pointer_bits) / 8;
      return nominal.kind == Nominal::Kind::union_ ? 1 : 0;
    }
    default: return 0;
  }
}

// Its parts aside.
bool adds_no_alignment(const Program& program, TypeId type) {
  const Nominal* nominal = nominal_of(program, type);
  if (nominal == nullptr) {
    return llvm::is_contained({TypeId::bool_, TypeId::i8, TypeId::u8}, type) ||
           llvm::is_contained({TypeKind::array, TypeKind::tuple, TypeKind::optional}, program.types[type].kind);
  }
  if (nominal->kind == Nominal::Kind::enum_) return adds_no_alignment(program, nominal->backing);
  return nominal->kind == Nominal::Kind::struct_ && !nominal->is_polymorphic && nominal->allocator == ImplId::none &&
         nominal->alignment <= 1 &&
         llvm::all_of(nominal->fields, [](const Field& field) { return field.alignment <= 1; });
}

Structure own_structure(const Program& program, TypeId type) {
  Structure own;
  own.is_plain = !is_opaque(program, type);
  own.is_byte_aligned = adds_no_alignment(program, type);
  if (const Nominal* nominal = nominal_of(program, type)) {
    own.has_drop = nominal->drop != ImplId::none;
    own.has_own_drop = own.has_drop && nominal->module != ModuleId::std;
    own.has_virtual = nominal->is_polymorphic;
    own.is_abstract = nominal->is_abstract;
    own.is_plain = nominal->drop == ImplId::none && nominal->clone == ImplId::none &&
                   llvm::none_of(nominal->fields, [](const Field& field) { return field.is_own; });
  }
  return own;
}

Structure imported_structure(const foreign::Type& type) {
  Structure whole;
  whole.least_bytes = std::clamp<uint64_t>(type.size, 1, saturated_bytes);
  whole.is_plain = type.freedom == Freedom::plain;
  whole.has_drop = type.has_destructor;
  whole.is_byte_aligned = type.alignment == 1;
  return whole;
}

// Nothing if the type is endless. Only complete answers are cached, so they do not depend on who asked first.
std::optional<Structure> sum_up(const Program& program, TypeId type, uint32_t depth, uint32_t& budget) {
  if (const uint64_t cached = program.tables->structures.get(type)) {
    const auto known = std::bit_cast<Structure>(cached);
    return known.is_endless ? std::nullopt : std::optional(known);
  }
  if (const foreign::Type* imported = imported_class(program, type)) return imported_structure(*imported);
  if (depth > max_value_depth || budget == 0) return std::nullopt;
  --budget;

  const Type& shape = program.types[type];
  const Nominal* nominal = nominal_of(program, type);
  const bool overlaps = nominal != nullptr && nominal->kind == Nominal::Kind::union_;
  // An abstract field that no type argument put there was reported where it is declared.
  const bool shows_abstract_parts = !shape.args.empty();
  bool is_base = nominal != nullptr && nominal->base != TypeId::none;
  Structure sum = own_structure(program, type);
  uint64_t bytes = 0;
  for (const TypeId part : parts_of(program, type)) {
    const std::optional<Structure> inner = sum_up(program, part, depth + 1, budget);
    if (!inner || inner->depth == max_value_depth) return std::nullopt;
    bytes = overlaps ? std::max<uint64_t>(bytes, inner->least_bytes)
                     : std::min<uint64_t>(bytes + inner->least_bytes, saturated_bytes);
    sum.depth = std::max<uint64_t>(sum.depth, inner->depth + 1);
    sum.is_plain &= inner->is_plain;
    sum.has_drop |= inner->has_drop;
    sum.has_own_drop |= inner->has_own_drop;
    sum.has_virtual |= inner->has_virtual;
    if (nominal == nullptr || !nominal->is_packed) sum.is_byte_aligned &= inner->is_byte_aligned;
    if (shows_abstract_parts && !is_base) sum.is_abstract |= inner->is_abstract;
    is_base = false;
  }
  if (nominal != nullptr) {
    bytes = std::max<uint64_t>(bytes, nominal->alignment);
    for (const Field& field : nominal->fields) bytes = std::max<uint64_t>(bytes, field.alignment);
  }
  if (shape.kind == TypeKind::array) bytes = llvm::SaturatingMultiply(bytes, shape.length);
  sum.least_bytes = std::clamp<uint64_t>(llvm::SaturatingAdd(bytes, own_bytes(program, type)), 1, saturated_bytes);
  program.tables->structures.set(type, std::bit_cast<uint64_t>(sum));
  return sum;
}

}  // namespace

Structure structure_of(const Program& program, TypeId type) {
  assert(program.tables->types_complete);
  uint32_t budget = program.tables->has_endless_declaration ? max_distinct_parts_after_error : max_distinct_parts;
  if (const std::optional<Structure> sum = sum_up(program, type, 0, budget)) return *sum;
  constexpr Structure endless{.is_endless = true};
  program.tables->structures.set(type, std::bit_cast<uint64_t>(endless));
  return endless;
}

TypeList parts_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  switch (shape.kind) {
    case TypeKind::array:
    case TypeKind::tuple:
    case TypeKind::optional: return TypeList(shape.args);
    case TypeKind::range: return {shape.inner(), shape.inner()};
    case TypeKind::nominal: break;
    default: return {};
  }
  const Nominal& nominal = program.nominals[shape.nominal()];
  TypeList parts;
  if (nominal.kind == Nominal::Kind::enum_) return parts;
  if (nominal.base != TypeId::none) parts.push_back(substitute(program, nominal.base, shape.args));
  for (const Field& field : nominal.fields) parts.push_back(substitute(program, field.type, shape.args));
  for (const Variant& variant : nominal.variants) parts.push_back(substitute(program, variant.payload, shape.args));
  return parts;
}

bool is_plain(const Program& program, TypeId type) {
  return type <= TypeId::const_text || structure_of(program, type).is_plain;
}

bool has_drop(const Program& program, TypeId type) {
  return type > TypeId::const_text && structure_of(program, type).has_drop;
}

uint64_t least_size(const Program& program, TypeId type) { return structure_of(program, type).least_bytes; }

bool has_own_drop(const Program& program, TypeId type) {
  return type > TypeId::const_text && structure_of(program, type).has_own_drop;
}

TypeId abstract_part(const Program& program, TypeId type) {
  if (type <= TypeId::const_text || !structure_of(program, type).is_abstract) return TypeId::none;
  const Nominal* nominal = nominal_of(program, type);
  if (nominal != nullptr && nominal->is_abstract) return type;
  const TypeList parts = parts_of(program, type);
  for (const TypeId part : llvm::reverse(parts)) {  // a base may be abstract, and comes first
    if (const TypeId found = abstract_part(program, part); found != TypeId::none) return found;
  }
  return TypeId::none;
}

}  // namespace dz::declare
