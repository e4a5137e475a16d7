// Attributes, type parameters, parameters, and the clauses and tie paths of a signature.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

// ---- Tie paths ----

Ident parse_step_name(Parser& p, llvm::StringRef what) {
  if (!p.at(name)) p.expected(Code::MalformedTiePath, what);
  return parse_name(p, what);
}

// "[" "*" "]"
void parse_elements_step(Parser& p) {
  const Cursor::Group group = p.open(Cursor::Contents::list);
  if (!p.eat(star) || !p.at(group_ends)) {
    p.expected(Code::MalformedTiePath, "`[*]`").help("a path cannot name one element: `[*]` stands for all of them");
  }
  p.close(group);
}

// "." ( NAME | INT ) | "[" "*" "]" | "@" NAME | "@" "[" type "]"
TieStep parse_tie_step(Parser& p) {
  const uint32_t begin = p.begin();
  TieStep step{TieStep::Form::elements, {}};
  if (p.at(open_square)) {
    parse_elements_step(p);
  } else if (p.eat(dot)) {
    step.form = p.at(tuple_index) ? TieStep::Form::tuple_index : TieStep::Form::field;
    if (p.at(tuple_index)) step.index = p.token().value;
    if (!p.eat(tuple_index)) step.name = parse_step_name(p, "a field name").id;
  } else if (p.eat(at_sign) && p.at(open_square)) {
    step.form = TieStep::Form::keyed;
    const Cursor::Group group = p.open(Cursor::Contents::list);
    step.type = parse_type(p);
    p.close(group);
  } else {
    step.form = TieStep::Form::named;
    step.name = parse_step_name(p, "the name of a tie").id;
  }
  step.span = p.span_from(begin);
  return step;
}

// tie_path = ( "self" | names ) { step }
// The path of `tie @[T] = path[T]` stops before its subscript.
NodeId parse_tie_path(Parser& p, bool stops_at_key) {
  const uint32_t begin = p.begin();
  if (!p.at(kw_self) && !p.at(name)) {
    p.expected(Code::MalformedTiePath, "a path that starts at a parameter, `self` or a static");
    return p.missing();
  }
  const NodeId root = p.at(name) ? parse_path(p, PathIn::plain_names) : p.tree.add(p.advance(), SelfValue{});
  llvm::SmallVector<TieStep, 4> steps;
  while (p.at(dot) || p.at(at_sign) || (p.at(open_square) && !(stops_at_key && p.next_kind() == name))) {
    steps.push_back(parse_tie_step(p));
  }
  if (p.is_recovering()) return p.finish(begin, Error{});
  return p.finish(begin, TiePath{root, p.tree.add_list<TieStep>(steps)});
}

NodeId parse_tie_path(Parser& p) { return parse_tie_path(p, false); }

// send = tie_path "to" tie_path
NodeId parse_send(Parser& p) {
  const uint32_t begin = p.begin();
  const NodeId source = parse_tie_path(p);
  if (p.eat_word(NameId::to)) return p.finish(begin, Send{source, parse_tie_path(p)});
  p.fail(Code::SendWithoutTo, p.tree.span(source), "`sends` must say where this goes")
      .help("write `sends source to target`");
  return p.finish(begin, Error{});
}

// some(X) = list(X) | "(" list(X) ")". In a function type a bare comma belongs to what is around it.
NodeList parse_clause_entries(Parser& p, SignatureOf owner, Rule entry) {
  if (p.at(open_paren)) return parse_comma_group(p, MayBeEmpty::no, entry);
  return owner == SignatureOf::function_type ? p.list(entry(p)) : parse_separated(p, comma, entry);
}

// "[" NAME "]"
Ident parse_key(Parser& p) {
  if (!p.at(open_square)) {
    p.expected(Code::MalformedTiePath, "the tie's type parameter between `[` and `]`");
    return {};
  }
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const Ident key = parse_step_name(p, "the name of a type parameter");
  p.close(group);
  return key;
}

// After "@": "[" NAME "]" "=" tie_path "[" NAME "]"
Tie parse_keyed_tie(Parser& p) {
  const Ident key = parse_key(p);
  p.expect(equal);
  const NodeId path = parse_tie_path(p, true);
  if (const Ident subscript = parse_key(p); subscript.id != key.id) {
    p.fail(Code::MalformedTiePath, subscript.span, "the subscript must repeat the tie's type parameter");
  }
  return {key, p.list(path), TieForm::keyed};
}

