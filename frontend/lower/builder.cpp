#include "frontend/lower/builder.h"

#include <algorithm>

#include "frontend/declare/type_queries.h"

namespace dz::lower {

using Access = ir::Local::Access;
using ir::Extent;

Builder::Builder(const Lowering& lowering, Shapes& shapes, Item item)
    : lowering(lowering), program(lowering.program), types(program.types), shapes(shapes), uses(program) {
  definition.item = item;
}

ir::Definition Builder::finish() {
  definition.uses = uses.take();
  return std::move(definition);
}

NodeId Builder::add_node(Op op, TypeId type, llvm::ArrayRef<NodeId> operands, uint64_t data, uint8_t detail) {
  uses.handle(type);
  return definition.nodes.add({.op = op,
                               .detail = detail,
                               .is_constant = is_constant(op, type, operands),
                               .type = type,
                               .position = position,
                               .operands = definition.operand_lists.add(operands),
                               .slots = {},
                               .data = data});
}

bool Builder::is_constant(Op op, TypeId type, llvm::ArrayRef<NodeId> operands) const {
  const auto constant = [&](NodeId node) { return node != NodeId::none && definition[node].is_constant; };
  switch (op) {
    case Op::temporary: return is_data && constant(operands[0]) && shapes.is_trivial(type);
    case Op::address:
    case Op::same:
    case Op::array_data:
    case Op::build: return llvm::all_of(operands, constant);
    default: return op < Op::local;
  }
}

NodeId Builder::add_slotted(Op op, TypeId type, const Operands& operands, uint64_t data, uint8_t detail) {
  const NodeId node = add_node(op, type, operands.values, data, detail);
  if (!std::ranges::is_sorted(operands.slots)) definition.nodes[node].slots = definition.slot_lists.add(operands.slots);
  return node;
}

NodeId Builder::retype(NodeId value, TypeId type) {
  return type_of(value) == type ? value : add(Op::same, type, value);
}

NodeId Builder::c_string(llvm::StringRef text) {
  return this->text(types.const_reference(TypeId::cstr), program.names.intern(text));
}

std::optional<uint64_t> Builder::scalar_of(NodeId node) const {
  return definition[node].op == Op::scalar ? std::optional(definition[node].data) : std::nullopt;
}

ir::LocalId Builder::new_local(TypeId type, Access access, NameId name) {
  uses.handle(type);
  // A move changes even an immutable local.
  return definition.locals.add({name, type, shapes.is_trivial(type) ? access : Access::shared});
}

NodeId Builder::temporary(NodeId value, Extent extent) {
  if (!shapes.is_trivial(type_of(value))) ++managed_temporaries;
  if (extent >= Extent::block) ++block_temporaries;
  return add(Op::temporary, type_of(value), value, no_index, extent);
}

NodeId Builder::field(NodeId base, uint32_t index) {
  const TypeId owner = type_of(base);
  const bool is_tuple = types[owner].kind == declare::TypeKind::tuple;
  return add(Op::field, is_tuple ? types[owner].args[index] : field_type(program, owner, index), base, index);
}

NodeId Builder::field(NodeId base, declare::FieldPlace field) {
  return this->field(type_of(base) == field.owner ? base : add(Op::base_part, field.owner, base), field.index);
}

NodeId Builder::payload(NodeId place, uint32_t variant) {
  return add(Op::payload, payload_type(program, type_of(place), variant), place, variant);
}

NodeId Builder::deref(NodeId pointer) {
  const TypeId target = types[type_of(pointer)].inner();
  if (definition[pointer].op == Op::to_base) return add(Op::base_part, target, deref(definition.operand(pointer)));
  if (definition[pointer].op == Op::address && type_of(definition.operand(pointer)) == target) {
    return definition.operand(pointer);
  }
  return add(Op::deref, target, pointer);
}

NodeId Builder::address(NodeId place, bool is_mut) {
  const NodeId node = add(Op::address, types.reference(type_of(place), is_mut), place);
  // Reading a static is not constant, but its address is, unless each thread has its own.
  if (definition[place].op == Op::global) definition.nodes[node].is_constant = definition[place].detail != 0;
  return node;
}

NodeId Builder::read(NodeId place) {
  const ir::Node node = definition[place];
  if (node.op == Op::temporary && node.local() == ir::LocalId::none) return definition.operand(place);
  if (!is_place(node.op)) return place;
  if (!shapes.is_trivial(node.type)) {
    uses.add(Item::of_type(ItemKind::copier, node.type));
    return add(Op::copy, node.type, place);
  }
  // A part of a trivial value needs no home for the whole.
  if (node.op == Op::field && shapes.is_trivial(type_of(definition.operand(place)))) {
    const NodeId base = definition.operand(place);
    if (const NodeId value = read(base); value != base) return add(Op::field, node.type, value, node.data);
  }
  return place;
}

NodeId Builder::move(NodeId place) {
  const ir::Node& node = definition[place];
  const bool is_unnamed = node.op == Op::temporary && node.local() == ir::LocalId::none;
  if (is_unnamed || !is_place(node.op) || shapes.is_trivial(node.type)) return read(place);
  return add(Op::move, node.type, place);
}

NodeId Builder::helper(Helper helper, TypeId type, llvm::ArrayRef<NodeId> arguments) {
  return add(Op::helper, type, arguments, 0, helper);
}

NodeId Builder::call_item(Item item, TypeId result, const Operands& arguments, ir::Dispatch dispatch) {
  return add_slotted(Op::call, result, arguments, uses.add(item), static_cast<uint8_t>(dispatch));
}

NodeId Builder::assign(NodeId place, NodeId value) { return add(Op::assign, TypeId::void_, {value, place}); }

NodeId Builder::increment(NodeId place) {
  return add(Op::update, TypeId::void_, {scalar(type_of(place), 1), place}, 0, BinaryOp::add);
}

NodeId Builder::scoped(Op op, llvm::ArrayRef<NodeId> statements, NodeId value) {
  Nodes operands(statements);
  operands.push_back(value);
  return add(op, value == NodeId::none ? TypeId::void_ : type_of(value), operands, position);
}

NodeId Builder::block(llvm::ArrayRef<NodeId> statements, NodeId value) { return scoped(Op::block, statements, value); }

NodeId Builder::sequence(llvm::ArrayRef<NodeId> statements, NodeId value) {
  return statements.empty() && value != NodeId::none ? value : scoped(Op::sequence, statements, value);
}

NodeId Builder::prepend(llvm::ArrayRef<NodeId> statements, NodeId body) {
  const ir::Node node = definition[body];
  if (node.op != Op::block) return block(statements, body);
  if (statements.empty()) return body;
  Nodes operands(statements);
  llvm::append_range(operands, definition.operands(node));
  return add(Op::block, node.type, operands, node.data);
}

NodeId Builder::branch(TypeId type, NodeId condition, NodeId then, NodeId otherwise) {
  return add(Op::branch, type, {condition, then, otherwise});
}

bool Builder::is_fixed(NodeId value) const {
  const ir::Node& node = definition[value];
  if (node.op == Op::same) return is_fixed(definition.operand(value));
  return node.op < Op::local || (node.op == Op::local && definition.locals[node.local()].access == Access::fixed);
}

NodeId Builder::keep(NodeId value, Nodes& statements) {
  if (is_fixed(value)) return value;
  const NodeId kept = variable(type_of(value), value, statements);
  if (shapes.is_trivial(type_of(value))) definition.locals[definition[kept].local()].access = Access::fixed;
  return kept;
}

NodeId Builder::keep_place(NodeId place, Nodes& statements) {
  const ir::Node node = definition[place];
  switch (node.op) {
    case Op::local:
    case Op::global: return place;
    case Op::temporary: return variable(node.type, definition.operand(place), statements, node.detail_as<Extent>());
    case Op::field:
    case Op::base_part: return add(node.op, node.type, keep_place(definition.operand(place), statements), node.data);
    case Op::deref: return add(Op::deref, node.type, keep(definition.operand(place), statements));
    default: {
      // The place may be writable or not. Whoever writes through the result has been checked.
      const TypeId pointer = types.pointer(node.type, true);
      return add(Op::deref, node.type, keep(add(Op::cast, pointer, address(place, false)), statements));
    }
  }
}

NodeId Builder::variable(TypeId type, NodeId value, Nodes& statements, Extent extent) {
  if (extent != Extent::scratch && !shapes.is_trivial(type)) ++managed_temporaries;
  if (extent >= Extent::block) ++block_temporaries;
  const ir::LocalId id = new_local(type, Access::shared);
  statements.push_back(add(Op::temporary, type, value, index_of(id), extent));
  return local(id);
}

}  // namespace dz::lower
