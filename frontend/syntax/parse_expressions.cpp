// Operators, by precedence climbing, and what may follow an operand.
#include <optional>

#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

// Loosest first.
enum class Level : uint8_t {
  none,
  logical_or,
  logical_and,
  comparison,
  range,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
};

struct Infix {
  Level level = Level::none;
  BinaryOp op = BinaryOp::add;  // not for a range
  uint8_t tokens = 1;
};

// A block, `if` or `switch` that starts a statement is not called or indexed: `(` and `[` start the next statement.
enum class Start : bool { operand, statement };

Infix operator_at(const Parser& p) {
  switch (p.kind()) {
    case star: return {Level::product, BinaryOp::multiply};
    case slash: return {Level::product, BinaryOp::divide};
    case percent: return {Level::product, BinaryOp::remainder};
    case plus: return {Level::sum, BinaryOp::add};
    case minus: return {Level::sum, BinaryOp::subtract};
    case less_less: return {Level::shift, BinaryOp::shift_left};
    case amp: return {Level::bit_and, BinaryOp::bit_and};
    case caret_caret: return {Level::bit_xor, BinaryOp::bit_xor};
    case pipe: return {Level::bit_or, BinaryOp::bit_or};
    case dot_dot:
    case dot_dot_equal: return {Level::range};
    case equal_equal: return {Level::comparison, BinaryOp::equal};
    case bang_equal: return {Level::comparison, BinaryOp::not_equal};
    case less: return {Level::comparison, BinaryOp::less};
    case less_equal: return {Level::comparison, BinaryOp::less_equal};
    case amp_amp: return {Level::logical_and, BinaryOp::logical_and};
    case pipe_pipe: return {Level::logical_or, BinaryOp::logical_or};
    case greater:
      if (p.is_joined(1, greater)) return {Level::shift, BinaryOp::shift_right, 2};
      if (p.is_joined(1, equal)) return {Level::comparison, BinaryOp::greater_equal, 2};
      return {Level::comparison, BinaryOp::greater};
    default: return {};
  }
}

// `|=` and its kin are two or three tokens, so that a macro's pattern may still take them apart.
bool starts_assignment(const Parser& p, Infix infix) {
  return infix.level >= Level::bit_or && infix.level <= Level::shift && p.is_joined(infix.tokens, equal);
}

Infix infix_at(const Parser& p) {
  const Infix infix = operator_at(p);
  return starts_assignment(p, infix) ? Infix{} : infix;
}

struct Assignment {
  std::optional<BinaryOp> op;
  uint32_t tokens = 1;
};

std::optional<Assignment> assignment_at(const Parser& p) {
  switch (p.kind()) {
    case equal: return p.is_joined(1, greater) ? std::nullopt : std::optional(Assignment{});
    case plus_equal: return Assignment{BinaryOp::add};
    case minus_equal: return Assignment{BinaryOp::subtract};
    case star_equal: return Assignment{BinaryOp::multiply};
    case slash_equal: return Assignment{BinaryOp::divide};
    case percent_equal: return Assignment{BinaryOp::remainder};
    default: break;
  }
  const Infix infix = operator_at(p);
  if (!starts_assignment(p, infix)) return std::nullopt;
  return Assignment{infix.op, infix.tokens + 1U};
}

Span take_operator(Parser& p, uint32_t tokens) {
  Span span = p.token().span;
  for (; tokens != 0; --tokens) {
    p.give_role(Role::infix);
    span.end = p.advance().end;
  }
  p.pass_line_break();
  return span;
}

NodeId parse_binary(Parser& p, Level looser, Start start = Start::operand);
NodeId continue_binary(Parser& p, Cursor::Chain& chain, NodeId left, Level looser);
NodeId continue_or(Parser& p, NodeId operand);
NodeId reject_assignment(Parser& p, NodeId left);

// ---- Postfix and prefix ----

// index = expr | [bound] ".." [bound] | [bound] "..=" bound
NodeId parse_index(Parser& p) {
  static constexpr TokenSet ranges{dot_dot, dot_dot_equal};
  const uint32_t begin = p.begin();
  Cursor::Chain chain(p);
  const NodeId start = p.at(ranges) ? NodeId::none : parse_binary(p, Level::range);
  if (!p.at(ranges)) return reject_assignment(p, continue_or(p, continue_binary(p, chain, start, Level::none)));
  const bool is_inclusive = p.at(dot_dot_equal);
  p.advance();
  const NodeId end = p.at(group_ends) && !is_inclusive ? NodeId::none : parse_binary(p, Level::range);
  return p.finish(begin, Range{start, end, is_inclusive});
}

