// Default values, and the initializers of fields, parameters and constants, which are lowered where they are used.
#include <llvm/ADT/SmallBitVector.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/foreign.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::InitializerId;
using declare::Nominal;
using declare::TypeKind;

// Past these a default is a call of a function that gives it, so that the code stays in proportion to the source.
constexpr int most_spelled_parts = 32;
constexpr size_t deepest_splice = 4;

Item default_item(TypeId type, Defaults which) {
  return Item::of_type(which == Defaults::all ? ItemKind::default_value : ItemKind::husk_value, type);
}

bool is_small(Builder& b, TypeId type, int& budget) {
  if (--budget < 0) return false;
  if (b.shapes.is_zero_by_default(type) || imported_class(b.program, type) != nullptr) return true;
  TypeList parts = generated_parts_of(b.program, type);
  if (is_union(b.program, type)) parts.truncate(1);
  return llvm::all_of(parts, [&](TypeId part) { return is_small(b, part, budget); });
}

FunctionId constructor_for(const Builder& b, TypeId type, Defaults which) {
  const Nominal* nominal = nominal_of(b.program, type);
  return nominal != nullptr && which == Defaults::all ? default_constructor(b.program, *nominal) : FunctionId::none;
}

NodeId splice(Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args, std::optional<Site> call_site) {
  const hir::Body& body = b.lowering.bodies[initializer];
  Frame frame(b, body, args);
  frame.call_site = call_site;
  const auto of = b.program.initializers[initializer].of;
  const bool is_of_constant =
      of == declare::Initializer::Of::constant || of == declare::Initializer::Of::associated_constant;
  if (is_of_constant && is_view(b.program, b.program.initializers[initializer].type))
    frame.temporary_extent = constant_extent(b, initializer, args);
  b.spliced.push_back(initializer);
  const NodeId value = lower_value(frame, body.root);
  b.spliced.pop_back();
  return value;
}

// A tuple, or a struct without a hidden table pointer whose fields can be referred to.
bool has_only_fields(const Program& program, TypeId type) {
  if (!is_struct(program, type)) return program.types[type].kind == TypeKind::tuple;
  const auto is_packed = [&](declare::FieldPlace field) { return nominal_of(program, field.owner)->is_packed; };
  return !nominal_of(program, type)->is_polymorphic && allocator_root(program, type) == TypeId::none &&
         llvm::none_of(all_fields(program, type), is_packed);
}

void emplace_fields(Builder& b, NodeId place, const ir::Node& literal, Nodes& statements) {
  const Nodes parts(b.definition.operands(literal));
  const llvm::SmallVector<uint32_t, 8> slots(b.definition.slot_lists[literal.slots]);
  const TypeId type = b.type_of(place);
  const auto fields =
      is_struct(b.program, type) ? all_fields(b.program, type) : llvm::SmallVector<declare::FieldPlace, 8>();
  for (const auto [index, part] : llvm::enumerate(parts)) {
    const uint32_t slot = slots.empty() ? index : slots[index];
    emplace_parts(b, fields.empty() ? b.field(place, slot) : b.field(place, fields[slot]), part, statements);
  }
}

}  // namespace

NodeId initial_value(Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args,
                     std::optional<Site> call_site) {
  const bool is_leaf = b.lowering.bodies[initializer].exprs.size() == 1;
  // What a default argument views may be a temporary, which must outlast the call.
  const declare::Initializer& declared = b.program.initializers[initializer];
  const bool lends = declared.of == declare::Initializer::Of::parameter && is_view(b.program, declared.type);
  if (!llvm::is_contained(b.spliced, initializer) && (is_leaf || lends || b.spliced.size() < deepest_splice)) {
    return splice(b, initializer, args, call_site);
  }
  return b.call_item(Item::of(b.program, ItemKind::initializer, initializer, args),
                     substitute(b.program, declared.type, args));
}

bool is_constant(const Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args, bool is_data) {
  Builder trial(b.lowering, b.shapes, b.definition.item);
  trial.is_data = is_data;
  trial.spliced = b.spliced;
  return trial[initial_value(trial, initializer, args)].is_constant;
}

