#include "frontend/check/foreign_flags.h"

#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/paths.h"

namespace dz::check {
namespace {

// These operators set no bit that the enumerators lack, so C++ counts the result among the enum's values.
std::optional<uint64_t> fold(const Context& c, NodeId node, TypeId enumeration, llvm::SmallVectorImpl<NodeId>& names) {
  node = without_parens(c.tree, node);
  if (c.tree.is<syntax::Path>(node)) {
    const declare::Entity entity = peek_path(c, node);
    if (entity.kind != declare::Entity::Kind::constant) return std::nullopt;
    names.push_back(node);
    return enumerator_value(c.program.constants[entity.constant()], enumeration);
  }
  const auto binary = c.tree.try_as<syntax::Binary>(node);
  if (!binary || binary->op < BinaryOp::bit_and || binary->op > BinaryOp::bit_or) return std::nullopt;
  const std::optional<uint64_t> left = fold(c, binary->left, enumeration, names);
  const std::optional<uint64_t> right = left ? fold(c, binary->right, enumeration, names) : std::nullopt;
  if (!left || !right) return std::nullopt;
  if (binary->op == BinaryOp::bit_xor) return *left ^ *right;
  return binary->op == BinaryOp::bit_or ? *left | *right : *left & *right;
}

}  // namespace

bool joins_flags(const Context& c, NodeId node, TypeId enumeration) {
  if (!c.program.has_imports || enumeration == TypeId::none || !is_enum(c.program, enumeration)) return false;
  llvm::SmallVector<NodeId> names;
  return fold(c, node, enumeration, names).has_value() && names.size() > 1;
}

ExprId check_flags(Context& c, NodeId node, TypeId enumeration) {
  llvm::SmallVector<NodeId> names;
  const uint64_t value = fold(c, node, enumeration, names).value_or(0);
  for (const NodeId name : names) check_expr(c, name, enumeration);  // so that each counts as a use
  return c.add(hir::Scalar{value}, enumeration, c.tree.span(node));
}

}  // namespace dz::check
