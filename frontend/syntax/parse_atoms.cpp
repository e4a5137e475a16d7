// The operands of expressions: literals, paths, bracketed forms and closures.
#include "frontend/syntax/characters.h"
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/literals.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

// [ WORD ":" ] expr. The field of an imported struct may have a keyword or a reserved word for its name.
NodeId parse_literal_entry(Parser& p) {
  if (!(p.at(name) || is_keyword(p.kind())) || p.next_kind() != colon) return parse_expression(p);
  const Ident field = p.at(name) && !p.token().is_reserved_word
                          ? parse_name(p, "a field name")
                          : Ident{p.names.intern(p.spelling_at(p.position())), p.advance()};
  p.advance();
  return p.finish(field.span.begin, Named{field, parse_expression(p)});
}

// type [ "{" [ list(entry) ] "}" ]
NodeId continue_struct_literal(Parser& p, NodeId type) {
  if (!opens_struct_literal(p, p.position())) return type;
  const uint32_t begin = p.tree.span(type).begin;
  const NodeId result =
      p.finish(begin, StructLiteral{type, parse_comma_group(p, MayBeEmpty::yes, parse_literal_entry)});
  if (p.in_head()) {
    const Span span = p.tree.span(result);
    p.report(Code::LiteralInHead, span, "a struct literal needs parentheses here")
        .label("its `{` would start the block")
        .help("write `(Name{ … })`")
        .suggest({"put it in parentheses", true, {{{span.begin, span.begin}, "("}, {{span.end, span.end}, ")"}}});
  }
  return result;
}

// ( "sizeof" | "alignof" ) "(" type ")"
NodeId parse_type_query(Parser& p) {
  const Ident query = parse_name(p, "`sizeof` or `alignof`");
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const NodeId type = parse_type(p);
  p.close(group);
  return p.finish(query.span.begin, TypeQuery{query.id, type});
}

// "b" CHAR | "b" STRING, with no space between. The lexer leaves them apart, since a macro may want the name `b`.
NodeId parse_byte_literal(Parser& p) {
  const uint32_t begin = p.advance().begin;
  const Payload value = p.literal();
  const llvm::StringRef quoted = p.spelling_at(p.position());
  p.advance();
  const Span span = p.span_from(begin);
  if (value.is<Error>()) return p.tree.add(span, value);
  if (!has_only_bytes(quoted)) {
    p.report(Code::BadCharLiteral, span, "a byte literal holds only ASCII characters")
        .help("write any other byte as `\\xNN`");
    return p.tree.add(span, Error{});
  }
  const auto add_byte = [&](uint32_t byte) { return p.tree.add(span, IntLiteral{byte, NameId::u8}); };
  if (value.is<CharLiteral>()) return add_byte(value.as<CharLiteral>().code_point);
  Nodes bytes;
  for (llvm::StringRef rest = p.names[value.as<StringLiteral>().text]; !rest.empty();) {
    const Character character = decode_character(rest.begin());
    bytes.push_back(add_byte(character.code_point));
    rest = rest.drop_front(character.bytes);
  }
  return p.tree.add(span, Array{p.list(bytes)});
}

NodeId parse_named_atom(Parser& p) {
  if (at_byte_literal(p)) return parse_byte_literal(p);
  const uint32_t begin = p.begin();
  if (p.next_kind() == open_paren) {
    if (p.eat_word(NameId::error)) return p.finish(begin, ErrorCall{parse_arguments(p)});
    if (p.at_word(NameId::sizeof_) || p.at_word(NameId::alignof_)) return parse_type_query(p);
  }
  const NodeId path = parse_path(p, PathIn::expression);
  if (p.at(bang) && opening_brackets.contains(p.next_kind())) return parse_macro_call(p, path);
  return continue_struct_literal(p, path);
}

// "." NAME
NodeId parse_dot_name(Parser& p) {
  const Span dot_span = p.advance();
  if (p.at(name)) return continue_struct_literal(p, p.finish(dot_span.begin, DotName{parse_name(p, "a variant name")}));
  if (p.at(tuple_index)) {
    p.fail(Code::ExpectedExpression, dot_span.to(p.token().span), "a float needs a digit before its point");
  }
  p.expected(Code::ExpectedToken, "a variant name");
  return p.finish(dot_span.begin, Error{});
}

// "(" list(expr) ")"
NodeId parse_parenthesised(Parser& p) {
  const uint32_t begin = p.begin();
  const NodeList elements = parse_comma_group(p, MayBeEmpty::no, parse_expression);
  return elements.size == 1 ? p.finish(begin, Paren{p.tree[elements].front()}) : p.finish(begin, Tuple{elements});
}

// Its brackets leave no node, so a captured literal or place is still that.
NodeId parse_captured(Parser& p) {
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const NodeId inner = parse_expression(p);
  p.close(group);
  return inner;
}

// "fn" "(" params ")" [ arrow type ] block
NodeId parse_closure(Parser& p) {
  const uint32_t begin = p.advance().begin;
  const SignatureId signature = finish_signature(p, parse_signature(p, SignatureOf::closure), SignatureOf::closure);
  return p.finish(begin, Closure{signature, parse_block(p)});
}

NodeId report_missing_expression(Parser& p) {
  static constexpr TokenSet jumps{kw_return, kw_break, kw_continue};
  Diagnostic& diagnostic = p.expected(Code::ExpectedExpression, "an expression");
  if (p.at(jumps)) diagnostic.help("a jump is a statement, or the clause of an `or`");
  if (p.at(loop_keywords)) diagnostic.help("a loop is a statement and has no value");
  if (p.at(discard)) diagnostic.help("to discard a value, write `let _ = value`");
  return p.missing();
}

NodeId one_token(Parser& p, Payload payload) { return p.tree.add(p.advance(), payload); }

}  // namespace

bool at_byte_literal(const Parser& p) {
  if (!p.is_joined(1, literal) || p.spelling_at(p.position()) != "b") return false;
  return !p.spelling_at(p.position() + 1).starts_with("`");
}

// In a head the brace starts the block, unless `name :` follows: a block can start so only with a labelled loop.
bool opens_struct_literal(const Parser& p, uint32_t index) {
  if (p.kind_at(index) != open_brace) return false;
  if (!p.in_head()) return true;
  return !p.is_matching && p.token_at(index + 1).kind == name && p.token_at(index + 2).kind == colon &&
         !loop_keywords.contains(p.token_at(index + 3).kind);
}

NodeId parse_atom(Parser& p) {
  const uint32_t begin = p.begin();
  switch (p.kind()) {
    case name:
    case kw_self_type: return parse_named_atom(p);
    case literal: return one_token(p, p.literal());
    case kw_true: return one_token(p, BoolLiteral{true});
    case kw_false: return one_token(p, BoolLiteral{false});
    case kw_null: return one_token(p, NullLiteral{});
    case kw_none: return one_token(p, NoneLiteral{});
    case kw_self: return one_token(p, SelfValue{});
    case kw_unreachable: return one_token(p, Unreachable{});
    case dot: return parse_dot_name(p);
    case open_paren: return parse_parenthesised(p);
    case open_capture: return parse_captured(p);
    case open_square: return p.finish(begin, Array{parse_comma_group(p, MayBeEmpty::yes, parse_expression)});
    case open_brace: return parse_block(p);
    case kw_unsafe: return parse_unsafe_block(p);
    case kw_if: return parse_if(p);
    case kw_switch: return parse_switch(p);
    case kw_fn: return parse_closure(p);
    case hash: return parse_intrinsic(p);
    default: return report_missing_expression(p);
  }
}

}  // namespace dz::syntax
