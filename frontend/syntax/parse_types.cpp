// Types and paths, and the choice between type arguments and less-than.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

// targs = "<" list(type) ">"
NodeList parse_type_args(Parser& p) {
  const Cursor::Nested nested(p);
  const uint32_t opener = p.position();
  p.eat(less);
  Nodes args;
  do {
    args.push_back(parse_type(p));
  } while (!p.is_recovering() && p.eat(comma) && !p.at(greater));
  p.reach(greater);
  // An attempt that fails deep inside rules out every `<` on the way, so none of them is tried again.
  if (!p.expect(greater) || p.is_recovering()) p.rule_out_type_arguments(opener);
  return p.list(args);
}

// Empty if they do not parse, or if `may_follow` refuses the token after them.
NodeList try_type_args(Parser& p, llvm::function_ref<bool(uint32_t index)> may_follow) {
  const uint32_t closer = p.find_closing_angle();
  if (closer == no_index || !may_follow(closer + 1)) return {};
  const Checkpoint checkpoint(p.tree);
  const Cursor::Attempt attempt = p.begin_attempt();
  const NodeList args = parse_type_args(p);
  if (p.end_attempt(attempt)) return args;
  checkpoint.roll_back(p.tree);
  return {};
}

bool is_primitive(NameId id) { return id >= NameId::void_ && id <= NameId::cstr; }

// At the `<` after a segment.
NodeList parse_segment_args(Parser& p, NameId segment, PathIn place) {
  static constexpr TokenSet after_expression{open_paren, colon_colon, close_paren, close_square, close_brace,
                                             comma,      semicolon,   line_end,    end_of_file};
  switch (place) {
    case PathIn::type: return parse_type_args(p);
    case PathIn::cast: return is_primitive(segment) ? NodeList{} : try_type_args(p, [](uint32_t) { return true; });
    case PathIn::expression:
      return try_type_args(p, [&](uint32_t next) {
        return after_expression.contains(p.kind_at(next)) || opens_struct_literal(p, next);
      });
    case PathIn::plain_names: return {};
  }
  return {};
}

NodeId parse_type(Parser& p, PathIn place);

NodeId parse_inner_type(Parser& p, PathIn place) {
  const Cursor::Nested nested(p);
  return parse_type(p, place);
}

// ["own"] "^" ["mut"] type, where `^^` is two of them
NodeId parse_pointer_type(Parser& p, PathIn place) {
  const uint32_t begin = p.begin();
  const bool is_owning = p.eat(kw_own);
  const uint32_t second_caret = p.begin() + 1;
  const bool is_double = p.eat(caret_caret);
  if (!is_double && !p.expect(caret)) return p.missing();
  const bool is_mutable = p.eat(kw_mut);
  const NodeId target = parse_inner_type(p, place);
  if (!is_double) return p.finish(begin, PointerType{target, is_mutable, is_owning});
  return p.finish(begin, PointerType{p.finish(second_caret, PointerType{target, is_mutable}), false, is_owning});
}

// "[" [expr] "]" type
NodeId parse_array_type(Parser& p, PathIn place) {
  const uint32_t begin = p.begin();
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const NodeId length = p.at(group_ends) ? NodeId::none : parse_expression(p);
  p.close(group);
  p.give_role(p.position() - 1, Role::before_type);
  const NodeId element = parse_inner_type(p, place);
  return length == NodeId::none ? p.finish(begin, SliceType{element}) : p.finish(begin, ArrayType{length, element});
}

// fn_type = { attr } ["view"] "fn" signature
NodeId parse_function_type(Parser& p) {
  const uint32_t begin = p.begin();
  const Cursor::Nested nested(p);
  const Run<Attribute> attributes = parse_attributes(p);
  const bool is_view = p.eat_word(NameId::view);
  if (!p.eat(kw_fn)) {
    p.expected(Code::ExpectedType, attributes.empty() ? "a type" : "a function type");
    return p.missing();
  }
  const Signature signature = parse_signature(p, SignatureOf::function_type);
  return p.finish(begin, FunctionType{finish_signature(p, signature, SignatureOf::function_type), attributes, is_view});
}

// "(" list(type) ")"
NodeId parse_parenthesised_type(Parser& p) {
  const uint32_t begin = p.begin();
  const NodeList elements = parse_comma_group(p, MayBeEmpty::no, syntax::parse_type);
  return elements.size == 1 ? p.tree[elements].front() : p.finish(begin, TupleType{elements});
}

NodeId parse_type(Parser& p, PathIn place) {
  const uint32_t begin = p.begin();
  if (p.at_word(NameId::view) && p.next_kind() == kw_fn) return parse_function_type(p);
  switch (p.kind()) {
    case amp: {
      p.advance();
      const bool is_mutable = p.eat(kw_mut);
      return p.finish(begin, ReferenceType{parse_inner_type(p, place), is_mutable});
    }
    case kw_const: p.advance(); return p.finish(begin, ConstType{parse_inner_type(p, place)});
    case kw_own:
    case caret:
    case caret_caret: return parse_pointer_type(p, place);
    case open_square: return parse_array_type(p, place);
    case hash:
    case kw_fn: return parse_function_type(p);
    default: {
      if (p.next_kind() == bang && at_macro_call(p)) return parse_lone_macro_call(p, MacroCall::Position::type);
      const NodeId type = p.at(open_paren) ? parse_parenthesised_type(p) : parse_path(p, place);
      return p.eat(question) ? p.finish(begin, OptionalType{type}) : type;
    }
  }
}

}  // namespace

// type_path = ( NAME | "Self" ) [targs] { "::" NAME [targs] }
// names     = NAME { "::" NAME }
NodeId parse_path(Parser& p, PathIn place) {
  const uint32_t begin = p.begin();
  if (place != PathIn::plain_names && !p.at(name) && !p.at(kw_self_type)) {
    p.expected(Code::ExpectedType, "a type");
    return p.missing();
  }
  llvm::SmallVector<PathSegment, 4> segments;
  do {
    const bool is_self = place != PathIn::plain_names && p.at(kw_self_type);
    const auto written = static_cast<NameId>(p.token().value);
    const auto parse_segment = segments.empty() ? parse_used_name : parse_name;
    const Ident segment = is_self ? Ident{NameId::Self, p.advance()} : parse_segment(p, "a name");
    if (!segment.present()) return p.finish(begin, Error{});
    segments.push_back({segment, p.at(less) ? parse_segment_args(p, written, place) : NodeList{}});
    // `::{` belongs to an import.
  } while (p.at(colon_colon) && (place != PathIn::plain_names || p.next_kind() != open_brace) && p.eat(colon_colon));
  return p.finish(begin, Path{p.tree.add_list<PathSegment>(segments)});
}

bool at_type(const Parser& p) {
  static constexpr TokenSet starts{name,  kw_self_type, amp,         kw_const,   kw_own,
                                   caret, caret_caret,  open_square, open_paren, kw_fn};
  return p.at(starts) || (p.at(hash) && p.next_kind() == open_square);
}

NodeId parse_type(Parser& p) { return parse_type(p, PathIn::type); }

NodeId parse_cast_type(Parser& p) { return parse_type(p, PathIn::cast); }

NodeList try_method_type_args(Parser& p) {
  return try_type_args(p, [&](uint32_t next) { return p.kind_at(next) == open_paren; });
}

}  // namespace dz::syntax