// ---- Parameters ----

bool at_receiver(const Parser& p) {
  const uint32_t sigil = p.at(amp) ? 1 : 0;
  return p.ahead(p.ahead(sigil).kind == kw_mut ? sigil + 1 : sigil).kind == kw_self;
}

// "&" ["mut"] "self"
void parse_receiver(Parser& p, Signature& signature, bool is_allowed) {
  const uint32_t begin = p.begin();
  const bool is_reference = p.eat(amp);
  const bool is_mutable = p.eat(kw_mut);
  p.advance();
  const Span span = p.span_from(begin);
  if (!is_allowed) {
    p.report(Code::ExpectedToken, span, "`self` can only be the first parameter of a method");
    return;
  }
  if (!is_reference) {
    p.report(Code::ExpectedToken, span, "`self` is never passed by value").help("write `&self` or `&mut self`");
  }
  signature.receiver = is_mutable ? Receiver::mutable_ : Receiver::shared;
  signature.receiver_span = span;
}

NodeId parse_param_type(Parser& p) {
  if (!p.expect(colon)) return p.missing();
  const uint32_t begin = p.begin();
  return p.eat(dot_dot) ? p.finish(begin, VariadicType{parse_type(p)}) : parse_type(p);
}

NodeId parse_param(Parser& p, SignatureOf owner) {
  const uint32_t begin = p.begin();
  Param param{};
  if (owner == SignatureOf::function_type) {  // [ NAME ":" ] type
    if (p.next_kind() == colon) {
      param.name = parse_bound_name(p, "a parameter name");
      p.eat(colon);
    }
    param.type = parse_type(p);
    return p.finish(begin, param);
  }
  if (p.at(kw_mut)) {
    p.report(Code::ExpectedToken, p.token().span, "a parameter cannot be `mut`")
        .help("copy it into a `let mut`, or take a `&mut` reference");
    p.advance();
  }
  param.name = parse_bound_name(p, "a parameter name");
  if (!param.name.present()) param.name = {NameId::discard, p.span_from(begin)};
  if (owner == SignatureOf::closure) {  // NAME [ ":" type ]
    if (p.eat(colon)) param.type = parse_type(p);
  } else {  // NAME ":" [".."] type [ "in" tie_path ] [ "=" expr ]
    param.type = parse_param_type(p);
    if (p.eat(kw_in)) param.tie = parse_tie_path(p);
    if (p.eat(equal)) param.default_value = parse_expression(p);
  }
  return p.finish(begin, param);
}

// [ "view" | "ref" ] NAME [ ":" bounds ] [ "=" type ]
NodeId parse_type_param(Parser& p) {
  const uint32_t begin = p.begin();
  TypeParam param{HeaderId::none, {}};
  if (p.next_kind() == name && p.eat_word(NameId::view)) {
    param.form = TypeParamForm::view;
  } else if (p.next_kind() == name && p.eat_word(NameId::ref)) {
    param.form = TypeParamForm::ref;
  }
  Header header;
  header.name = parse_name(p, "the name of a type parameter");
  if (!header.name.present()) return p.missing();
  if (p.hygiene != nullptr) p.hygiene->note_declaration(p.mark_at(p.position() - 1), header.name.id);
  param.header = p.tree.add(header);
  if (p.eat(colon)) param.bounds = parse_bounds(p);
  if (p.eat(equal)) param.default_type = parse_type(p);
  return p.finish(begin, param);
}

// At the `(`. Empty if the arguments are no list of expressions, which only some attributes need.
NodeList try_attribute_values(Parser& p) {
  const Checkpoint checkpoint(p.tree);
  const Cursor::Attempt attempt = p.begin_attempt();
  const NodeList values = parse_arguments(p);
  if (p.end_attempt(attempt)) return values;
  checkpoint.roll_back(p.tree);
  p.skip_unparsed();
  return {};
}

