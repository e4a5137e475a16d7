// Blocks, statements and bindings, with `if` and `switch`.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

constexpr BodyForm statement_list{parse_statement, Cursor::Entry::Of::block};

// `expand` finds out whether a `#if` or a macro leaves any item.
bool may_be_item(NodeKind kind) { return is_item(kind) || kind == NodeKind::BuildIf || kind == NodeKind::MacroCall; }

// `start` is from before its statements were read.
NodeId finish_block(Parser& p, uint32_t begin, const Checkpoint& start, NodeList statements, bool is_unsafe) {
  const bool has_items =
      llvm::any_of(p.tree[statements], [&](NodeId statement) { return may_be_item(p.tree.kind(statement)); });
  const NodeId block = p.finish(begin, Block{statements, is_unsafe, has_items});
  if (!has_items) return block;
  start.set_enclosing_block(p.tree, block);
  p.tree.item_blocks.push_back({.block = block});
  return block;
}

// ---- Bindings ----

NodeId parse_binding(Parser& p, uint32_t begin, BindingMode mode) {
  if (p.at(name) || p.at(discard)) return p.finish(begin, Binding{parse_bound_name(p, "a name"), mode});
  const bool is_at_amp = p.at(amp);
  Diagnostic& error = p.expected(Code::ExpectedBinding, "a name to bind");
  if (is_at_amp) error.help("leave out the `&`: the name is a reference if its value is one, as in `let x = &place`");
  return p.finish(begin, Binding{{NameId::discard, p.span_from(begin)}, mode});
}

// pattern = ["mut"] ( NAME | "_" | "(" list(pattern) ")" )
NodeId parse_pattern(Parser& p, bool is_mutable) {
  const uint32_t begin = p.begin();
  is_mutable |= p.eat(kw_mut);
  if (!p.at(open_paren)) return parse_binding(p, begin, is_mutable ? BindingMode::mutable_value : BindingMode::value);
  Nodes elements;
  parse_comma_group(p, MayBeEmpty::no, [&] { elements.push_back(parse_pattern(p, is_mutable)); });
  return elements.size() == 1 ? elements.front() : p.finish(begin, TuplePattern{p.list(elements)});
}

// binder = [ "&" ["mut"] ] ( NAME | "_" )
NodeId parse_binder(Parser& p) {
  const uint32_t begin = p.begin();
  if (!p.eat(amp)) return parse_binding(p, begin, BindingMode::value);
  return parse_binding(p, begin, p.eat(kw_mut) ? BindingMode::mutable_reference : BindingMode::reference);
}

struct Condition {
  NodeId binding = NodeId::none;
  NodeId head;
};

// condition = head | "let" ( binder | "mut" NAME ) "=" head
Condition parse_condition(Parser& p) {
  if (!p.eat(kw_let)) return {NodeId::none, parse_head(p)};
  const uint32_t begin = p.begin();
  const NodeId binding = p.eat(kw_mut) ? parse_binding(p, begin, BindingMode::mutable_value) : parse_binder(p);
  return {binding, p.expect(equal) ? parse_head(p) : p.missing()};
}

// ---- Statements ----

// "let" pattern [ ":" type ] [ "=" expr ]
NodeId parse_let(Parser& p) {
  const uint32_t begin = p.advance().begin;
  Let let{parse_pattern(p, false)};
  if (p.eat(colon)) let.type = parse_type(p);
  if (p.eat(equal)) {
    let.value = parse_expression(p);
  } else if (p.is_recovering()) {
    let.value = p.missing();
  }
  return p.finish(begin, let);
}

// After "for": list(binder) "in" head block
NodeId parse_for(Parser& p, uint32_t begin, Ident label) {
  const NodeList binders = parse_separated(p, comma, parse_binder);
  const NodeId sequence = p.expect(kw_in) ? parse_head(p) : p.missing();
  return p.finish(begin, For{label.id, binders, sequence, parse_block(p)});
}

// [ NAME ":" ] ( "while" condition | "loop" | "for" ... ) block
NodeId parse_loop(Parser& p) {
  const uint32_t begin = p.begin();
  Ident label;
  if (p.at(name)) {
    label = parse_bound_name(p, "a label");
    p.advance();
  }
  if (p.eat(kw_while)) {
    const Condition condition = parse_condition(p);
    return p.finish(begin, While{label, condition.binding, condition.head, parse_block(p)});
  }
  if (p.eat(kw_loop)) return p.finish(begin, Loop{label, parse_block(p)});
  if (p.eat(kw_for)) return parse_for(p, begin, label);
  p.expected(Code::ExpectedToken, "`while`, `loop` or `for` after a label").help("a variable is declared with `let`");
  return p.finish(begin, Error{});
}

