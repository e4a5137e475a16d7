// `T{ ... }`, `U::Variant{ ... }`, and variants without braces.
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/fields.h"
#include "frontend/check/foreign.h"
#include "frontend/check/inference.h"
#include "frontend/check/paths.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using declare::Entity;
using declare::FieldPlace;
using declare::Member;

// What a literal builds. While its type arguments are open, its types are in terms of its own parameters.
struct Target {
  TypeId type;    // the struct or union
  TypeId fields;  // the struct, or the variant's payload
  uint32_t variant = no_index;
  bool is_open = false;
};

Target variant_target(const Context& c, NominalId owner, TypeId type, uint32_t variant) {
  const bool is_open = type == TypeId::none;
  if (is_open) type = c.program.nominals[owner].self_type;
  return {type, payload_type(c.program, type, variant), variant, is_open};
}

// The variant that `.name` means where `wanted` is wanted.
Member find_variant(const Context& c, Ident name, TypeId wanted, Span span) {
  const TypeId type = literal_target(c, wanted);
  if (c.is_poisoned(type)) return {};
  const Nominal* nominal = nominal_of(c.program, type);
  if (!nominal || nominal->kind == Nominal::Kind::struct_) {
    Diagnostic& diagnostic =
        c.error(Code::NeedsContext, span, "`.{0}` needs an enum or union to be wanted here", name.id);
    if (type != TypeId::never && type != TypeId::void_) diagnostic.label(c.words("`{0}` is wanted", wanted));
    const bool continues_line = llvm::isLower(c.program.names[name.id].front());
    diagnostic.help(
        continues_line
            ? "if this goes on from the line above, end that line with the `.`: a line break ends a statement"
            : c.words("name its type: `Type::{0}`", name.id));
    return {};
  }
  c.note(Notes::Subject::Of::dot_name, name.span, type);
  const Member member = find_member(c.program, type, name.id);
  if (member.kind == Member::Kind::variant) return member;
  report_unknown_member(c.site(), type, name);
  return {};
}

Entity resolve_head(const Context& c, NodeId head, TypeId wanted) {
  if (const auto dot = c.tree.try_as<syntax::DotName>(head)) {
    const Member variant = find_variant(c, dot->name, wanted, c.tree.span(head));
    if (!variant) return {};
    return {Entity::Kind::variant, variant.index, variant.owner, c.types[variant.owner].nominal()};
  }
  return c.tree.is<syntax::Path>(head) ? resolve_item(c, head) : Entity{};
}

std::optional<Target> find_target(const Context& c, NodeId head, TypeId wanted) {
  const Entity entity = resolve_head(c, head, wanted);
  if (!entity || c.is_poisoned(entity.type)) return std::nullopt;
  if (entity.kind == Entity::Kind::variant && c.program.nominals[entity.qualifier].kind == Nominal::Kind::union_) {
    return variant_target(c, entity.qualifier, entity.type, entity.index);
  }
  if (entity.kind == Entity::Kind::other_member) {
    const TypeId owner = entity.type != TypeId::none ? entity.type : c.program.nominals[entity.qualifier].self_type;
    report_unknown_member(c.site(), owner, c.tree[c.tree.as<syntax::Path>(head).segments].back().name);
    return std::nullopt;
  }
  const bool is_open = entity.kind == Entity::Kind::generic_type;
  const TypeId type = is_open ? c.program.nominals[entity.nominal()].self_type : entity.type;
  if ((is_open || entity.kind == Entity::Kind::type) && is_struct(c.program, type)) {
    return Target{type, type, no_index, is_open};
  }
  c.error(Code::TypeMismatch, c.tree.span(head), "only a struct or a variant of a union has a literal with braces")
      .label(c.words("this is {0}", describe(c.program, entity)));
  return std::nullopt;
}

bool has_literal(const Context& c, TypeId type, Span span) {
  if (c.is_poisoned(type)) return false;
  const Nominal& nominal = *nominal_of(c.program, type);
  if (nominal.imported != nullptr) return require_freedom(c.site(), span, type, declare::Freedom::movable);
  if (has_constructor(c.program, type)) {
    Diagnostic& diagnostic = c.error(Code::NeedsConstructor, span, "`{0}` has no literal, since {1} has a constructor",
                                     nominal.name, nominal.constructors.empty() ? "its base" : "it");
    if (!nominal.constructors.empty()) diagnostic.help(c.words("call it: `{0}(...)`", nominal.name));
    return false;
  }
  return !nominal.is_abstract || check_value_type(c.site(), span, type);
}

