// Two walks keep evaluation linear. The first goes bottom-up and finishes all that has a type of its own. What is made
// of untyped numbers waits for its context, and the second walk then does it in the type received.
#include "frontend/declare/evaluate.h"

#include <llvm/ADT/APInt.h>

#include <cmath>

#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using syntax::NodeKind;

constexpr Constant faulty{};
// Exact folding keeps each value within half of this, so that no single operation overflows.
constexpr unsigned exact_bits = 256;

bool is_division(BinaryOp op) { return op == BinaryOp::divide || op == BinaryOp::remainder; }

// What the first walk makes of an expression.
struct Term {
  enum class State : uint8_t { not_constant, typed, untyped_integer, untyped_float };

  State state = State::not_constant;
  Constant value{};

  static Term typed(Constant value) { return {State::typed, value}; }
  bool is_untyped() const { return state >= State::untyped_integer; }
  bool is_faulty() const { return state == State::typed && value.type == TypeId::error; }
  TypeId default_type() const { return state == State::untyped_float ? TypeId::f64 : TypeId::i32; }
};

class Evaluator {
 public:
  explicit Evaluator(const Site& site) : site_(site), program_(site.program), tree_(site.tree()) {}

  // `context` is the type that a `.Variant` belongs to, or none.
  Term walk(NodeId node, TypeId context) {
    switch (tree_.kind(node)) {
      case NodeKind::IntLiteral:
      case NodeKind::FloatLiteral: return walk_literal(node, node);
      case NodeKind::CharLiteral: return Term::typed({TypeId::char_, tree_.as<syntax::CharLiteral>(node).code_point});
      case NodeKind::BoolLiteral: return Term::typed({TypeId::bool_, tree_.as<syntax::BoolLiteral>(node).value});
      case NodeKind::StringLiteral:
        return Term::typed({TypeId::const_text, index_of(tree_.as<syntax::StringLiteral>(node).text)});
      case NodeKind::Paren: return walk(tree_.as<syntax::Paren>(node).inner, context);
      case NodeKind::Path: return walk_path(node, context);
      case NodeKind::DotName: return walk_dot_name(tree_.as<syntax::DotName>(node).name, context);
      case NodeKind::Unary: return walk_unary(node);
      case NodeKind::Binary: return walk_binary(tree_.as<syntax::Binary>(node));
      case NodeKind::Cast: return walk_cast(node);
      case NodeKind::Error: return Term::typed(faulty);
      default: return {};
    }
  }

  // An untyped term takes `wanted` if it can, and else its default type.
  Constant finish(NodeId node, const Term& term, TypeId wanted) {
    if (!term.is_untyped()) return term.value;
    const bool suits = term.state == Term::State::untyped_integer ? is_number(wanted) : is_float(wanted);
    return settle(node, suits ? wanted : term.default_type());
  }

  std::optional<FoldedNumber> fold(NodeId node) {
    const Term term = walk(node, TypeId::none);
    if (term.is_faulty()) return FoldedNumber{{}, true};
    if (!term.is_untyped() || has_typed_count_) return std::nullopt;
    if (const std::optional<UntypedNumber> number = number_at(without_parens(tree_, node))) {
      const TypeId widest = number->is_float ? TypeId::f64 : number->is_negative ? TypeId::i64 : TypeId::u64;
      return FoldedNumber{*number, number_as(site_, tree_.span(node), *number, widest).type == TypeId::error};
    }
    if (term.state == Term::State::untyped_float) {
      const Constant folded = settle(node, TypeId::f64);
      const double value = float_value(folded);
      return FoldedNumber{
          {.is_float = true, .is_infinite = std::isinf(value), .as_f64 = value, .as_f32 = static_cast<float>(value)},
          folded.type == TypeId::error};
    }
    const std::optional<llvm::APInt> value = exact(node);
    if (!value) return FoldedNumber{{}, true};
    const llvm::APInt magnitude = value->abs();
    return FoldedNumber{{.is_negative = value->isNegative(),
                         .overflows = !magnitude.isIntN(64),
                         .magnitude = magnitude.getLimitedValue()}};
  }