// "defer" stmt
NodeId parse_defer(Parser& p) {
  const Cursor::Nested nested(p);
  const uint32_t begin = p.advance().begin;
  const uint32_t statement_begin = p.begin();
  const Checkpoint start(p.tree);
  NodeId statement = parse_statement(p);
  // Later stages find items only in lists, and only there can a `#if` or a macro leave several statements.
  if (may_be_item(p.tree.kind(statement)))
    statement = finish_block(p, statement_begin, start, p.list(statement), false);
  return p.finish(begin, Defer{statement});
}

// In a head, `{` starts the awaited block and not an operand.
bool at_jump_operand(const Parser& p) { return at_expression(p) && !(p.in_head() && p.at(open_brace)); }

// "break" [NAME]
NodeId parse_break(Parser& p) {
  const uint32_t begin = p.advance().begin;
  if (!at_jump_operand(p)) return p.finish(begin, Break{});
  static constexpr TokenSet after_label{line_end,     semicolon,   comma,       close_paren,
                                        close_square, close_brace, end_of_file, kw_or};
  if (p.at(name) && (after_label.contains(p.next_kind()) || (p.in_head() && p.next_kind() == open_brace))) {
    return p.finish(begin, Break{parse_used_name(p, "a label")});
  }
  const Checkpoint checkpoint(p.tree);
  const Span value = p.tree.span(parse_expression(p));
  checkpoint.roll_back(p.tree);
  p.report(Code::BreakWithValue, value, "`break` takes no value")
      .help("a loop has no value: assign to a variable declared before it");
  return p.finish(begin, Break{});
}

// ---- if and switch ----

// "if" condition block
If parse_if_branch(Parser& p) {
  p.advance();
  const Condition condition = parse_condition(p);
  return {condition.binding, condition.head, parse_block(p)};
}

// Whether `names "(" binder ")"` or `"." NAME "(" binder ")"` is next.
bool at_payload_label(const Parser& p) {
  uint32_t ahead = 0;
  const auto pass = [&](TokenKind kind) {
    const bool is_next = p.ahead(ahead).kind == kind;
    if (is_next) ++ahead;
    return is_next;
  };
  pass(open_capture);
  const bool has_dot = pass(dot);
  if (!pass(name) && !pass(kw_self_type)) return false;
  while (!has_dot && pass(colon_colon)) {
    if (!pass(name)) return false;
  }
  if (p.kind_at(p.position() + ahead) != open_paren) return false;
  ++ahead;
  if (pass(amp)) pass(kw_mut);
  return (pass(name) || pass(discard)) && pass(close_paren) && (!p.at(open_capture) || pass(close_capture));
}

// label = names "(" binder ")" | KEYWORD | head
NodeId parse_label(Parser& p) {
  // The variant of an imported enum may have a keyword for its name.
  if (is_keyword(p.kind()) && !at_expression(p) && (p.next_kind() == open_brace || p.next_kind() == comma)) {
    const Ident variant{p.names.intern(p.spelling_at(p.position())), p.advance()};
    return p.finish(variant.span.begin, DotName{variant});
  }
  if (!at_payload_label(p)) return parse_head(p);
  if (p.at(open_capture)) {
    const Cursor::Group captured = p.open(Cursor::Contents::list);
    const NodeId label = parse_label(p);
    p.close(captured);
    return label;
  }
  const uint32_t begin = p.begin();
  const NodeId variant =
      p.eat(dot) ? p.finish(begin, DotName{parse_name(p, "a variant name")}) : parse_path(p, PathIn::expression);
  if (!p.at(open_paren)) return variant;
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const NodeId binding = parse_binder(p);
  p.close(group);
  return p.finish(begin, PayloadLabel{variant, binding});
}

// "case" list(label) block | "default" block. The latter gives its Block.
NodeId parse_arm(Parser& p) {
  const uint32_t begin = p.begin();
  if (p.eat(kw_case)) return p.finish(begin, Case{parse_separated(p, comma, parse_label), parse_block(p)});
  if (p.eat_word(NameId::default_)) return parse_block(p);
  p.expected(Code::ExpectedToken, "`case` or `default`");
  return p.missing();
}

}  // namespace

