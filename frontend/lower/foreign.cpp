#include "frontend/lower/foreign.h"

namespace dz::lower {
namespace {

using Default = foreign::Type::Default;
using Form = foreign::Function::Form;

// The header's spelling of a call may name types that no Dazzle value of it has.
void use_function(Builder& b, FunctionId id) {
  const declare::Function& function = b.program.functions[id];
  b.uses.add(Item::of(b.program, ItemKind::library, function.module));
  if (function.imported->form == Form::macro || function.imported->form == Form::through_macro)
    b.uses.add(Item::of(b.program, ItemKind::macro, id));
}

NodeId zero_bytes(Builder& b, TypeId type) {
  return b.shapes.is_zero_by_default(type) ? b.add(Op::zero, type) : b.helper(Helper::zeroed, type);
}

// An array is no value in C++, but the Dazzle type that its place is given is.
NodeId set_field(Builder& b, NodeId place, NodeId value) {
  if (b.type_of(value) == TypeId::never) return value;
  if (b.shapes.is_trivial(b.type_of(place))) return b.assign(place, value);
  return b.helper(Helper::assign, TypeId::void_, {b.address(place, true), value});
}

// A literal cannot name these, since they are not of a first base.
void add_fields_of_other_bases(const declare::Program& program, TypeId type,
                               llvm::SmallVectorImpl<declare::FieldPlace>& places) {
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) {
    for (const TypeId other : nominal_of(program, at)->other_bases) {
      llvm::append_range(places, all_fields(program, other));
      add_fields_of_other_bases(program, other, places);
    }
  }
}

}  // namespace

NodeId call_import(Builder& b, FunctionId id, const Operands& arguments) {
  const declare::Function& function = b.program.functions[id];
  const bool is_default = function.is_constructor && function.parameters.empty() &&
                          imported_class(b.program, function.result)->default_value != Default::none;
  if (is_default) return imported_default(b, function.result, Defaults::all);
  use_function(b, id);
  return b.add_slotted(Op::call_import, function.result, arguments, index_of(id));
}

NodeId pointed_function(Builder& b, FunctionId id, TypeId type) {
  if (b.program.functions[id].imported->form < Form::through_variable) return NodeId::none;
  use_function(b, id);
  return b.add(Op::call_import, type, {}, index_of(id), true);
}

NodeId imported_default(Builder& b, TypeId type, Defaults which) {
  const foreign::Type& imported = *imported_class(b.program, type);
  const bool is_plain = imported.freedom == declare::Freedom::plain;
  if (is_plain && which == Defaults::constant) return zero_bytes(b, type);
  switch (imported.default_value) {
    case Default::zero:
    case Default::zero_bytes: return zero_bytes(b, type);
    case Default::constructor: return b.helper(is_plain ? Helper::made_over_zeros : Helper::made, type);
    case Default::none: break;
  }
  b.definition.missing_default = type;
  return b.add(Op::same, type,
               b.helper(Helper::panic, TypeId::never, b.c_string("`" + imported.name + "` has no default")));
}

// C++17 cannot name the fields that it initialises, so they are assigned to a value that starts as zero.
NodeId imported_literal(Builder& b, TypeId type, const Operands& fields) {
  const bool starts_as_zero = is_all_fields(b.program, type);
  const NodeId start = starts_as_zero ? zero_bytes(b, type) : imported_default(b, type, Defaults::all);
  if (starts_as_zero && fields.values.empty()) return start;
  Nodes statements;
  const NodeId whole =
      b.variable(type, start, statements, b.shapes.is_trivial(type) ? ir::Extent::scratch : ir::Extent::statement);
  auto places = all_fields(b.program, type);
  add_fields_of_other_bases(b.program, type, places);
  for (uint32_t slot = 0; slot < places.size() && !starts_as_zero; ++slot) {
    const declare::Field& field = nominal_of(b.program, places[slot].owner)->fields[places[slot].index];
    const bool can_be_zeroed = field.imported->unions.empty() && !field.imported->is_const &&
                               b.shapes.is_trivial(field.type) && b.shapes.is_zero_by_default(field.type);
    if (can_be_zeroed && !llvm::is_contained(fields.slots, slot))
      statements.push_back(b.assign(b.field(whole, places[slot]), b.add(Op::zero, field.type)));
  }
  for (const auto [slot, value] : llvm::zip(fields.slots, fields.values))
    statements.push_back(set_field(b, b.field(whole, places[slot]), value));
  return b.sequence(statements, b.move(whole));
}

}  // namespace dz::lower