// In layout order, where its bases' fields come before a struct's own.
uint32_t slot_of(const Context& c, FieldPlace field) {
  uint32_t slot = field.index;
  for (TypeId base = base_of(c.program, field.owner); base != TypeId::none; base = base_of(c.program, base)) {
    slot += nominal_of(c.program, base)->fields.size();
  }
  return slot;
}

// Gives an entry the slot and type of the field of this name. False if it reported.
bool match_entry(const Context& c, TypeId type, Argument& entry, Ident name) {
  const Member field = find_field(c, type, name);
  if (!field) return false;
  if (is_instance(c, field.owner, c.program.lang.error) &&
      is_view(c.program, field_type(c.program, field.owner, field.index))) {
    c.error(Code::ViewNotAllowed, name.span, "a literal cannot give an `Error` its `{0}`", name.id)
        .note("an `Error` may be stored, so it could outlive what that refers to")
        .help("make one with `error(...)`, or leave the field out");
    return false;
  }
  TypeId first_base = type;
  while (first_base != TypeId::none && first_base != field.owner) first_base = base_of(c.program, first_base);
  if (first_base == TypeId::none) {
    c.error(Code::UnknownField, name.span, "a literal cannot set `{0}`, which is not of a first base", name.id)
        .help("assign it afterwards");
    return false;
  }
  entry.slot = slot_of(c, {field.owner, field.index});
  entry.declared = field_type(c.program, field.owner, field.index);
  return true;
}

bool match_named(const Context& c, TypeId type, llvm::MutableArrayRef<Argument> entries) {
  llvm::SmallDenseMap<uint32_t, Span, 16> given;
  bool all_match = true;
  for (Argument& entry : entries) {
    if (!match_entry(c, type, entry, entry.name)) {
      all_match = false;
    } else if (const auto [earlier, is_new] = given.try_emplace(entry.slot, entry.name.span); !is_new) {
      c.error(Code::DuplicateField, entry.name.span, "the field `{0}` is given twice", entry.name.id)
          .also(earlier->second, "first here");
      all_match = false;
    }
  }
  return all_match;
}

bool match_positional(const Context& c, TypeId type, llvm::MutableArrayRef<Argument> entries, Span span) {
  const auto fields = all_fields(c.program, type);
  if (entries.size() != fields.size()) {
    Diagnostic& diagnostic =
        c.error(entries.size() < fields.size() ? Code::MissingField : Code::ArgumentCount, span,
                "`{0}` has {1}, but this literal gives {2}", type, counted(fields.size(), "field"), entries.size())
            .note("a literal without names gives every field, in order");
    if (entries.size() < fields.size())
      diagnostic.label(c.words("`{0}` is missing", declaration_of(c, fields[entries.size()]).name));
    return false;
  }
  for (const auto [entry, field] : llvm::zip(entries, fields)) {
    if (!match_entry(c, type, entry, {declaration_of(c, field).name, c.tree.span(entry.node)})) return false;
  }
  return true;
}

bool match_entries(const Context& c, TypeId type, llvm::MutableArrayRef<Argument> entries, Span span) {
  const auto is_named = [](const Argument& entry) { return entry.name.present(); };
  if (llvm::all_of(entries, is_named)) return match_named(c, type, entries);
  if (llvm::none_of(entries, is_named)) return match_positional(c, type, entries, span);
  c.error(Code::MissingField, c.tree.span(llvm::find_if_not(entries, is_named)->node),
          "this value lacks the name of its field")
      .note("a literal names either every field that it gives, or none");
  return false;
}