// "." NAME [targs] | "." INT
Payload parse_member(Parser& p, NodeId object) {
  p.advance();
  if (p.at(tuple_index)) return TupleIndex{object, p.token().value, p.advance()};
  const Ident member = parse_name(p, "the name of a field or method");
  if (!member.present()) return Error{};
  return Member{object, member, p.at(less) ? try_method_type_args(p) : NodeList{}};
}

// "@" "(" [ list(type) ] ")"
Payload parse_overload_pick(Parser& p, NodeId function) {
  p.advance();
  if (p.at(open_paren)) return OverloadPick{function, parse_comma_group(p, MayBeEmpty::yes, parse_type)};
  p.expected(Code::ExpectedToken, "`(` and the parameter types of an overload");
  return Error{};
}

Payload parse_suffix(Parser& p, NodeId operand) {
  if (p.at(dot)) return parse_member(p, operand);
  if (p.at(open_paren)) return Call{operand, parse_arguments(p)};
  if (p.at(at_sign)) return parse_overload_pick(p, operand);
  if (p.at(caret)) p.give_role(Role::dereference);
  if (p.eat(caret)) return Deref{operand};
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const NodeId index = parse_index(p);
  p.close(group);
  return Index{operand, index};
}

// postfix = atom { suffix }
NodeId parse_postfix(Parser& p, Cursor::Chain& chain, Start start) {
  static constexpr TokenSet suffixes{dot, open_paren, open_square, caret, at_sign};
  static constexpr TokenSet block_starts{open_brace, kw_unsafe, kw_if, kw_switch};
  const uint32_t begin = p.begin();
  const bool is_block_statement = start == Start::statement && p.at(block_starts);
  NodeId operand = parse_atom(p);
  if (is_block_statement && (p.at(open_paren) || p.at(open_square))) return operand;
  while (p.at(suffixes)) {
    operand = p.finish(begin, parse_suffix(p, operand));
    chain.link(begin);
  }
  return operand;
}

// unary = ( "-" | "!" | "~" | "&" ["mut"] ) unary | postfix
NodeId parse_unary(Parser& p, Cursor::Chain& chain, Start start) {
  static constexpr TokenSet prefixes{minus, bang, tilde, amp};
  if (!p.at(prefixes)) return parse_postfix(p, chain, start);
  const TokenKind prefix = p.kind();
  const Cursor::Nested nested(p);
  const uint32_t begin = p.advance().begin;
  const bool is_mutable = prefix == amp && p.eat(kw_mut);
  const NodeId operand = parse_unary(p, chain, Start::operand);
  if (prefix == amp) return p.finish(begin, Borrow{operand, is_mutable});
  if (prefix == minus) return p.finish(begin, Unary{operand, UnaryOp::negate});
  return p.finish(begin, Unary{operand, prefix == bang ? UnaryOp::logical_not : UnaryOp::bit_not});
}

// ---- Infix ----

void report_chained(Parser& p, Level level, Span op_span) {
  if (level == Level::range) {
    p.report(Code::ExpectedToken, op_span, "a range has only two bounds");
  } else {
    p.report(Code::ChainedComparison, op_span, "comparisons cannot be chained")
        .help("join two comparisons with `&&`, or put one in parentheses");
  }
}

// Takes the operators that bind tighter than `looser`.
NodeId continue_binary(Parser& p, Cursor::Chain& chain, NodeId left, Level looser) {
  const uint32_t begin = p.tree.span(left).begin;
  Level previous = Level::none;
  for (Infix infix = infix_at(p); infix.level > looser; infix = infix_at(p)) {
    const bool is_inclusive = p.at(dot_dot_equal);
    if (p.at(dot_dot) && p.is_joined(1, dot)) p.fail(Code::ExpectedExpression, p.token().span, "there is no `...`");
    const Span op_span = take_operator(p, infix.tokens);
    const bool is_chained = infix.level == previous && (previous == Level::comparison || previous == Level::range);
    if (is_chained && !p.tree.is<Error>(left)) report_chained(p, previous, op_span);
    const NodeId right = parse_binary(p, infix.level);
    if (is_chained) {
      left = p.finish(begin, Error{});
    } else if (infix.level == Level::range) {
      left = p.finish(begin, Range{left, right, is_inclusive});
    } else {
      left = p.finish(begin, Binary{left, right, op_span, infix.op});
    }
    chain.link(begin);
    previous = infix.level;
  }
  return left;
}