 private:
  // A literal or an untyped constant, with the `-` directly before it.
  std::optional<UntypedNumber> number_at(NodeId node) const {
    const auto unary = tree_.try_as<syntax::Unary>(node);
    const bool is_negated = unary && unary->op == UnaryOp::negate;
    const NodeId operand = is_negated ? unary->operand : node;
    UntypedNumber number;
    if (const auto integer = tree_.try_as<syntax::IntLiteral>(operand)) {
      number = untyped_number(*integer);
    } else if (const auto floating = tree_.try_as<syntax::FloatLiteral>(operand)) {
      number = untyped_number(*floating);
    } else if (const auto named = untyped_constants_.find(operand); named != untyped_constants_.end()) {
      number = program_.constants[named->second].untyped;
    } else {
      return std::nullopt;
    }
    return is_negated ? negated(number) : number;
  }

  // `node` is `literal`, or its negation.
  Term walk_literal(NodeId literal, NodeId node) {
    const auto integer = tree_.try_as<syntax::IntLiteral>(literal);
    const NameId suffix = integer ? integer->suffix : tree_.as<syntax::FloatLiteral>(literal).suffix;
    if (suffix == NameId::none) return {integer ? Term::State::untyped_integer : Term::State::untyped_float};
    return Term::typed(number_as(site_, tree_.span(node), *number_at(node), primitive_named(suffix)));
  }

  Term variant_term(TypeId type, uint32_t variant, Span use) const {
    if (type == TypeId::none || !is_enum(program_, type)) return {};
    const std::optional<uint64_t> value = declared_value(program_, program_.types[type].nominal(), variant, use);
    return Term::typed(value ? Constant{type, *value} : faulty);
  }

  Term walk_path(NodeId node, TypeId context) {
    const syntax::Ident name = sole_name(tree_, node);
    if (name.present() && site_.is_variable && site_.is_variable(name.id)) return {};
    const Entity entity = resolve_path(site_, node);
    if (!entity) return Term::typed(faulty);
    if (entity.kind == Entity::Kind::variant) return variant_term(entity.type, entity.index, tree_.span(node));
    if (entity.kind != Entity::Kind::constant) return {};
    const Const* constant = declared_constant(program_, entity.constant(), tree_.span(node));
    if (constant == nullptr || constant->type == TypeId::error) return Term::typed(faulty);
    if (const auto value = enumerator_value(*constant, context)) return Term::typed({context, *value});
    if (!constant->is_untyped) return constant->value ? Term::typed(*constant->value) : Term{};
    untyped_constants_[node] = entity.constant();
    return {constant->untyped.is_float ? Term::State::untyped_float : Term::State::untyped_integer};
  }

  Term walk_dot_name(syntax::Ident name, TypeId context) const {
    if (context == TypeId::none || !is_enum(program_, context)) return {};
    if (const Member member = find_member(program_, context, name.id)) {
      return variant_term(context, member.index, name.span);
    }
    report_unknown_member(site_, context, name);
    return Term::typed(faulty);
  }

  Term walk_unary(NodeId node) {
    const auto unary = tree_.as<syntax::Unary>(node);
    const bool of_literal =
        tree_.is<syntax::IntLiteral>(unary.operand) || tree_.is<syntax::FloatLiteral>(unary.operand);
    if (of_literal && unary.op == UnaryOp::negate) return walk_literal(unary.operand, node);
    const Term operand = walk(unary.operand, TypeId::none);
    if (operand.state == Term::State::not_constant) return operand;
    if (operand.is_untyped() && unary.op != UnaryOp::logical_not) return operand;
    return Term::typed(apply(node, finish(unary.operand, operand, TypeId::none)));
  }

