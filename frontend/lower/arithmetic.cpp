// Built-in operators and numeric casts. What C++ leaves undefined goes through a helper, unless a constant rules it
// out.
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/builder.h"

namespace dz::lower {
namespace {

std::optional<declare::Constant> constant_of(const Builder& b, NodeId node) {
  const std::optional<uint64_t> bits = b.scalar_of(node);
  if (!bits) return std::nullopt;
  return declare::Constant{b.type_of(node), *bits};
}

}  // namespace

NodeId Builder::unary(UnaryOp op, NodeId operand) {
  if (const auto constant = constant_of(*this, operand)) {
    if (const auto folded = fold_unary(program, op, *constant)) return scalar(folded->type, folded->bits);
  }
  const ir::Node& node = definition[operand];
  if (op == UnaryOp::logical_not && node.op == Op::unary) return definition.operand(operand);
  if (op == UnaryOp::logical_not && node.op == Op::binary) {
    const auto inner = node.detail_as<BinaryOp>();
    if (inner == BinaryOp::equal || inner == BinaryOp::not_equal) {
      return add(Op::binary, TypeId::bool_, {definition.operand(operand, 0), definition.operand(operand, 1)}, 0,
                 inner == BinaryOp::equal ? BinaryOp::not_equal : BinaryOp::equal);
    }
  }
  return add(Op::unary, node.type, operand, 0, op);
}

NodeId Builder::binary(BinaryOp op, NodeId left, NodeId right) {
  if (type_of(left) == TypeId::never) return left;
  if (type_of(right) == TypeId::never) return sequence(left, right);
  if (const auto a = constant_of(*this, left), b = constant_of(*this, right); a && b) {
    if (const auto folded = fold_binary(program, op, *a, *b)) return scalar(folded->type, folded->bits);
  }
  if (is_comparison(op)) return compare(op, left, right);
  if (declare::is_integer(type_of(left))) return integer_binary(op, left, right);
  return add(Op::binary, type_of(left), {left, right}, 0, op);
}

NodeId Builder::compare(BinaryOp op, NodeId left, NodeId right) {
  const declare::Type& type = types[type_of(left)];
  const AddressForm form = type.is_address() ? address_form(program, type_of(left)) : AddressForm::thin;
  if (form == AddressForm::text && type.kind == declare::TypeKind::reference) {
    if (op != BinaryOp::equal && op != BinaryOp::not_equal) {
      return binary(op, helper(Helper::compare_text, TypeId::i32, {left, right}), scalar(TypeId::i32, 0));
    }
    const NodeId equal = helper(Helper::equal_text, TypeId::bool_, {left, right});
    return op == BinaryOp::equal ? equal : unary(UnaryOp::logical_not, equal);
  }
  const bool is_order = op != BinaryOp::equal && op != BinaryOp::not_equal;
  const auto comparable = [&](NodeId value) {
    const TypeId erased = types.pointer(TypeId::void_, false);
    if (form != AddressForm::thin && form != AddressForm::allocator) {
      const Part address = form == AddressForm::object ? Part::object : Part::ptr;
      value = definition[value].op == Op::zero ? add(Op::zero, erased) : part(value, address, erased);
    }
    // C++ orders only pointers into one array.
    return type.is_address() && is_order ? add(Op::cast, TypeId::usize, value) : value;
  };
  return add(Op::binary, TypeId::bool_, {comparable(left), comparable(right)}, 0, op);
}

NodeId Builder::integer_binary(BinaryOp op, NodeId left, NodeId right) {
  const TypeId type = type_of(left);
  const std::optional<uint64_t> constant = scalar_of(right);
  if (op == BinaryOp::divide || op == BinaryOp::remainder) {
    if (!constant || *constant == 0 || (is_signed(type) && *constant == UINT64_MAX)) {
      return helper(op == BinaryOp::divide ? Helper::divide : Helper::remainder, type, {left, right});
    }
  } else if (is_shift(op)) {
    if (!constant || (op == BinaryOp::shift_left && is_signed(type))) {
      return helper(op == BinaryOp::shift_left ? Helper::shift_left : Helper::shift_right, type, {left, right});
    }
    right = scalar(TypeId::i32, *constant % bit_width(type, program.input.pointer_bits));
  }
  return add(Op::binary, type, {left, right}, 0, op);
}

NodeId Builder::cast(NodeId value, TypeId type) {
  const TypeId from = type_of(value);
  if (from == type || from == TypeId::never) return value;
  if (const auto constant = constant_of(*this, value)) {
    if (const auto folded = fold_cast(program, *constant, type)) return scalar(type, folded->bits);
  }
  if (is_float(from) && is_integer(type)) return helper(Helper::to_integer, type, value);
  if (type == TypeId::char_ && from != TypeId::u8) return helper(Helper::to_char, type, value);
  return add(Op::cast, type, value);
}

}  // namespace dz::lower