// Whether each field that the entries leave out has a default. Reports those that have none.
bool check_omitted(const Context& c, TypeId type, llvm::ArrayRef<Argument> entries, Span span) {
  if (imported_class(c.program, type) != nullptr) return check_imported_literal(c, type, entries, span);
  if (!why_no_default(c.program, type)) return true;
  const auto fields = all_fields(c.program, type);
  llvm::SmallBitVector given(fields.size());
  for (const Argument& entry : entries) given.set(entry.slot);
  llvm::SmallVector<std::string, 2> missing;
  Code code = Code::MissingField;
  for (uint32_t slot = 0; slot < fields.size(); ++slot) {
    const declare::Field& field = declaration_of(c, fields[slot]);
    if (given[slot] || field.default_value != declare::InitializerId::none) continue;
    const TypeId omitted = field_type(c.program, fields[slot].owner, fields[slot].index);
    if (!why_no_default(c.program, omitted)) continue;
    if (is_reference(c, omitted)) code = Code::BadReferenceField;
    missing.push_back(c.words("`{0}`", field.name));
  }
  if (missing.empty()) return true;
  c.error(code, span, "this literal of `{0}` leaves out {1}", type, llvm::join(missing, ", "))
      .label(missing.size() == 1 ? "that field has no default" : "those fields have no default");
  return false;
}

// Infers the open type arguments and puts them into `target`.
bool close_target(Context& c, Target& target, llvm::MutableArrayRef<Argument> entries, TypeId wanted, Span span) {
  const Nominal& nominal = *nominal_of(c.program, target.type);
  Solution solution = open_solution(nominal.generics);

  if (!infer(c, solution, entries, {target.type, wanted, nominal.name, span})) return false;
  if (!check_type_arguments(c.site(), span, nominal.generics, solution.args)) return false;
  target.type = solution.apply(c, target.type);
  target.fields = solution.apply(c, target.fields);
  for (Argument& entry : entries) entry.declared = solution.apply(c, entry.declared);
  return check_value_type(c.site(), span, target.type);
}

ExprId build(Context& c, Target target, llvm::MutableArrayRef<Argument> entries, TypeId wanted, Span span) {
  const bool is_sound = has_literal(c, target.fields, span) && match_entries(c, target.fields, entries, span) &&
                        (!target.is_open || close_target(c, target, entries, wanted, span)) &&
                        check_omitted(c, target.fields, entries, span);
  if (!is_sound) {
    abandon(c, entries);
    return c.invalid(span);
  }
  llvm::SmallVector<hir::Operand, 8> operands;
  for (Argument& entry : entries) {
    operands.push_back({entry.slot, convert(c, checked(c, entry, entry.declared), entry.declared)});
  }
  const ExprId fields = c.add(hir::Aggregate{c.body.operands.add(operands)}, target.fields, span);
  return target.variant == no_index ? fields : c.add(hir::Variant{target.variant, fields}, target.type, span);
}

}  // namespace

ExprId check_struct_literal(Context& c, NodeId node, TypeId wanted) {
  const auto literal = c.tree.as<syntax::StructLiteral>(node);
  Arguments entries = arguments_from(c, literal.entries);
  if (const std::optional<Target> target = find_target(c, literal.type, wanted)) {
    c.note(Notes::Subject::Of::literal, c.tree.span(node), target->fields);
    return build(c, *target, entries, wanted, c.tree.span(node));
  }
  abandon(c, entries);
  return c.invalid(c.tree.span(node));
}

ExprId check_dot_name(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const Member variant = find_variant(c, c.tree.as<syntax::DotName>(node).name, wanted, span);
  if (!variant) return c.invalid(span);
  return check_bare_variant(c, c.types[variant.owner].nominal(), variant.owner, variant.index, wanted, span);
}

ExprId check_bare_variant(Context& c, NominalId owner, TypeId type, uint32_t variant, TypeId wanted, Span span) {
  const Nominal& nominal = c.program.nominals[owner];
  if (nominal.kind == Nominal::Kind::enum_) return c.add(hir::EnumValue{variant}, nominal.self_type, span);
  const Target target = variant_target(c, owner, type, variant);
  if (c.is_poisoned(target.fields)) return c.invalid(span);
  if (all_fields(c.program, target.fields).empty()) return build(c, target, {}, wanted, span);
  const NameId name = nominal.variants[variant].name;
  c.error(Code::MissingField, span, "the variant `{0}` has fields, so it needs braces", name)
      .help(c.words("write `{0}{{ ... }`, or `{0}{{}` for their defaults", name));
  return c.invalid(span);
}

}  // namespace dz::check