// binary = cast { BINARY_OP cast }
// cast   = unary { "as" type }
NodeId parse_binary(Parser& p, Level looser, Start start) {
  const uint32_t begin = p.begin();
  Cursor::Chain chain(p);
  NodeId operand = parse_unary(p, chain, start);
  while (p.eat(kw_as)) {
    operand = p.finish(begin, Cast{operand, parse_cast_type(p)});
    chain.link(begin);
  }
  return continue_binary(p, chain, operand, looser);
}

// "or" ( block | jump | "ignore" | binary )
Or parse_clause(Parser& p, NodeId operand) {
  const Cursor::Nested nested(p);
  Or result{.operand = operand, .clause = NodeId::none, .op_span = p.advance()};
  result.clause = p.at(open_brace) ? parse_clause_block(p, result.error_binding) : try_jump(p);
  if (result.clause == NodeId::none) result.clause = parse_binary(p, Level::none);
  return result;
}

// expr = binary [ "or" clause ]
NodeId continue_or(Parser& p, NodeId operand) {
  if (!p.at(kw_or)) return operand;
  const uint32_t begin = p.tree.span(operand).begin;
  const Or result = parse_clause(p, operand);
  if (!p.at(kw_or)) return p.finish(begin, result);
  p.report(Code::ChainedOr, p.token().span, "an `or` cannot follow another").help("nest them: `a or { b or c }`");
  while (p.at(kw_or)) parse_clause(p, operand);
  return p.finish(begin, Error{});
}

NodeId reject_assignment(Parser& p, NodeId left) {
  if (!assignment_at(p)) return left;
  Diagnostic& diagnostic =
      p.report(Code::AssignmentInExpression, p.token().span, "an assignment is a statement and has no value");
  if (p.at(equal) && p.in_head()) {
    diagnostic.help("to compare, write `==`").suggest({"compare with `==`", false, {{p.token().span, "=="}}});
  }
  while (const std::optional<Assignment> assignment = assignment_at(p)) {
    take_operator(p, assignment->tokens);
    parse_expression_only(p);
  }
  return p.finish(p.tree.span(left).begin, Error{});
}

// expr | ".." expr | NAME "=" expr
NodeId parse_argument(Parser& p) {
  const uint32_t begin = p.begin();
  if (p.eat(dot_dot)) return p.finish(begin, Spread{parse_expression(p)});
  if (!p.at(name) || p.next_kind() != equal) return parse_expression(p);
  const Ident parameter = parse_name(p, "a parameter name");
  p.advance();
  return p.finish(begin, Named{parameter, parse_expression(p)});
}

}  // namespace

bool at_expression(const Parser& p) {
  static constexpr TokenSet starts{name,       literal,      kw_true,        kw_false,  kw_null,     kw_none,
                                   kw_self,    kw_self_type, kw_unreachable, dot,       open_paren,  open_square,
                                   open_brace, kw_unsafe,    kw_if,          kw_switch, kw_fn,       hash,
                                   minus,      bang,         tilde,          amp,       open_capture};
  return p.at(starts);
}

NodeId parse_expression_only(Parser& p) { return continue_or(p, parse_binary(p, Level::none)); }

NodeId parse_expression(Parser& p) { return reject_assignment(p, parse_expression_only(p)); }

// expr [ ( "=" | "+=" | ... ) expr ]
NodeId parse_expression_or_assignment(Parser& p) {
  const uint32_t begin = p.begin();
  const NodeId left = continue_or(p, parse_binary(p, Level::none, Start::statement));
  const std::optional<Assignment> assignment = assignment_at(p);
  if (!assignment) return left;
  const Span op_span = take_operator(p, assignment->tokens);
  const NodeId value = parse_expression(p);
  return p.finish(begin,
                  Assign{left, value, op_span, assignment->op.value_or(BinaryOp::add), assignment->op.has_value()});
}

NodeId parse_head(Parser& p) {
  const Cursor::Nested nested(p);
  const bool was_in_head = p.set_in_head(true);
  const NodeId head = parse_expression(p);
  p.set_in_head(was_in_head);
  return head;
}

// args = "(" [ list(argument) ] ")"
NodeList parse_arguments(Parser& p) { return parse_comma_group(p, MayBeEmpty::yes, parse_argument); }

}  // namespace dz::syntax