  Term walk_binary(const syntax::Binary& binary) {
    const auto type_of = [](const Term& term) {
      return term.state == Term::State::typed ? term.value.type : TypeId::none;
    };
    const bool right_first = tree_.is<syntax::DotName>(without_parens(tree_, binary.left));
    Term left = walk(right_first ? binary.right : binary.left, TypeId::none);
    if (left.state == Term::State::not_constant || left.is_faulty()) return left;
    Term right = walk(right_first ? binary.left : binary.right, type_of(left));
    if (right.state == Term::State::not_constant || right.is_faulty()) return right;
    if (right_first) std::swap(left, right);

    if (is_shift(binary.op)) {
      has_typed_count_ |= !right.is_untyped();
      const Constant count = finish(binary.right, right, TypeId::i64);
      if (!left.is_untyped()) return Term::typed(apply(binary, left.value, count));
      shift_counts_[binary.right] = count;
      return left;
    }
    TypeId common = left.is_untyped() ? type_of(right) : type_of(left);
    if (left.is_untyped() && right.is_untyped()) {
      const Term both{std::max(left.state, right.state)};
      if (binary.op < BinaryOp::equal) return both;
      common = both.default_type();
    }
    const Constant first = finish(binary.left, left, common);
    return Term::typed(apply(binary, first, finish(binary.right, right, common)));
  }

  Term walk_cast(NodeId node) {
    const auto cast = tree_.as<syntax::Cast>(node);
    const Term operand = walk(cast.operand, TypeId::none);
    if (operand.state == Term::State::not_constant || operand.is_faulty()) return operand;
    const TypeId target = resolve_type(site_, cast.type);
    if (target == TypeId::error) return Term::typed(faulty);
    if (!can_be_constant(program_, target)) return {};

    const std::optional<UntypedNumber> number = number_at(without_parens(tree_, cast.operand));
    const Constant value = finish(cast.operand, operand, number ? type_under_cast(*number) : TypeId::none);
    if (value.type == TypeId::error) return Term::typed(faulty);
    if (const std::optional<Constant> result = fold_cast(program_, value, target)) return Term::typed(*result);
    site_.diagnostics.error(Code::BadCast, tree_.span(node), "`as` cannot convert `{0}` to `{1}`",
                            type_name(program_, value.type), type_name(program_, target));
    return Term::typed(faulty);
  }

  // The second walk, of an untyped term.
  Constant settle(NodeId node, TypeId type) {
    node = without_parens(tree_, node);
    if (const std::optional<UntypedNumber> number = number_at(node)) {
      return number_as(site_, tree_.span(node), *number, type);
    }
    if (const auto unary = tree_.try_as<syntax::Unary>(node)) return apply(node, settle(unary->operand, type));
    const auto binary = tree_.as<syntax::Binary>(node);
    const Constant left = settle(binary.left, type);
    return apply(binary, left, is_shift(binary.op) ? shift_counts_.at(binary.right) : settle(binary.right, type));
  }

  Constant apply(NodeId node, Constant operand) const {
    if (operand.type == TypeId::error) return faulty;
    const UnaryOp op = tree_.as<syntax::Unary>(node).op;
    if (const std::optional<Constant> result = fold_unary(program_, op, operand)) return *result;
    site_.diagnostics.error(Code::BadOperands, tree_.span(node), "a constant `{0}` does not take `{1}`", spelling(op),
                            type_name(program_, operand.type));
    return faulty;
  }

  Constant apply(const syntax::Binary& binary, Constant left, Constant right) const {
    if (left.type == TypeId::error || right.type == TypeId::error) return faulty;
    if (const std::optional<Constant> result = fold_binary(program_, binary.op, left, right)) return *result;
    if (is_division(binary.op) && is_integer(left.type) && left.type == right.type) {
      report_division_by_zero(binary);
    } else {
      site_.diagnostics.error(Code::BadOperands, binary.op_span, "a constant `{0}` does not take `{1}` and `{2}`",
                              spelling(binary.op), type_name(program_, left.type), type_name(program_, right.type));
    }
    return faulty;
  }

  void report_division_by_zero(const syntax::Binary& binary) const {
    site_.diagnostics.error(Code::DivisionByZero, tree_.span(binary.right), "this divisor is zero");
  }

