// Collects structs, unions and enums with their members, and makes up each union's payload structs and `Kind`.
#include "frontend/declare/attributes.h"
#include "frontend/declare/collector.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using syntax::NodeKind;

std::pair<Code, const char*> clash_of(Member::Kind first, Member::Kind second) {
  using enum Member::Kind;
  if (first == field && second == field) return {Code::DuplicateField, "two fields"};
  if (first == function && second == function) return {Code::DuplicateMethod, "two functions"};
  if (first == variant && second == variant) return {Code::DuplicateName, "two variants"};
  if (std::min(first, second) == field && std::max(first, second) == function) {
    return {Code::FieldAndFunction, "both a field and a function"};
  }
  return {Code::DuplicateName, "two members"};
}

}  // namespace

void Collector::collect_nominal(const Declaration& declaration, const Place& place, const Attributes& attributes) {
  const NodeId node = declaration.node;
  Scope scope = nested_scope(declaration.scope);
  add_generics(scope, tree_[header_of(tree_, node)].type_params);
  const auto id = static_cast<NominalId>(program_.nominals.size());
  scope.nominal = id;
  scope.self_type = program_.types.nominal(id, own_arguments(program_, scope.generics));
  bind(declaration,
       scope.generics.empty() ? Entity{Entity::Kind::type, index_of(id), scope.self_type}
                              : Entity{Entity::Kind::generic_type, index_of(id)},
       place);

  Declaration inside = declaration;
  inside.scope = tables_.scopes.add(std::move(scope));
  remember_scope(node, inside.scope);
  if (const auto written = tree_.try_as<syntax::Struct>(node)) {
    add_nominal(inside, Nominal::Kind::struct_, NominalId::none);
    program_.nominals[id].is_view = written->is_view;
    declarer_.nominals[id].base.node = written->base;
    collect_members(id, written->members);
  } else if (const auto enumeration = tree_.try_as<syntax::Enum>(node)) {
    add_nominal(inside, Nominal::Kind::enum_, NominalId::none);
    declarer_.nominals[id].base.node = enumeration->backing_type;
    collect_members(id, enumeration->variants);
  } else {
    add_nominal(inside, Nominal::Kind::union_, NominalId::none);
    collect_members(id, tree_.as<syntax::Union>(node).members);
    add_kind_enum(id);
  }
  program_.nominals[id].alignment = attributes.alignment;
  program_.nominals[id].is_packed = attributes.is_packed;
}

NominalId Collector::add_nominal(const Declaration& declaration, Nominal::Kind kind, NominalId parent_union) {
  const auto id = static_cast<NominalId>(program_.nominals.size());
  Nominal nominal;
  static_cast<Declaration&>(nominal) = declaration;
  nominal.kind = kind;
  nominal.parent_union = parent_union;
  if (kind != Nominal::Kind::enum_) nominal.generics = tables_.scopes[declaration.scope].generics;
  nominal.self_type = program_.types.nominal(id, own_arguments(program_, nominal.generics));
  PendingNominal pending;
  pending.base.scope = declaration.scope;
  declarer_.nominals.add(std::move(pending));
  tables_.members.add({});
  return program_.nominals.add(std::move(nominal));
}

void Collector::collect_members(NominalId owner, syntax::NodeList members) {
  // Most members are fields or variants.
  if (program_.nominals[owner].kind == Nominal::Kind::struct_) {
    program_.nominals[owner].fields.reserve(members.size);
    declarer_.nominals[owner].fields.reserve(members.size);
  } else {
    reserve_variants(owner, members.size);
  }
  for (const NodeId node : tree_[members]) {
    switch (tree_.kind(node)) {
      case NodeKind::Field: collect_field(owner, node); break;
      case NodeKind::Function: collect_function(owner, node); break;
      case NodeKind::Constructor: collect_constructor(owner, node); break;
      case NodeKind::Tie: collect_tie(owner, node); break;
      case NodeKind::UnionVariant: collect_union_variant(owner, node); break;
      case NodeKind::EnumVariant: add_variant(owner, tree_.as<syntax::EnumVariant>(node).name, node); break;
      case NodeKind::Const: {
        Declaration declaration = member_declaration(node, program_.nominals[owner].scope);
        apply_attributes(declaration, {.is_named = true});
        const ConstId constant = add_constant(declaration, owner);
        if (bind_member(owner, {declaration.name, declaration.span}, {Member::Kind::constant, index_of(constant)})) {
          program_.nominals[owner].constants.push_back(constant);
        }
        break;
      }
      default: break;
    }
  }
}

bool Collector::bind_member(NominalId owner, syntax::Ident name, OwnMember member) {
  const Nominal& nominal = program_.nominals[owner];
  if (nominal.kind == Nominal::Kind::union_ && name.id == NameId::Kind) {
    declarer_.diagnostics.error(Code::DuplicateName, name.span,
                                "`{0}::Kind` is already the enum of this union's variant names",
                                declarer_.text(nominal.name));
    return false;
  }
  const OwnMember first = tables_.members[owner].find(name.id);
  if (first.kind == Member::Kind::none) {
    tables_.members[owner].add(name.id, member);
    return true;
  }
  const auto [code, what] = clash_of(first.kind, member.kind);
  Diagnostic& error = declarer_.diagnostics
                          .error(code, name.span, "`{0}` has {1} named `{2}`", declarer_.text(nominal.name), what,
                                 declarer_.text(name.id))
                          .also(span_of(program_, owner, first), "first declared here");
  if (code == Code::DuplicateMethod) error.note("methods are not overloaded");
  if (code == Code::FieldAndFunction)
    error.help(llvm::formatv("rename the field, as `m_{0}`", declarer_.text(name.id)));
  return false;
}

