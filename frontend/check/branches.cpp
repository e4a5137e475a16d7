// `if` and conditions.
#include "frontend/check/branches.h"

#include "frontend/check/conversions.h"
#include "frontend/check/waiting.h"

namespace dz::check {

ExprId check_condition(Context& c, NodeId node) {
  const ExprId condition = check_operand(c, node);
  if (converts(c, condition, TypeId::bool_)) return condition;
  const TypeId type = c.type_of(condition);
  Diagnostic& diagnostic =
      c.error(Code::ConditionNotBool, c.span_of(condition), "a condition must be a `bool`, but this is `{0}`", type);
  if (is_number(type)) diagnostic.help("compare it: `!= 0`");
  if (is_optional(c, type)) diagnostic.help("test it with `!= none`, or take its value with `if let`");
  if (is_pointer(c, type) || is_handle(c, type))
    diagnostic.help("test it with `!= null`, or reach its target with `if let`");
  return c.invalid(c.span_of(condition));
}

Branches check_branches(Context& c, syntax::If node, TypeId wanted, llvm::function_ref<ExprId(TypeId)> check_then) {
  if (node.otherwise == NodeId::none) return {check_then(TypeId::void_), ExprId::none, TypeId::void_};
  std::array<ExprId, 2> arms{ExprId::none, ExprId::none};
  const TypeId type = check_siblings(
      c, {node.then_block, node.otherwise}, wanted, arms,
      [&](size_t index, TypeId hint) { return index == 0 ? check_then(hint) : check_expr(c, node.otherwise, hint); });
  return {arms[0], arms[1], type};
}

ExprId check_if(Context& c, NodeId node, TypeId wanted) {
  const auto branch = c.tree.as<syntax::If>(node);
  if (branch.binding != NodeId::none) return check_if_let(c, node, wanted);
  const ExprId condition = check_condition(c, branch.condition);
  const Branches arms =
      check_branches(c, branch, wanted, [&](TypeId hint) { return check_block(c, branch.then_block, hint); });
  return c.add(hir::If{condition, arms.then, arms.otherwise}, arms.type, c.tree.span(node));
}

}  // namespace dz::check
