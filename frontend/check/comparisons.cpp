// `==`, `!=` and the four orderings.
#include "frontend/check/alignment.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/operands.h"
#include "frontend/check/places.h"

namespace dz::check {
namespace {

constexpr bool is_equality(BinaryOp op) { return op == BinaryOp::equal || op == BinaryOp::not_equal; }

ExprId negated_for(Context& c, BinaryOp op, ExprId is_equal) {
  if (op == BinaryOp::equal || c.is_poisoned(is_equal)) return is_equal;
  return c.add(hir::Unary{UnaryOp::logical_not, is_equal}, TypeId::bool_, c.span_of(is_equal));
}

bool is_absence(const Context& c, NodeId node) {
  return c.tree.is<syntax::NoneLiteral>(node) || c.tree.is<syntax::NullLiteral>(node);
}

// `subject == none` or `subject == null`, either way round.
ExprId check_absence_test(Context& c, syntax::Binary binary, NodeId subject_node, NodeId absence, Span span) {
  const ExprId subject = check_operand(c, subject_node);
  if (c.is_poisoned(subject)) return subject;
  const TypeId type = seen_type(c, subject);
  const bool is_none = c.tree.is<syntax::NoneLiteral>(absence);
  if (is_equality(binary.op)) {
    if (is_none && is_optional(c, type)) {
      return negated_for(c, binary.op, c.add(hir::IsNone{as_place(c, subject)}, TypeId::bool_, span));
    }
    if (!is_none && (is_pointer(c, type) || is_function_pointer(c, type))) {
      const ExprId null = c.add(hir::Empty{}, type, c.tree.span(absence));
      return c.add(hir::Binary{binary.op, value_of(c, subject), null}, TypeId::bool_, span);
    }
    const auto handle = implementations_of(c.program, type, c.program.lang.nullable);
    if (!is_none && !handle.empty()) {
      const FunctionId is_null = c.program.lang.nullable_is_null;
      Candidate candidate{is_null, open_solution(c.program.functions[is_null].generics, {handle.front().self})};
      CallSite site{.span = span, .receiver = subject};
      return negated_for(c, binary.op, call_candidate(c, candidate, site));
    }
  }
  const bool is_absent_text = is_none && is_pointer(c, type) && target_kind(c, type) == TypeKind::str;
  c.error(is_absent_text ? Code::BadStrType : Code::BadOperands, binary.op_span, "`{0}` does not take `{1}` and `{2}`",
          spelling(binary.op), type, is_none ? "none" : "null")
      .note("an optional is tested with `== none`, and a pointer or handle with `== null`");
  return c.invalid(span);
}

bool compares_built_in(const Context& c, BinaryOp op, TypeId type) {
  if (type == TypeId::bool_) return is_equality(op);
  return is_number(type) || type == TypeId::char_ || type == TypeId::text || is_pointer(c, type) ||
         is_enum(c.program, type);
}

ExprId compare_by_trait(Context& c, BinaryOp op, declare::Implemented implemented, Operands operands, Span span) {
  const ExprId right = borrow(c, aligned(c, operands.right), false, c.span_of(operands.right));
  const ExprId outcome = call_trait_method(c, implemented, operands.left, right, span);
  if (is_equality(op) || c.is_poisoned(outcome)) return negated_for(c, op, outcome);
  const Nominal& ordering = c.program.nominals[c.program.lang.ordering];
  const auto equal =
      llvm::find_if(ordering.variants, [](const declare::Variant& variant) { return variant.value == 0; });
  const ExprId zero =
      c.add(hir::EnumValue{static_cast<uint32_t>(equal - ordering.variants.begin())}, ordering.self_type, span);
  return c.add(hir::Binary{op, outcome, zero}, TypeId::bool_, span);
}

}  // namespace

ExprId check_comparison(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const auto binary = c.tree.as<syntax::Binary>(node);
  const NodeId left = without_parens(c.tree, binary.left);
  const NodeId right = without_parens(c.tree, binary.right);
  if (is_absence(c, right)) return check_absence_test(c, binary, left, right, span);
  if (is_absence(c, left)) return check_absence_test(c, binary, right, left, span);

  const Operands operands = check_operands(c, left, right, TypeId::none);
  if (c.is_poisoned(operands.left) || c.is_poisoned(operands.right)) return c.invalid(span);
  const TypeId type = operand_type(c, operands.left, operands.right);
  const TraitId trait = is_equality(binary.op) ? c.program.lang.eq : c.program.lang.ord;
  if (type != TypeId::none && compares_built_in(c, binary.op, type)) {
    const hir::Binary comparison{binary.op, convert(c, operands.left, type), convert(c, operands.right, type)};
    return c.add(comparison, TypeId::bool_, span);
  }
  if (c.type_of(operands.left) == c.type_of(operands.right)) {
    const auto implementations = implementations_of(c.program, type, trait);
    if (!implementations.empty()) return compare_by_trait(c, binary.op, implementations.front(), operands, span);
  }
  Argument both[] = {{.expr = operands.left}, {.expr = operands.right}};
  if (const auto call = call_imported_operator(c, spelling(binary.op), both, span)) return *call;
  if (binary.op == BinaryOp::not_equal) {
    const std::optional<ExprId> call = call_imported_operator(c, "==", both, span);
    if (call) return negated_for(c, binary.op, convert(c, *call, TypeId::bool_));
  }
  report_operands(c, binary.op, binary.op_span, operands, trait);
  return c.invalid(span);
}

}  // namespace dz::check
