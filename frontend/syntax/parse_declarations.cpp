// Imports, items and the members of types.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

constexpr TokenSet function_starts{kw_fn, kw_unsafe, kw_extern, kw_virtual, kw_override};

// Reads the rest of a declaration whose attributes and visibility are in `header`.
using DeclarationRule = NodeId (*)(Parser& p, Header header, uint32_t begin);

// vis = "pub" [ "(" "module" ")" ] | "protected"
void parse_visibility(Parser& p, Header& header) {
  const uint32_t begin = p.begin();
  if (p.eat(kw_protected)) {
    header.visibility = Visibility::protected_;
  } else if (p.eat(kw_pub)) {
    header.visibility = p.at(open_paren) ? Visibility::module : Visibility::public_;
    if (p.at(open_paren)) {
      const Cursor::Group group = p.open(Cursor::Contents::list);
      p.expect(kw_module);
      p.close(group);
    }
  } else {
    return;
  }
  header.visibility_span = p.span_from(begin);
}

bool lacks_name(const Tree& tree, NodeId declaration) {
  const HeaderId header = header_of(tree, declaration);
  return header != HeaderId::none && !tree[header].name.span.valid();
}

// { attr [END] } [vis] rule
NodeId parse_declaration(Parser& p, DeclarationRule rule) {
  const uint32_t begin = p.begin();
  const Checkpoint checkpoint(p.tree);
  Header header;
  header.attributes = parse_attributes(p);
  parse_visibility(p, header);
  const NodeId declaration = rule(p, header, begin);
  if (p.tree.is<Error>(declaration) || lacks_name(p.tree, declaration)) {
    checkpoint.roll_back(p.tree);
    return p.finish(begin, Error{});
  }
  checkpoint.set_owner(p.tree, declaration);
  return declaration;
}

bool is_bare(const Header& header) { return header.attributes.empty() && header.visibility == Visibility::unmarked; }

void reject_visibility(Parser& p, const Header& header, llvm::StringRef what) {
  if (header.visibility == Visibility::unmarked) return;
  p.report(Code::ExpectedDeclaration, header.visibility_span, what + " takes no visibility").help("remove it");
}

// The `:` before a base, a backing type or the bounds of a declaration.
bool eat_base_colon(Parser& p) {
  if (p.at(colon)) p.give_role(Role::infix);
  return p.eat(colon);
}

// After the keyword: NAME [tparams]
void parse_generic_name(Parser& p, Header& header, llvm::StringRef what) {
  header.name = parse_name(p, what);
  header.type_params = parse_type_params(p);
}

// ---- Functions and values ----

bool* modifier_flag(Function& function, TokenKind modifier) {
  switch (modifier) {
    case kw_unsafe: return &function.is_unsafe;
    case kw_extern: return &function.is_extern;
    case kw_virtual: return &function.is_virtual;
    case kw_override: return &function.is_override;
    default: return nullptr;
  }
}

// function = { modifier } "fn" NAME [tparams] signature [block]
NodeId parse_function(Parser& p, Header header, uint32_t begin) {
  Function function{HeaderId::none, SignatureId::none};
  while (bool* flag = modifier_flag(function, p.kind())) {
    if (*flag) p.report(Code::ExpectedToken, p.token().span, describe(p.kind()) + " is written twice");
    *flag = true;
    p.advance();
  }
  if (!p.expect(kw_fn)) return p.missing();
  parse_generic_name(p, header, "a function name");
  function.header = p.tree.add(header);
  function.signature = finish_signature(p, parse_signature(p, SignatureOf::function), SignatureOf::function);
  if (p.token().kind == open_brace || p.is_recovering()) function.body = parse_block(p);
  return p.finish(begin, function);
}

NodeId parse_initialiser(Parser& p) { return p.expect(equal) ? parse_expression(p) : p.missing(); }
NodeId parse_annotation(Parser& p) { return p.expect(colon) ? parse_type(p) : p.missing(); }

// const = "const" NAME [ ":" type ] "=" expr
NodeId parse_const(Parser& p, Header header, uint32_t begin) {
  p.advance();
  header.name = parse_name(p, "the constant's name");
  const NodeId type = p.eat(colon) ? parse_type(p) : NodeId::none;
  return p.finish(begin, Const{p.tree.add(header), type, parse_initialiser(p)});
}

// static = "static" NAME ":" type "=" expr
NodeId parse_static(Parser& p, Header header, uint32_t begin) {
  p.advance();
  if (p.at(kw_mut)) {
    p.report(Code::ExpectedToken, p.token().span, "a static takes no `mut`").help("every static can be written");
    p.advance();
  }
  header.name = parse_name(p, "the static's name");
  return p.finish(begin, Static{p.tree.add(header), parse_annotation(p), parse_initialiser(p)});
}