// attr = "#" "[" NAME [ "(" TOKENS ")" ] "]"
Attribute parse_attribute(Parser& p) {
  const uint32_t begin = p.advance().begin;
  const Cursor::Group group = p.open(Cursor::Contents::list);
  Attribute attribute{.span = {}, .name = parse_name(p, "the name of an attribute"), .arguments = {}, .values = {}};
  if (p.at(open_paren)) {
    const uint32_t arguments = p.begin();
    if (p.ahead(1).kind == name && p.ahead(2).kind == close_paren) {
      attribute.sole_argument = static_cast<NameId>(p.ahead(1).value);
    }
    attribute.values = try_attribute_values(p);
    attribute.arguments = p.span_from(arguments);
  }
  p.close(group);
  attribute.span = p.span_from(begin);
  return attribute;
}

}  // namespace

Signature parse_signature(Parser& p, SignatureOf owner) {
  Signature signature;
  signature.span.begin = p.begin();
  if (!p.at(open_paren)) {
    p.expect(open_paren);
    return signature;
  }
  Nodes params;
  parse_comma_group(p, MayBeEmpty::yes, [&] {
    if (at_receiver(p)) {
      const bool is_first = params.empty() && signature.receiver == Receiver::none;
      parse_receiver(p, signature, owner == SignatureOf::function && is_first);
    } else {
      params.push_back(parse_param(p, owner));
    }
  });
  signature.params = p.list(params);
  if (owner != SignatureOf::constructor && (p.at(arrow) || p.at(bang_arrow))) {
    signature.is_fallible = p.at(bang_arrow);
    p.advance();
    signature.result = parse_type(p);
    if (owner != SignatureOf::closure && p.eat(kw_in)) {
      signature.result_ties = parse_clause_entries(p, owner, parse_tie_path);
    }
  }
  return signature;
}

// effects = { "kills" some(tie_path) | "sends" some(send) }
SignatureId finish_signature(Parser& p, Signature signature, SignatureOf owner) {
  while (owner != SignatureOf::closure && (p.at(kw_kills) || p.at(kw_sends))) {
    const bool is_kills = p.at(kw_kills);
    NodeList& clause = is_kills ? signature.kills : signature.sends;
    if (!clause.empty()) {
      p.report(Code::ExpectedToken, p.token().span, "a signature has only one " + describe(p.kind()) + " clause")
          .help("list all of its entries in the first");
    }
    p.advance();
    clause = is_kills ? parse_clause_entries(p, owner, parse_tie_path) : parse_clause_entries(p, owner, parse_send);
  }
  signature.span = p.span_from(signature.span.begin);
  return p.tree.add(signature);
}

// tparams = "<" list(tparam) ">"
NodeList parse_type_params(Parser& p) {
  if (!p.eat(less)) return {};
  Nodes params;
  do {
    params.push_back(parse_type_param(p));
  } while (p.eat(comma) && !p.at(greater));
  p.reach(greater);
  p.expect(greater);
  return p.list(params);
}

// bounds = type_path { "+" type_path }
NodeList parse_bounds(Parser& p) {
  return parse_separated(p, plus, [](Parser& parser) { return parse_path(parser, PathIn::type); });
}

Run<Attribute> parse_attributes(Parser& p) {
  llvm::SmallVector<Attribute, 2> attributes;
  while (p.at(hash) && p.next_kind() == open_square) {
    if (const Attribute attribute = parse_attribute(p); attribute.name.present()) attributes.push_back(attribute);
    skip_terminators(p);
    p.give_role(Role::entry);
  }
  return attributes.empty() ? Run<Attribute>{} : p.tree.add_list<Attribute>(attributes);
}

// tie = "tie" ( "@" NAME | "[" "*" "]" ) "=" some(tie_path) | "tie" "@" keyed
NodeId parse_tie(Parser& p) {
  const uint32_t begin = p.advance().begin;
  Tie tie{{}, {}, TieForm::named};
  if (p.at(open_square)) {
    const uint32_t brackets = p.begin();
    parse_elements_step(p);
    tie = {{NameId::none, p.span_from(brackets)}, {}, TieForm::elements};
  } else if (!p.eat(at_sign)) {
    p.expected(Code::MalformedTiePath, "`@name` or `[*]`");
  } else if (p.at(open_square)) {
    tie = parse_keyed_tie(p);
  } else {
    tie.name = parse_step_name(p, "the name of the tie");
  }
  if (tie.form != TieForm::keyed && p.expect(equal)) {
    tie.paths = parse_clause_entries(p, SignatureOf::function, parse_tie_path);
  }
  return p.is_recovering() ? p.finish(begin, Error{}) : p.finish(begin, tie);
}

}  // namespace dz::syntax