bool at_statement(const Parser& p) {
  static constexpr TokenSet keywords{kw_let,    kw_while, kw_loop,     kw_for,   kw_defer,
                                     kw_return, kw_break, kw_continue, kw_ignore};
  return p.at(keywords) || at_expression(p) || at_item(p);
}

NodeId parse_statement(Parser& p) {
  if (p.at(kw_let)) return parse_let(p);
  if (p.at(loop_keywords) || (p.at(name) && p.next_kind() == colon)) return parse_loop(p);
  if (p.at(kw_defer)) return parse_defer(p);
  if (at_build_if(p)) return parse_build_if(p, statement_list);
  if (const NodeId jump = try_jump(p); jump != NodeId::none) return jump;
  return set_position(p, at_item(p) ? parse_item(p) : parse_expression_or_assignment(p),
                      MacroCall::Position::statement);
}

NodeList parse_statements(Parser& p) {
  Nodes statements;
  parse_entries(p, statement_list, statements);
  return p.list(statements);
}

NodeId parse_block(Parser& p) {
  const uint32_t begin = p.begin();
  const Checkpoint start(p.tree);
  return finish_block(p, begin, start, parse_body(p, statement_list), false);
}

NodeId parse_unsafe_block(Parser& p) {
  const uint32_t begin = p.advance().begin;
  const Checkpoint start(p.tree);
  return finish_block(p, begin, start, parse_body(p, statement_list), true);
}

// "{" [ ( NAME | "_" ) "->" ] { stmt END } "}"
NodeId parse_clause_block(Parser& p, NodeId& error_binding) {
  const uint32_t begin = p.begin();
  const Cursor::Group group = p.open(Cursor::Contents::lines);
  if ((p.at(name) || p.at(discard)) && p.next_kind() == arrow) {
    error_binding = parse_binding(p, p.begin(), BindingMode::value);
    p.advance();
  }
  const Checkpoint start(p.tree);
  const NodeList statements = parse_statements(p);
  p.close(group);
  return finish_block(p, begin, start, statements, false);
}

// if = branch [ "else" ( if | block ) ]
NodeId parse_if(Parser& p) {
  Cursor::Chain chain(p);
  llvm::SmallVector<std::pair<uint32_t, If>, 4> branches;
  NodeId rest = NodeId::none;
  while (true) {
    const uint32_t begin = p.begin();
    branches.emplace_back(begin, parse_if_branch(p));
    if (!p.eat(kw_else)) break;
    if (!p.reach(kw_if)) {
      rest = parse_block(p);
      break;
    }
  }
  for (auto& [begin, branch] : llvm::reverse(branches)) {
    if (rest != NodeId::none) chain.link(begin);
    branch.otherwise = rest;
    rest = p.finish(begin, branch);
  }
  return rest;
}

// switch = "switch" head "{" { "case" list(label) block } [ "default" block ] "}"
NodeId parse_switch(Parser& p) {
  const uint32_t begin = p.advance().begin;
  Switch result{.subject = parse_head(p), .cases = {}};
  const NodeList arms = parse_body(p, {.entry = parse_arm, .of = Cursor::Entry::Of::switch_, .allows_build_if = false});
  Nodes cases;
  bool is_whole = true;
  for (const NodeId arm : p.tree[arms]) {
    if (result.default_block != NodeId::none && is_whole && !p.tree.is<Error>(arm)) {
      const uint32_t at = p.tree.span(arm).begin;
      p.report(Code::ExpectedToken, {at, at + 1}, "expected `}`: the `default` arm comes last");
      is_whole = false;
    }
    is_whole &= !p.tree.is<Error>(arm);
    if (p.tree.is<Block>(arm)) {
      result.default_block = arm;
    } else {
      cases.push_back(arm);
    }
  }
  result.cases = p.list(cases);
  return p.finish(begin, result);
}

// jump = "return" [expr] | "break" [NAME] | "continue" [NAME]
NodeId try_jump(Parser& p) {
  const uint32_t begin = p.begin();
  switch (p.kind()) {
    case kw_return:
      p.advance();
      return p.finish(begin, Return{at_jump_operand(p) ? parse_expression(p) : NodeId::none});
    case kw_break: return parse_break(p);
    case kw_continue:
      p.advance();
      return p.finish(begin, Continue{p.at(name) ? parse_used_name(p, "a label") : Ident{}});
    case kw_ignore: return p.tree.add(p.advance(), Ignore{});
    default: return NodeId::none;
  }
}

}  // namespace dz::syntax