  // The second walk again, of an untyped integer term and without wrapping. Nothing if it reported.
  std::optional<llvm::APInt> exact(NodeId node) const {
    node = without_parens(tree_, node);
    std::optional<llvm::APInt> value;
    if (const std::optional<UntypedNumber> number = number_at(node)) {
      value =
          number->overflows ? llvm::APInt::getSignedMaxValue(exact_bits) : llvm::APInt(exact_bits, number->magnitude);
      if (number->is_negative) value->negate();
    } else if (const auto unary = tree_.try_as<syntax::Unary>(node)) {
      value = exact(unary->operand);
      if (value) value = unary->op == UnaryOp::negate ? -*value : ~*value;
    } else {
      value = exact(tree_.as<syntax::Binary>(node));
    }
    if (!value || value->isSignedIntN(exact_bits / 2)) return value;
    site_.diagnostics.error(Code::LiteralOutOfRange, tree_.span(node), "this number is too large for any integer type")
        .help("give the constant a type, and its arithmetic will wrap");
    return std::nullopt;
  }

  std::optional<llvm::APInt> exact(const syntax::Binary& binary) const {
    const std::optional<llvm::APInt> left = exact(binary.left);
    const std::optional<llvm::APInt> right = left ? exact(binary.right) : std::nullopt;
    if (!right) return std::nullopt;
    if (is_division(binary.op) && right->isZero()) {
      report_division_by_zero(binary);
      return std::nullopt;
    }
    const auto count = static_cast<unsigned>(right->getLimitedValue(exact_bits / 2));
    switch (binary.op) {
      case BinaryOp::add: return *left + *right;
      case BinaryOp::subtract: return *left - *right;
      case BinaryOp::multiply: return *left * *right;
      case BinaryOp::divide: return left->sdiv(*right);
      case BinaryOp::remainder: return left->srem(*right);
      case BinaryOp::shift_left: return left->shl(count);
      case BinaryOp::shift_right: return left->ashr(count);
      case BinaryOp::bit_and: return *left & *right;
      case BinaryOp::bit_xor: return *left ^ *right;
      default: return *left | *right;
    }
  }

  const Site& site_;
  const Program& program_;
  const syntax::Tree& tree_;
  // What the first walk found inside untyped terms.
  llvm::SmallDenseMap<NodeId, ConstId, 4> untyped_constants_;
  llvm::SmallDenseMap<NodeId, Constant, 2> shift_counts_;
  bool has_typed_count_ = false;
};

std::string range_text(const Program& program, TypeId type) {
  const uint32_t width = bit_width(type, program.input.pointer_bits);
  if (is_signed(type)) return llvm::formatv("{0} to {1}", llvm::minIntN(width), llvm::maxIntN(width));
  return llvm::formatv("0 to {0}", llvm::maxUIntN(width));
}

}  // namespace

bool can_be_constant(const Program& program, TypeId type) {
  return is_number(type) || type == TypeId::bool_ || type == TypeId::char_ || type == TypeId::text ||
         type == TypeId::const_text || is_enum(program, type);
}

std::optional<Constant> evaluate(const Site& site, NodeId node, TypeId wanted) {
  Evaluator evaluator(site);
  const Term term = evaluator.walk(node, wanted);
  if (term.state == Term::State::not_constant) return std::nullopt;
  return evaluator.finish(node, term, wanted);
}

std::optional<FoldedNumber> fold_untyped(const Site& site, NodeId node) { return Evaluator(site).fold(node); }

Constant number_as(const Site& site, Span span, const UntypedNumber& number, TypeId type) {
  const Program& program = site.program;
  if (const std::optional<Constant> value = typed_as(program, number, type)) return *value;
  const std::string name = type_name(program, type);
  if (!is_number(type) || (number.is_float && is_integer(type))) {
    site.diagnostics.error(Code::TypeMismatch, span, "expected `{0}`, found {1}", name,
                           number.is_float ? "a float" : "an integer");
    return faulty;
  }
  const std::string value = number.is_float || number.overflows
                                ? "this number"
                                : (number.is_negative ? "-" : "") + std::to_string(number.magnitude);
  Diagnostic& error = site.diagnostics.error(Code::LiteralOutOfRange, span, "{0} does not fit in `{1}`", value, name);
  if (is_integer(type)) error.note(llvm::formatv("`{0}` holds {1}", name, range_text(program, type)));
  return faulty;
}

}  // namespace dz::declare
