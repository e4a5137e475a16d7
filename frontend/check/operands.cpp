#include "frontend/check/operands.h"

#include "frontend/check/expressions.h"
#include "frontend/check/foreign_advice.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/impls.h"

namespace dz::check {
namespace {

ExprId check_beside(Context& c, NodeId node, ExprId other) {
  const TypeId type = seen_type(c, other);
  // A string literal beside a `^str` or `&cstr` stays text, which those do not compare with.
  const bool gives_no_hint = type == TypeId::never || type == TypeId::void_ ||
                             (takes_string_literal(c, type) && waiting_of(c, node) == Waiting::text);
  return check_operand(c, node, gives_no_hint ? TypeId::none : type);
}

void explain_operands(const Context& c, Diagnostic& diagnostic, BinaryOp op, TypeId left, TypeId right, TraitId trait) {
  const NominalId string = c.program.lang.string;
  if (is_number(left) && is_number(right) && left != right) {
    diagnostic.help("numbers never convert implicitly: convert one side with `as`");
  } else if (is_optional(c, left) || is_optional(c, right)) {
    diagnostic.help(is_comparison(op)
                        ? "an optional compares only with `none`: take its value out with `or` or `if let`"
                        : "it may be `none`: take its value out with `or` or `if let`");
  } else if (is_comparison(op) &&
             ((is_instance(c, left, string) && is_text(right)) || (is_text(left) && is_instance(c, right, string)))) {
    diagnostic.help("call `.as_str()` on the `String`");
  } else if (op == BinaryOp::add && (is_text(left) || is_instance(c, left, string))) {
    diagnostic.help("join text with `format!(\"{}{}\", a, b)`, or append to a `String` with `push_str`");
  } else if (is_pointer(c, left) && (op == BinaryOp::add || op == BinaryOp::subtract)) {
    diagnostic.help("pointers have no arithmetic: take the address of an element, as in `&p[n]`");
  } else if (trait != TraitId::none && nominal_of(c.program, left) &&
             implementations_of(c.program, left, trait).empty()) {
    diagnostic.note(c.words("`{0}` does not implement `{1}`", left, c.program.traits[trait].name));
  } else if (trait != TraitId::none && nominal_of(c.program, left)) {
    for (const declare::Implemented implemented : implementations_of(c.program, left, trait)) {
      const llvm::ArrayRef<TypeId> args = c.types[implemented.trait].args;
      if (!args.empty()) diagnostic.note(c.words("`{0}` has `{1}` for `{2}`", left, spelling(op), args.front()));
    }
  }
}

}  // namespace

Operands check_operands(Context& c, NodeId left, NodeId right, TypeId wanted) {
  const Waiting waiting = waiting_of(c, left);
  if (waiting != Waiting::no && waiting_of(c, right) < waiting) {
    const ExprId leader = check_operand(c, right, wanted);
    return {check_beside(c, left, leader), leader};
  }
  const ExprId leader = check_operand(c, left, waiting == Waiting::no ? TypeId::none : wanted);
  return {leader, check_beside(c, right, leader)};
}

TypeId operand_type(const Context& c, ExprId left, ExprId right) {
  const auto plain = [&](ExprId operand) {
    const TypeId type = c.type_of(operand);
    return type == TypeId::const_text ? TypeId::text : without_mut(c, type);
  };
  const TypeId first = plain(left);
  const TypeId second = plain(right);
  if (first == TypeId::never) return second;
  return first == second || second == TypeId::never ? first : TypeId::none;
}

void report_operands(const Context& c, BinaryOp op, Span op_span, Operands operands, TraitId trait) {
  if (c.is_poisoned(operands.left) || c.is_poisoned(operands.right)) return;
  const TypeId left = c.type_of(operands.left);
  const TypeId right = c.type_of(operands.right);
  if (trait != TraitId::none && is_opaque(c.program, left) && implementations_of(c.program, left, trait).empty()) {
    c.error(Code::BoundNotMet, op_span, "no bound of `{0}` gives it the operator `{1}`", left, spelling(op))
        .help(c.words("add the bound `{0}: {1}`", left, c.program.traits[trait].name));
    return;
  }
  Diagnostic& diagnostic =
      c.error(Code::BadOperands, op_span, "`{0}` does not take `{1}` and `{2}`", spelling(op), left, right)
          .also(c.span_of(operands.left), c.words("`{0}`", left))
          .also(c.span_of(operands.right), c.words("`{0}`", right));
  explain_operands(c, diagnostic, op, left, right, trait);
  explain_imported_operands(c, diagnostic, op, left, right);
}

}  // namespace dz::check