// alias = "type" NAME [tparams] "=" type
NodeId parse_type_alias(Parser& p, Header header, uint32_t begin) {
  p.advance();
  parse_generic_name(p, header, "a type name");
  return p.finish(begin, TypeAlias{p.tree.add(header), p.expect(equal) ? parse_type(p) : p.missing()});
}

// ---- Structs ----

void make_owning(Parser& p, NodeId type) {
  if (auto pointer = p.tree.try_as<PointerType>(type)) {
    pointer->is_owning = true;
    p.tree.replace(type, *pointer);
  } else {
    p.report(Code::ExpectedType, p.tree.span(type), "expected a pointer type, since the field is `own`");
  }
}

bool at_raw_string(const Parser& p) {
  return p.at(literal) && p.literal().is<StringLiteral>() && p.literal().as<StringLiteral>().is_raw;
}

// field = ["own"] NAME ":" type [ "=" expr ] [RAW_STRING]
NodeId parse_field(Parser& p, Header header, uint32_t begin) {
  const bool is_owning = p.eat(kw_own);
  header.name = parse_name(p, "a field name");
  Field field{p.tree.add(header), parse_annotation(p)};
  field.owns_value = is_owning && p.tree.is<Path>(field.type);
  if (is_owning && !field.owns_value) make_owning(p, field.type);
  if (p.eat(equal)) field.default_value = parse_expression(p);
  if (at_raw_string(p)) field.tag = parse_atom(p);
  return p.finish(begin, field);
}

// type_path args
NodeId parse_base_call(Parser& p) {
  const uint32_t begin = p.begin();
  const NodeId base = parse_path(p, PathIn::type);
  if (p.at(open_paren)) return p.finish(begin, Call{base, parse_arguments(p)});
  p.expected(Code::ExpectedToken, "`(` and the arguments of the base's constructor");
  return NodeId::none;
}

// ctor = NAME "(" params ")" [ ":" type_path args ] effects block
NodeId parse_constructor(Parser& p, Header header, uint32_t begin) {
  header.name = parse_name(p, "the struct's name");
  const Signature signature = parse_signature(p, SignatureOf::constructor);
  const NodeId base_call = eat_base_colon(p) ? parse_base_call(p) : NodeId::none;
  return p.finish(begin, Constructor{p.tree.add(header), finish_signature(p, signature, SignatureOf::constructor),
                                     base_call, parse_block(p)});
}

NodeId parse_tie_member(Parser& p, const Header& header) {
  if (!header.attributes.empty()) {
    p.report(Code::MisplacedAttribute, p.tree[header.attributes].front().span, "a tie takes no attribute");
  }
  return parse_tie(p);
}

NodeId parse_struct_member(Parser& p, Header header, uint32_t begin) {
  if (p.at(function_starts)) return parse_function(p, header, begin);
  if (p.at(kw_const)) return parse_const(p, header, begin);
  if (p.at(kw_tie)) return parse_tie_member(p, header);
  if (p.at(name) && p.next_kind() == open_paren) return parse_constructor(p, header, begin);
  if (p.at(name) || p.at(kw_own) || p.next_kind() == colon) return parse_field(p, header, begin);
  p.expected(Code::ExpectedDeclaration, "a field, function, constructor, constant or tie");
  return p.missing();
}

// As an entry of a body.
template <DeclarationRule rule>
NodeId member(Parser& p) {
  if (at_macro_call(p)) return parse_lone_macro_call(p, MacroCall::Position::member);
  return parse_declaration(p, rule);
}

// struct = ["view"] "struct" NAME [tparams] [ ":" type_path ] "{" { member [sep] } "}"
NodeId parse_struct(Parser& p, Header header, uint32_t begin) {
  const bool is_view = p.eat_word(NameId::view);
  p.advance();
  parse_generic_name(p, header, "a struct name");
  const NodeId base = eat_base_colon(p) ? parse_path(p, PathIn::type) : NodeId::none;
  const NodeList members = parse_body(p, {.entry = member<parse_struct_member>, .needs_terminators = false});
  return p.finish(begin, Struct{p.tree.add(header), base, members, is_view});
}

// ---- Unions and enums ----

// umember = NAME [ "{" { [vis] field [sep] } "}" ] | function
NodeId parse_union_member(Parser& p, Header header, uint32_t begin) {
  if (p.at(function_starts)) return parse_function(p, header, begin);
  if (!p.at(name) || p.next_kind() == colon || p.next_kind() == open_paren || !is_bare(header)) {
    p.fail(Code::BadUnionMember, {begin, p.token().span.end}, "a union holds only variants and functions")
        .help("a variant is written `Name { field: Type }`, `Name {}`, or `Name` to carry the struct of that name");
    return p.missing();
  }
  UnionVariant variant{.name = parse_name(p, "a variant name"), .fields = {}};
  variant.has_braces = p.token().kind == open_brace;
  if (variant.has_braces) {
    variant.fields =
        parse_body(p, {.entry = member<parse_field>, .needs_terminators = false, .allows_build_if = false});
  }
  return p.finish(begin, variant);
}