void Collector::collect_field(NominalId owner, NodeId node) {
  Nominal& nominal = program_.nominals[owner];
  Declaration declaration = member_declaration(node, nominal.scope);
  const Attributes attributes = apply_attributes(declaration, {.is_named = true, .has_layout = true, .is_field = true});
  const auto tag = tree_.as<syntax::Field>(node).tag;
  const auto index = static_cast<uint32_t>(nominal.fields.size());
  if (!bind_member(owner, {declaration.name, declaration.span}, {Member::Kind::field, index})) return;
  const bool is_payload = nominal.parent_union != NominalId::none;
  nominal.fields.push_back({.name = declaration.name,
                            .span = declaration.span,
                            .visibility = is_payload ? Visibility::public_ : declaration.visibility,
                            .tag = tag != NodeId::none && tree_.is<syntax::StringLiteral>(tag)
                                       ? tree_.as<syntax::StringLiteral>(tag).text
                                       : NameId::empty,
                            .deprecation = attributes.deprecation,
                            .alignment = attributes.alignment});
  declarer_.nominals[owner].fields.push_back(node);
}

void Collector::collect_function(NominalId owner, NodeId node) {
  Nominal& nominal = program_.nominals[owner];
  const Declaration declaration = member_declaration(node, nominal.scope);
  const FunctionId function = add_function(declaration, false);
  if (nominal.kind == Nominal::Kind::union_ && declaration.name == NameId::kind) {
    declarer_.diagnostics.error(Code::ReservedUnionMember, declaration.span, "a union cannot declare `kind`")
        .note("every union has a built-in `kind()`, which tells its variant");
  } else if (bind_member(owner, {declaration.name, declaration.span}, {Member::Kind::function, index_of(function)})) {
    nominal.functions.push_back(function);
  }
}

void Collector::collect_constructor(NominalId owner, NodeId node) {
  Nominal& nominal = program_.nominals[owner];
  Declaration declaration = member_declaration(node, nominal.scope);
  if (declaration.name != nominal.name) {
    declarer_.diagnostics
        .error(Code::ExpectedDeclaration, declaration.span, "a constructor of `{0}` must be named `{0}`",
               declarer_.text(nominal.name))
        .help(llvm::formatv("if this is a method, write `fn {0}`", declarer_.text(declaration.name)));
    return;
  }
  if (tree_[header_of(tree_, node)].visibility == syntax::Visibility::unmarked) {
    declaration.visibility = nominal.visibility;
  }
  nominal.constructors.push_back(add_function(declaration, false));
}

void Collector::collect_tie(NominalId owner, NodeId node) {
  const auto written = tree_.as<syntax::Tie>(node);
  const bool is_named = written.form == syntax::TieForm::named;
  if (is_named && written.name.id == NameId::home) {
    declarer_.diagnostics.error(Code::ReservedTie, written.name.span, "a tie cannot be named `@home`")
        .note("`@home` is built in: it names the region or heap that holds a value's memory");
    return;
  }
  std::vector<Tie>& ties = program_.nominals[owner].ties;
  const auto [entry, is_new] = tables_.ties.try_emplace({owner, tie_key(written.form, written.name.id)}, ties.size());
  if (!is_new) {
    declarer_.diagnostics.error(Code::DuplicateTie, written.name.span, "this tie is declared twice")
        .also(ties[entry->second].span, "first declared here");
    return;
  }
  ties.push_back({written.form, is_named ? written.name.id : NameId::none, written.name.span, node, {}});
}

void Collector::reserve_variants(NominalId owner, size_t count) {
  program_.nominals[owner].variants.reserve(count);
  declarer_.nominals[owner].variants.reserve(count);
}

bool Collector::add_variant(NominalId owner, syntax::Ident name, NodeId node) {
  Nominal& nominal = program_.nominals[owner];
  const auto index = static_cast<uint32_t>(nominal.variants.size());
  if (!bind_member(owner, name, {Member::Kind::variant, index})) return false;
  nominal.variants.push_back({.name = name.id, .span = name.span, .value = index});
  declarer_.nominals[owner].variants.push_back(
      {node, nominal.scope, node == NodeId::none ? Progress::done : Progress::waiting});
  return true;
}

void Collector::collect_union_variant(NominalId owner, NodeId node) {
  const auto written = tree_.as<syntax::UnionVariant>(node);
  if (!add_variant(owner, written.name, node) || !written.has_braces) return;
  Declaration declaration = static_cast<const Declaration&>(program_.nominals[owner]);
  declaration.name = written.name.id;
  declaration.span = written.name.span;
  declaration.node = node;
  const NominalId payload = add_nominal(declaration, Nominal::Kind::struct_, owner);
  program_.nominals[owner].variants.back().payload = program_.nominals[payload].self_type;
  collect_members(payload, written.fields);
}

void Collector::add_kind_enum(NominalId owner) {
  Declaration declaration = static_cast<const Declaration&>(program_.nominals[owner]);
  declaration.name = NameId::Kind;
  const NominalId kind = add_nominal(declaration, Nominal::Kind::enum_, owner);
  program_.nominals[owner].kind_enum = kind;
  reserve_variants(kind, program_.nominals[owner].variants.size());
  for (const Variant& variant : program_.nominals[owner].variants) {
    add_variant(kind, {variant.name, variant.span}, NodeId::none);
  }
}

}  // namespace dz::declare
