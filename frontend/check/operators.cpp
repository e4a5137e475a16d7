// Arithmetic, bit and logical operators, built in and overloaded, and their compound assignments.
#include "frontend/check/alignment.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/foreign_flags.h"
#include "frontend/check/operands.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/scalars.h"

namespace dz::check {
namespace {

using declare::Constant;

TraitId trait_of(const Context& c, BinaryOp op) {
  const declare::LangItems& lang = c.program.lang;
  switch (op) {
    case BinaryOp::add: return lang.add;
    case BinaryOp::subtract: return lang.sub;
    case BinaryOp::multiply: return lang.mul;
    case BinaryOp::divide: return lang.div;
    case BinaryOp::remainder: return lang.rem;
    default: return TraitId::none;
  }
}

bool is_built_in(BinaryOp op, TypeId type) {
  if (op <= BinaryOp::divide) return is_number(type);
  if (op >= BinaryOp::logical_and) return type == TypeId::bool_;
  return is_integer(type) || (op >= BinaryOp::bit_and && type == TypeId::bool_);
}

std::optional<Constant> constant_value(const Context& c, ExprId expr) {
  const TypeId type = c.type_of(expr);
  if (const auto scalar = c.try_as<hir::Scalar>(expr)) return Constant{type, scalar->bits};
  if (const auto use = c.try_as<hir::ConstUse>(expr)) return c.program.constants[use->id].value;
  if (const auto variant = c.try_as<hir::EnumValue>(expr)) {
    return Constant{type, nominal_of(c.program, type)->variants[variant->variant].value};
  }
  if (const auto unary = c.try_as<hir::Unary>(expr)) {
    const std::optional<Constant> operand = constant_value(c, unary->operand);
    return operand ? fold_unary(c.program, unary->op, *operand) : std::nullopt;
  }
  if (const auto cast = c.try_as<hir::Cast>(expr)) {
    const std::optional<Constant> operand = constant_value(c, cast->value);
    return operand ? fold_cast(c.program, *operand, type) : std::nullopt;
  }
  const auto binary = c.try_as<hir::Binary>(expr);
  const std::optional<Constant> left = binary ? constant_value(c, binary->left) : std::nullopt;
  const std::optional<Constant> right = left ? constant_value(c, binary->right) : std::nullopt;
  return right ? fold_binary(c.program, binary->op, *left, *right) : std::nullopt;
}

void check_divisor(const Context& c, BinaryOp op, ExprId divisor) {
  if ((op != BinaryOp::divide && op != BinaryOp::remainder) || !is_integer(c.type_of(divisor))) return;
  const std::optional<Constant> value = constant_value(c, divisor);
  if (!value || value->type == TypeId::error || value->bits != 0) return;
  c.error(Code::DivisionByZero, c.span_of(divisor), "this divisor is zero")
      .note("an integer division by zero would panic");
}

// An operator with its left operand checked.
struct Operation {
  BinaryOp op;
  Span op_span;
  Span span;
  ExprId left;
  Argument right;
};

// A reference on the right stands for its target, unless only an implementation for the reference would take it.
void look_through_right(Context& c, llvm::ArrayRef<Candidate> candidates, Argument& right) {
  const TypeId type = seen_type(c, right.expr);
  const auto takes = [&](TypeId operand) {
    return llvm::any_of(candidates, [&](const Candidate& one) { return one.solution.args[1] == operand; });
  };
  if (takes(without_references(c, type)) || !(takes(type) || takes(without_mut(c, type)))) {
    right.expr = look_through(c, right.expr);
  }
}

ExprId call_operator(Context& c, Operation& operation) {
  const TraitId trait = trait_of(c, operation.op);
  Candidates candidates;
  if (trait != TraitId::none && !c.is_poisoned(operation.left)) {
    candidates = trait_candidates(c, c.type_of(operation.left), trait);
  }
  Argument& right = operation.right;
  if (right.expr == ExprId::none && waiting_of(c, right.node) == Waiting::no && !is_group(c, right.node)) {
    checked(c, right, candidates.size() == 1 ? candidates.front().solution.args[1] : TypeId::none);
  }
  if (right.expr != ExprId::none) look_through_right(c, candidates, right);

  CallSite site{.span = operation.span, .receiver = operation.left, .arguments = {right}};
  const bool is_sole = candidates.size() == 1;
  llvm::erase_if(candidates, [&](const Candidate& candidate) {
    const TypeId operand = candidate.solution.args[1];
    // `ImplicitAs` never applies to an operand.
    if (right.expr != ExprId::none && operand != TypeId::none) return !converts(c, right.expr, operand);
    // A number that is merely too large for the only implementation is DZ0502.
    if (is_sole && is_integer(operand) && waiting_of(c, right.node) == Waiting::integer) return false;
    return fit_of(c, candidate, site) == Fit::no;
  });
  if (!candidates.empty()) return call_best(c, candidates, site);
  Argument operands[] = {{.expr = operation.left}, site.arguments.front()};
  if (const auto call = call_imported_operator(c, cpp_operator(operation.op), operands, operation.span)) return *call;
  const bool has_no_type = c.is_poisoned(operation.left);
  const ExprId operand =
      look_through(c, checked(c, site.arguments.front(), has_no_type ? TypeId::error : TypeId::none));
  report_operands(c, operation.op, operation.op_span, {operation.left, operand}, trait);
  return c.invalid(operation.span);
}

ExprId apply_operator(Context& c, Operation& operation) {
  const TypeId left = c.type_of(operation.left);
  if (!is_built_in(operation.op, left) && left != TypeId::never) return call_operator(c, operation);
  const ExprId written = checked(c, operation.right, left == TypeId::never ? TypeId::none : left);
  const ExprId right = look_through(c, written);
  const TypeId type = operand_type(c, operation.left, right);
  if (c.is_poisoned(right)) return right;
  if (type == TypeId::none || !is_built_in(operation.op, type)) return call_operator(c, operation);
  check_divisor(c, operation.op, right);
  return c.add(hir::Binary{operation.op, operation.left, right}, type, operation.span);
}

// The types that an untyped number could take before `right`, as in `2.0 * force`. None if it keeps its default.
TypeList types_before(const Context& c, BinaryOp op, Waiting number, TypeId right) {
  if (is_number(right) || c.is_poisoned(right)) return {right};
  if (TypeList imported = numbers_before(c, op, right); !imported.empty()) {
    if (llvm::is_contained(imported, number == Waiting::floating ? TypeId::f64 : TypeId::i32)) imported.clear();
    return imported;
  }
  const TraitId trait = trait_of(c, op);
  if (trait == TraitId::none || right == TypeId::never || right == TypeId::void_) return {};
  const TypeId wanted = c.types.trait(trait, {right});
  const bool is_float = number == Waiting::floating;
  if (implements(c.program, is_float ? TypeId::f64 : TypeId::i32, wanted)) return {};
  TypeList fitting;
  for (uint32_t id = index_of(is_float ? TypeId::f32 : TypeId::i8); id <= index_of(TypeId::f64); ++id) {
    if (implements(c.program, static_cast<TypeId>(id), wanted)) fitting.push_back(static_cast<TypeId>(id));
  }
  return fitting;
}

// The left operand, after the right one if that is to give it its type.
ExprId check_left(Context& c, syntax::Binary binary, Argument& right, TypeId wanted) {
  const Waiting waiting = waiting_of(c, binary.left);
  if (!is_untyped_number(waiting)) return check_operand(c, binary.left);
  if (waiting_of(c, binary.right) >= waiting) return check_operand(c, binary.left, wanted);
  const TypeId other = without_references(c, c.type_of(checked(c, right, wanted)));
  const TypeList types = types_before(c, binary.op, waiting, other);
  if (types.size() <= 1) return check_operand(c, binary.left, types.empty() ? TypeId::none : types.front());
  c.error(Code::AmbiguousCall, c.tree.span(binary.left), "several number types have `{0}` with `{1}`",
          spelling(binary.op), other)
      .help("give this number a suffix");
  return check_operand(c, binary.left, TypeId::error);
}

// The count has a type of its own, and gives none to the left side.
ExprId apply_shift(Context& c, Operation& operation) {
  const ExprId left = operation.left;
  if (nominal_of(c.program, c.type_of(left)) != nullptr && c.program.has_imports) return call_operator(c, operation);
  const ExprId count = check_operand(c, operation.right.node);
  if (is_integer(c.type_of(left)) && is_integer(c.type_of(count))) {
    return c.add(hir::Binary{operation.op, left, count}, c.type_of(left), operation.span);
  }
  report_operands(c, operation.op, operation.op_span, {left, count}, TraitId::none);
  return c.invalid(operation.span);
}

// C++ has operators of their own for these. A Dazzle `impl` for the type comes first.
std::optional<ExprId> assign_by_imported_operator(Context& c, Operation& operation) {
  const TypeId type = c.type_of(operation.left);
  const Nominal* nominal = nominal_of(c.program, type);
  const TraitId trait = trait_of(c, operation.op);
  if (nominal == nullptr || nominal->imported == nullptr ||
      (trait != TraitId::none && !trait_candidates(c, type, trait).empty()))
    return std::nullopt;
  Argument& right = operation.right;
  if (waiting_of(c, right.node) == Waiting::no) right.expr = look_through(c, checked(c, right, TypeId::none));
  Argument operands[] = {{.expr = operation.left}, right};
  const auto call = call_imported_operator(c, cpp_operator(operation.op).str() + "=", operands, operation.span);
  if (call) return make_block(c, as_statement(c, *call), operation.span);
  if (!c.is_poisoned(checked(c, right, TypeId::none)) && is_writable(c, operation.left)) {
    c.error(Code::BadOperands, operation.op_span, "the headers have no `operator{0}=` for `{1}` and `{2}`",
            cpp_operator(operation.op), type, c.type_of(right.expr));
  }
  return c.invalid(operation.span);
}

TypeId wanted_number(const Context& c, TypeId wanted) {
  const TypeId type = literal_target(c, wanted);
  return is_number(type) || type == TypeId::error ? type : TypeId::none;
}

ExprId report_unary(Context& c, UnaryOp op, TypeId type, Span span) {
  if (op == UnaryOp::negate && is_opaque(c.program, type)) {
    c.error(Code::BoundNotMet, span, "no bound of `{0}` gives it the prefix operator `-`", type)
        .help(c.words("add the bound `{0}: Neg`", type));
    return c.invalid(span);
  }
  Diagnostic& diagnostic = c.error(Code::BadOperands, span, "prefix `{0}` does not take `{1}`", spelling(op), type);
  if (op == UnaryOp::logical_not && is_integer(type)) diagnostic.help("`~` flips the bits of an integer");
  if (op == UnaryOp::bit_not && type == TypeId::bool_) diagnostic.help("`!` negates a `bool`");
  return c.invalid(span);
}

}  // namespace

ExprId check_unary(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const auto [operand_node, op] = c.tree.as<syntax::Unary>(node);
  if (op == UnaryOp::negate) {
    const bool is_literal =
        c.tree.is<syntax::IntLiteral>(operand_node) || c.tree.is<syntax::FloatLiteral>(operand_node);
    if (is_literal) return check_number(c, operand_node, wanted, node);
    if (const auto number = untyped_value(c, node)) return check_untyped(c, *number, wanted, span);
  }
  const ExprId operand = check_operand(c, operand_node, wanted_number(c, wanted));
  if (c.is_poisoned(operand)) return operand;
  const TypeId type = c.type_of(operand);
  const bool is_built_in = op == UnaryOp::negate    ? is_number(type)
                           : op == UnaryOp::bit_not ? is_integer(type)
                                                    : type == TypeId::bool_;
  if (is_built_in) return c.add(hir::Unary{op, operand}, type, span);
  if (op == UnaryOp::negate) {
    const auto implementations = implementations_of(c.program, type, c.program.lang.neg);
    if (!implementations.empty()) return call_trait_method(c, implementations.front(), operand, {}, span);
  }
  Argument only{.expr = operand};
  if (const auto call = call_imported_operator(c, spelling(op), only, span)) return *call;
  return report_unary(c, op, type, span);
}

ExprId check_binary(Context& c, NodeId node, TypeId wanted) {
  const auto binary = c.tree.as<syntax::Binary>(node);
  if (is_comparison(binary.op)) return check_comparison(c, node);
  if (c.program.has_imports) {
    const TypeId target = literal_target(c, wanted);
    if (joins_flags(c, node, target)) return check_flags(c, node, target);
  }
  wanted = wanted_number(c, wanted);

  Operation operation{binary.op, binary.op_span, c.tree.span(node), ExprId::none, {.node = binary.right}};
  if (is_shift(binary.op)) {
    operation.left = check_operand(c, binary.left, wanted);
    return apply_shift(c, operation);
  }
  operation.left = check_left(c, binary, operation.right, wanted);
  return apply_operator(c, operation);
}

ExprId check_compound_assign(Context& c, NodeId node, ExprId place) {
  const auto assign = c.tree.as<syntax::Assign>(node);
  const Span span = c.tree.span(node);
  Operation operation{assign.op, assign.op_span, span, place, {.node = assign.value}};
  if (const auto call = assign_by_imported_operator(c, operation)) return *call;
  const ExprId result = is_shift(assign.op) ? apply_shift(c, operation) : apply_operator(c, operation);
  if (const auto binary = c.try_as<hir::Binary>(result)) {
    return c.add(hir::CompoundAssign{assign.op, place, binary->right, ExprId::none}, TypeId::void_, span);
  }
  if (c.is_poisoned(result) || !require_aligned(c, place)) return c.invalid(span);
  const hir::Call call = *c.try_as<hir::Call>(result);
  if (c.type_of(result) == c.type_of(place) && c.program.functions[call.callee.function].imported == nullptr) {
    const ExprId value = c.body.operands[call.operands][1].value;
    return c.add(hir::CompoundAssign{assign.op, place, value, result}, TypeId::void_, span);
  }
  c.error(Code::TypeMismatch, assign.op_span, "`{0}` gives `{1}` here, which cannot be assigned to `{2}`",
          spelling(assign.op), c.type_of(result), c.type_of(place));
  return c.invalid(span);
}

}  // namespace dz::check
