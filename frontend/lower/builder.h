// Adds nodes to the definition being lowered, folding constants and noting what each node uses.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/lower.h"
#include "frontend/lower/uses.h"

namespace dz::lower {

using ir::Helper;
using ir::NodeId;
using ir::Op;
using ir::Part;

using Nodes = llvm::SmallVector<NodeId, 8>;

// Values in order of evaluation, each with the parameter or field that it is for.
struct Operands {
  Nodes values;
  llvm::SmallVector<uint32_t, 8> slots;

  Operands() = default;
  Operands(std::initializer_list<NodeId> in_order) {
    for (const NodeId value : in_order) push(value);
  }
  void add(uint32_t slot, NodeId value) {
    slots.push_back(slot);
    values.push_back(value);
  }
  void push(NodeId value) { add(static_cast<uint32_t>(values.size()), value); }
};

class Builder {
 public:
  Builder(const Lowering& lowering, Shapes& shapes, Item item);

  const Lowering& lowering;
  const Program& program;
  const declare::Types& types;
  Shapes& shapes;
  ir::Definition definition;
  Uses uses;

  uint32_t position = 0;  // given to each new node
  bool is_data = false;   // a constant or static is being laid down, so temporaries last for ever
  uint32_t loop_count = 0;
  uint32_t managed_temporaries = 0;  // counts so far, by which callers see whether an expression made any
  uint32_t block_temporaries = 0;
  llvm::SmallVector<declare::InitializerId, 4> spliced;  // the initializers being lowered in place

  // Valid until the next node is added.
  const ir::Node& operator[](NodeId node) const { return definition[node]; }
  TypeId type_of(NodeId node) const { return definition[node].type; }
  NodeId next_node() const { return static_cast<NodeId>(definition.nodes.size()); }
  ir::Definition finish();

  template <class Detail = uint8_t>
  NodeId add(Op op, TypeId type, llvm::ArrayRef<NodeId> operands = {}, uint64_t data = 0, Detail detail = {}) {
    return add_node(op, type, operands, data, static_cast<uint8_t>(detail));
  }
  NodeId add_slotted(Op op, TypeId type, const Operands& operands, uint64_t data = 0, uint8_t detail = 0);
  // The same value, under another type that C++ spells alike or converts to by itself.
  NodeId retype(NodeId value, TypeId type);

  NodeId scalar(TypeId type, uint64_t bits) { return add(Op::scalar, type, {}, bits); }
  NodeId boolean(bool value) { return scalar(TypeId::bool_, value ? 1 : 0); }
  NodeId text(TypeId type, NameId text) { return add(Op::text, type, {}, index_of(text)); }
  NodeId c_string(llvm::StringRef text);
  NodeId item_address(Item item, TypeId type) { return add(Op::item_address, type, {}, uses.add(item)); }
  std::optional<uint64_t> scalar_of(NodeId node) const;

  ir::LocalId new_local(TypeId type, ir::Local::Access access, NameId name = NameId::none);
  NodeId local(ir::LocalId local) { return add(Op::local, definition.locals[local].type, {}, index_of(local)); }
  NodeId temporary(NodeId value, ir::Extent extent);
  NodeId field(NodeId base, uint32_t index);
  NodeId field(NodeId base, declare::FieldPlace field);  // perhaps an inherited one
  NodeId part(NodeId base, Part part, TypeId type) { return add(Op::part, type, base, 0, part); }
  NodeId payload(NodeId place, uint32_t variant);
  NodeId deref(NodeId pointer);
  NodeId address(NodeId place, bool is_mut);

  // The value in a place: a copy, or a move.
  NodeId read(NodeId place);
  NodeId move(NodeId place);

  NodeId unary(UnaryOp op, NodeId operand);
  // Any built-in operator but `&&` and `||`, with the results that Dazzle gives it.
  NodeId binary(BinaryOp op, NodeId left, NodeId right);
  NodeId cast(NodeId value, TypeId type);
  NodeId helper(Helper helper, TypeId type, llvm::ArrayRef<NodeId> arguments = {});
  NodeId call_item(Item item, TypeId result, const Operands& arguments = {}, ir::Dispatch dispatch = {});

  NodeId let(ir::LocalId local, NodeId value) { return add(Op::let, TypeId::void_, value, index_of(local)); }
  NodeId assign(NodeId place, NodeId value);
  NodeId emplace(NodeId place, NodeId value) { return add(Op::emplace, TypeId::void_, {address(place, true), value}); }
  NodeId increment(NodeId place);
  NodeId block(llvm::ArrayRef<NodeId> statements, NodeId value = NodeId::none);
  NodeId sequence(llvm::ArrayRef<NodeId> statements, NodeId value = NodeId::none);
  // `body` as a block that opens with `statements`.
  NodeId prepend(llvm::ArrayRef<NodeId> statements, NodeId body);
  NodeId branch(TypeId type, NodeId condition, NodeId then, NodeId otherwise = NodeId::none);
  NodeId return_value(NodeId value = NodeId::none) { return add(Op::return_, TypeId::never, value); }

  // Each gives a node that can be used any number of times, adding to `statements` what must be evaluated for that now.
  NodeId keep(NodeId value, Nodes& statements);
  NodeId keep_place(NodeId place, Nodes& statements);
  // A new variable that starts as `value`, or unset if that is none.
  NodeId variable(TypeId type, NodeId value, Nodes& statements, ir::Extent extent = ir::Extent::scratch);

 private:
  NodeId add_node(Op op, TypeId type, llvm::ArrayRef<NodeId> operands, uint64_t data, uint8_t detail);
  bool is_constant(Op op, TypeId type, llvm::ArrayRef<NodeId> operands) const;
  bool is_fixed(NodeId value) const;
  NodeId scoped(Op op, llvm::ArrayRef<NodeId> statements, NodeId value);
  NodeId compare(BinaryOp op, NodeId left, NodeId right);
  NodeId integer_binary(BinaryOp op, NodeId left, NodeId right);
};

// Sets the position of new nodes for as long as it lives.
class At {
 public:
  At(Builder& builder, uint32_t position) : builder_(builder), outer_(std::exchange(builder.position, position)) {}
  At(const At&) = delete;
  At& operator=(const At&) = delete;
  ~At() { builder_.position = outer_; }

 private:
  Builder& builder_;
  uint32_t outer_;
};

}  // namespace dz::lower