// union = "union" NAME [tparams] "{" { umember [sep] } "}"
NodeId parse_union(Parser& p, Header header, uint32_t begin) {
  p.advance();
  parse_generic_name(p, header, "a union name");
  const NodeList members = parse_body(p, {.entry = member<parse_union_member>, .needs_terminators = false});
  return p.finish(begin, Union{p.tree.add(header), members});
}

// NAME [ "=" expr ]
NodeId parse_enum_variant(Parser& p, Header header, uint32_t begin) {
  if (!is_bare(header)) p.report(Code::ExpectedToken, p.span_from(begin), "a variant takes no attribute or visibility");
  EnumVariant variant{parse_name(p, "a variant name")};
  if (!variant.name.present()) return p.missing();
  if (p.at(open_paren) || p.at(open_brace)) {
    p.fail(Code::ExpectedToken, p.token().span, "a variant of an enum carries no data").help("declare a `union`");
  }
  if (p.eat(equal)) variant.value = parse_expression(p);
  return p.finish(begin, variant);
}

// enum = "enum" NAME [ ":" type ] "{" { NAME [ "=" expr ] [sep] } "}"
NodeId parse_enum(Parser& p, Header header, uint32_t begin) {
  p.advance();
  header.name = parse_name(p, "an enum name");
  const NodeId backing_type = eat_base_colon(p) ? parse_type(p) : NodeId::none;
  const NodeList variants =
      parse_body(p, {.entry = member<parse_enum_variant>, .needs_terminators = false, .allows_build_if = false});
  return p.finish(begin, Enum{p.tree.add(header), backing_type, variants});
}

// ---- Traits and impls ----

// tmember = ["view"] "type" NAME [ ":" bounds ] | function
NodeId parse_trait_member(Parser& p, Header header, uint32_t begin) {
  reject_visibility(p, header, "a member of a trait");
  if (p.at(function_starts)) return parse_function(p, header, begin);
  const bool is_view = p.eat_word(NameId::view);
  if (!p.eat_word(NameId::type)) {
    p.expected(Code::ExpectedDeclaration, "a function or an associated `type`");
    return p.missing();
  }
  header.name = parse_name(p, "a type name");
  const NodeList bounds = eat_base_colon(p) ? parse_bounds(p) : NodeList{};
  return p.finish(begin, AssociatedType{.header = p.tree.add(header), .bounds = bounds, .is_view = is_view});
}

// trait = "trait" NAME [tparams] [ ":" bounds ] "{" { tmember END } "}"
NodeId parse_trait(Parser& p, Header header, uint32_t begin) {
  p.advance();
  parse_generic_name(p, header, "a trait name");
  const NodeList supertraits = eat_base_colon(p) ? parse_bounds(p) : NodeList{};
  return p.finish(begin, Trait{p.tree.add(header), supertraits, parse_body(p, {member<parse_trait_member>})});
}

// imember = "type" NAME "=" type | function
NodeId parse_impl_member(Parser& p, Header header, uint32_t begin) {
  if (p.at(function_starts)) return parse_function(p, header, begin);
  if (p.at(kw_tie)) return parse_tie_member(p, header);  // not allowed, but the error is one of declarations
  if (!p.eat_word(NameId::type)) {
    p.expected(Code::ExpectedDeclaration, "a function or an associated `type`");
    return p.missing();
  }
  reject_visibility(p, header, "an associated type");
  header.name = parse_name(p, "a type name");
  const NodeId value = p.expect(equal) ? parse_type(p) : p.missing();
  return p.finish(begin, AssociatedType{.header = p.tree.add(header), .bounds = {}, .value = value});
}

// impl = "impl" [tparams] type_path "for" type "{" { imember END } "}"
NodeId parse_impl(Parser& p, Header header, uint32_t begin) {
  header.name.span = p.advance();
  header.type_params = parse_type_params(p);
  const NodeId trait = parse_path(p, PathIn::type);
  if (!p.eat(kw_for)) {
    p.expected(Code::ExpectedToken, "`for`").help("write `impl Trait for Type`");
    return p.missing();
  }
  return p.finish(begin, Impl{p.tree.add(header), trait, parse_type(p), parse_body(p, {member<parse_impl_member>})});
}

// ---- Items ----

bool at_view_struct(const Parser& p) { return p.at_word(NameId::view) && p.next_kind() == kw_struct; }
bool at_type_alias(const Parser& p) { return p.at_word(NameId::type) && p.next_kind() == name; }