NodeId field_default(Builder& b, TypeId owner, uint32_t index, Defaults which) {
  const InitializerId initializer = nominal_of(b.program, owner)->fields[index].default_value;
  const llvm::ArrayRef<TypeId> args = b.types[owner].args;
  if (initializer != InitializerId::none && (which == Defaults::all || is_constant(b, initializer, args, false))) {
    return initial_value(b, initializer, args);
  }
  return default_value(b, field_type(b.program, owner, index), which);
}

NodeId build_struct(Builder& b, TypeId type, Operands fields, Defaults which) {
  if (imported_class(b.program, type) != nullptr) return imported_literal(b, type, fields);
  const auto places = all_fields(b.program, type);
  llvm::SmallBitVector given(places.size());
  for (const uint32_t slot : fields.slots) given.set(slot);
  for (const auto [slot, place] : llvm::enumerate(places)) {
    if (!given[slot]) fields.add(slot, field_default(b, place.owner, place.index, which));
  }
  if (const TypeId root = allocator_root(b.program, type); root != TypeId::none) {
    for (uint32_t& slot : fields.slots) ++slot;
    fields.add(0, table_address(b, root, b.types.trait(b.program.lang.allocator)));
  }
  return b.add_slotted(Op::build, type, fields);
}

NodeId spelled_default(Builder& b, TypeId type, Defaults which) {
  if (b.shapes.is_zero_by_default(type)) return b.add(Op::zero, type);
  const declare::Type& shape = b.types[type];
  if (shape.kind == TypeKind::reference) return b.text(type, NameId::empty);
  if (shape.kind == TypeKind::array) {
    const TypeId maker = b.types.function({}, shape.inner(), false, false);
    return b.helper(Helper::filled, type, b.item_address(default_item(shape.inner(), which), maker));
  }
  if (shape.kind == TypeKind::tuple) {
    Nodes parts;
    for (const TypeId part : shape.args) parts.push_back(default_value(b, part, which));
    return b.add(Op::build, type, parts);
  }
  if (imported_class(b.program, type) != nullptr) return imported_default(b, type, which);
  const Nominal& nominal = *nominal_of(b.program, type);
  if (nominal.kind == Nominal::Kind::enum_) return b.scalar(type, nominal.variants.front().value);
  if (nominal.kind == Nominal::Kind::union_) {
    return b.add(Op::build, type, default_value(b, payload_type(b.program, type, 0), which));
  }
  if (const FunctionId constructor = constructor_for(b, type, which); constructor != FunctionId::none) {
    return call(b, {b.position}, constructor, shape.args, {});
  }
  return build_struct(b, type, {}, which);
}

NodeId default_value(Builder& b, TypeId type, Defaults which) {
  int budget = most_spelled_parts;
  if (constructor_for(b, type, which) != FunctionId::none || is_small(b, type, budget))
    return spelled_default(b, type, which);
  return b.call_item(default_item(type, which), type);
}

bool is_large(const Builder& b, TypeId type) {
  constexpr uint64_t largest_on_stack = uint64_t{16} << 10U;
  return least_size(b.program, type) > largest_on_stack;
}

void emplace_parts(Builder& b, NodeId place, NodeId value, Nodes& statements) {
  const TypeId type = b.type_of(place);
  const ir::Node node = b[value];
  const ItemKind callee = node.op == Op::call ? b.uses[node.data].kind : ItemKind::function;
  if (!is_large(b, type)) {
    statements.push_back(b.emplace(place, value));
    return;
  }
  if (node.op == Op::zero) {
    statements.push_back(b.helper(Helper::fill, TypeId::void_, b.address(place, true)));
  } else if (node.op == Op::helper && node.detail_as<Helper>() == Helper::filled) {
    statements.push_back(b.helper(Helper::fill, TypeId::void_, {b.address(place, true), b.definition.operand(value)}));
  } else if (callee == ItemKind::default_value || callee == ItemKind::husk_value) {
    emplace_parts(b, place,
                  spelled_default(b, type, callee == ItemKind::default_value ? Defaults::all : Defaults::constant),
                  statements);
  } else if (node.op == Op::build && has_only_fields(b.program, type)) {
    emplace_fields(b, place, node, statements);
  } else {
    statements.push_back(b.emplace(place, value));
  }
}

}  // namespace dz::lower