NodeId parse_item_after_header(Parser& p, Header header, uint32_t begin) {
  if (header.visibility == Visibility::protected_) {
    p.report(Code::ExpectedDeclaration, header.visibility_span, "only a member of a struct can be `protected`");
  }
  if (p.at(function_starts)) return parse_function(p, header, begin);
  if (p.at(kw_struct) || at_view_struct(p)) return parse_struct(p, header, begin);
  if (at_type_alias(p)) return parse_type_alias(p, header, begin);
  switch (p.kind()) {
    case kw_union: return parse_union(p, header, begin);
    case kw_enum: return parse_enum(p, header, begin);
    case kw_trait: return parse_trait(p, header, begin);
    case kw_impl: return parse_impl(p, header, begin);
    case kw_const: return parse_const(p, header, begin);
    case kw_static: return parse_static(p, header, begin);
    case kw_macro: return parse_macro(p, header, begin);
    default: break;
  }
  if (p.at(hash) && is_bare(header) && p.next_kind() == name && !at_declaration_macro_call(p)) {
    parse_intrinsic(p);
    p.fail(Code::ExpectedDeclaration, p.span_from(begin), "expected a declaration, found an expression");
    return p.missing();
  }
  Diagnostic& diagnostic = p.expected(Code::ExpectedDeclaration, "a declaration");
  if (p.at(kw_let)) diagnostic.help("outside a function, declare a `const` or a `static`");
  if (p.at(kw_import)) diagnostic.help("an import stands alone at the top level of a file, outside any `#if`");
  return p.missing();
}

// `first` is the item's first token.
void note_declared_names(const Parser& p, NodeId item, uint32_t first) {
  const NameId declared = p.tree[header_of(p.tree, item)].name.id;
  const bool has_members = !members_of(p.tree, item).empty();
  for (uint32_t index = first; index != p.position(); ++index) {
    const Token& token = p.token_at(index);
    if (token.kind == name && token.value == index_of(declared))
      p.hygiene->note_declaration(p.mark_at(index), declared);
    if (token.kind != open_brace) continue;
    if (has_members) p.hygiene->note_type_body(p.mark_at(index));
    break;
  }
}

bool asks_to_derive(const Tree& tree, NodeId item) {
  const auto is_derive = [](const Attribute& attribute) { return attribute.name.id == NameId::derive; };
  return (tree.is<Struct>(item) || tree.is<Union>(item) || tree.is<Enum>(item)) &&
         llvm::any_of(tree[tree[header_of(tree, item)].attributes], is_derive);
}

}  // namespace

// import = "import" names ( "as" NAME | "::" "{" list(NAME) "}" )
NodeId parse_import(Parser& p) {
  const uint32_t begin = p.advance().begin;
  Import import{.path = parse_path(p, PathIn::plain_names), .names = {}};
  if (p.eat(kw_as)) {
    const PathSegment alias{parse_name(p, "a name for the import"), {}};
    import.alias = p.tree.add(alias.name.span, Path{p.tree.add_list<PathSegment>(alias)});
  } else if (p.eat(colon_colon) && p.at(open_brace)) {
    llvm::SmallVector<Ident, 8> names;
    parse_comma_group(p, MayBeEmpty::no, [&] { names.push_back(parse_name(p, "a name to import")); });
    import.names = p.tree.add_list<Ident>(names);
  } else {
    p.expected(Code::ExpectedToken, "`as` or `::{`")
        .help("write `import module::{Name}` or `import module::Name as Other`");
  }
  return p.is_recovering() ? p.finish(begin, Error{}) : p.finish(begin, import);
}

bool at_item(const Parser& p) {
  static constexpr TokenSet keywords{kw_pub,  kw_protected, kw_extern, kw_virtual, kw_override, kw_struct, kw_union,
                                     kw_enum, kw_trait,     kw_impl,   kw_const,   kw_static,   kw_macro,  kw_import};
  switch (p.kind()) {
    case name: return at_view_struct(p) || at_type_alias(p);
    case kw_fn: return p.next_kind() != open_paren;
    case kw_unsafe: return function_starts.contains(p.next_kind());
    case hash: return p.next_kind() == open_square || at_declaration_macro_call(p);
    default: return p.at(keywords);
  }
}

NodeId parse_item(Parser& p) {
  if (at_macro_call(p)) return parse_lone_macro_call(p, MacroCall::Position::item);
  const uint32_t first = p.position();
  const NodeId item = parse_declaration(p, parse_item_after_header);
  if (p.tree.is<Error>(item)) return item;
  if (p.hygiene != nullptr) note_declared_names(p, item, first);
  return asks_to_derive(p.tree, item) ? p.defer_to_expand(item, first) : item;
}

NodeList parse_items(Parser& p) {
  Nodes items;
  parse_entries(p, {parse_item, Cursor::Entry::Of::file}, items);
  return p.list(items);
}

}  // namespace dz::syntax
