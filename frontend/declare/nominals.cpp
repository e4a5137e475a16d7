// Resolves what structs, unions and enums hold: bases, backing types, fields and payloads.
#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

constexpr uint32_t max_bases = 1024;

// The base may itself be waiting to be resolved. A cycle is then found when its last link is.
bool check_ancestry(const Site& site, Span span, const Nominal& derived, TypeId base) {
  const Program& program = site.program;
  for (TypeId at = base; at != TypeId::none; at = nominal_of(program, at)->base) {
    if (nominal_of(program, at) != &derived) continue;
    site.diagnostics.error(Code::BadBase, span, "`{0}` would be its own base", program.names[derived.name]);
    return false;
  }
  return true;
}

TypeId resolve_base(const Site& site, NodeId node, const Nominal& derived) {
  const Program& program = site.program;
  const TypeId base = resolve_type(site, node, TypeUse::pointee);
  if (base == TypeId::error) return TypeId::none;
  const Span span = site.tree().span(node);
  if (!is_struct(program, base)) {
    Diagnostic& error = site.diagnostics.error(Code::BadBase, span, "a base must be a struct, and `{0}` is not",
                                               type_name(program, base));
    if (program.types[base].kind == TypeKind::trait) {
      error.help(
          llvm::formatv("write `impl {0} for {1}`", type_name(program, base), type_name(program, derived.self_type)));
    }
    return TypeId::none;
  }
  if (imported_class(program, base) != nullptr) {
    site.diagnostics.error(Code::BadBase, span, "`{0}` is imported, so it cannot be a base", type_name(program, base))
        .help("hold it in a field");
    return TypeId::none;
  }
  if (is_view(program, base) && !derived.is_view) {
    report_stored_view(site, node, base, "an ordinary struct")
        .help(llvm::formatv("declare `view struct {0}`", program.names[derived.name]));
  }
  return check_ancestry(site, span, derived, base) ? base : TypeId::none;
}

TypeId resolve_backing(const Site& site, NodeId node) {
  const TypeId backing = resolve_type(site, node);
  if (is_integer(backing)) return backing;
  if (backing != TypeId::error) {
    site.diagnostics.error(Code::TypeMismatch, site.tree().span(node),
                           "an enum's backing type must be an integer type, not `{0}`",
                           type_name(site.program, backing));
  }
  return TypeId::i64;
}

// Cutting a chain as soon as it is too long keeps every walk along one short.
void limit_bases(Declarer& declarer, Nominal& derived) {
  uint32_t count = 0;
  for (TypeId at = derived.base; at != TypeId::none; at = nominal_of(declarer.program, at)->base) {
    if (++count <= max_bases) continue;
    declarer.diagnostics.error(Code::BadBase, derived.span, "`{0}` has more than {1} bases above it",
                               declarer.text(derived.name), max_bases);
    derived.base = TypeId::none;
    return;
  }
}

bool holds_owning_pointer(const syntax::Tree& tree, NodeId type) {
  if (const auto pointer = tree.try_as<syntax::PointerType>(type)) return pointer->is_owning;
  if (const auto array = tree.try_as<syntax::ArrayType>(type)) return holds_owning_pointer(tree, array->element);
  if (const auto optional = tree.try_as<syntax::OptionalType>(type)) return holds_owning_pointer(tree, optional->value);
  const auto tuple = tree.try_as<syntax::TupleType>(type);
  return tuple && llvm::any_of(tree[tuple->elements], [&](NodeId part) { return holds_owning_pointer(tree, part); });
}

void check_field_is_no_view(const Site& site, const Nominal& owner, NodeId node, TypeId type) {
  const Program& program = site.program;
  // `Error` refers only to static slots.
  const bool may_hold_views = owner.is_view || program.types[owner.self_type].nominal() == program.lang.error;
  if (may_hold_views || !is_view(program, type)) return;
  if (llvm::any_of(owner.generics, [&](GenericId id) { return program.generics[id].is_view; })) return;  // reported
  if (owner.parent_union != NominalId::none) {
    report_stored_view(site, node, type, "a union's payload");
  } else {
    report_stored_view(site, node, type, "a field of an ordinary struct")
        .help(
            llvm::formatv("if `{0}` only looks at other data, declare it a `view struct`", program.names[owner.name]));
  }
}

void resolve_field(Declarer& declarer, const Nominal& owner, Field& field, NodeId node) {
  const Site site = declarer.site(owner.scope);
  const auto written = site.tree().as<syntax::Field>(node);
  field.type = resolve_type(site, written.type);
  if (field.type == TypeId::error) return;
  field.is_own = written.owns_value || holds_owning_pointer(site.tree(), written.type);
  if (written.owns_value && imported_class(site.program, field.type) == nullptr) {
    site.diagnostics.error(Code::ExpectedType, site.tree().span(written.type),
                           "expected a pointer or an imported struct, since the field is `own`");
    field.is_own = false;
  }
  check_field_is_no_view(site, owner, written.type, field.type);
  if (written.default_value == NodeId::none) return;
  if (is_true_reference(declarer.program, field.type)) {
    site.diagnostics
        .error(Code::BadReferenceField, site.tree().span(written.default_value),
               "a reference field cannot have a default")
        .note("a literal must list it, and a constructor must bind it");
    return;
  }
  field.default_value =
      declarer.add_initializer(Initializer::Of::field, owner.scope, written.default_value, field.type);
}

TypeId resolve_bare_variant(const Site& site, const Variant& variant) {
  const Program& program = site.program;
  const llvm::StringRef name = program.names[variant.name];
  Diagnostics unknown;
  const Entity entity = resolve_name({program, site.scope, unknown}, {variant.name, variant.span}, NameUse::type);
  if (entity.kind == Entity::Kind::type && is_struct(program, entity.type)) {
    if (is_view(program, entity.type)) {
      site.diagnostics.error(Code::ViewNotAllowed, variant.span, "`{0}` is a view, so a union's payload cannot hold it",
                             name);
    }
    check_written(site, {TypeCheck::Of::abstractness, variant.span, entity.type});
    return entity.type;
  }
  if (unknown.has_errors() && unknown.all().front().code != Code::UnknownName) {
    site.diagnostics.append(std::move(unknown));
  } else if (entity || unknown.has_errors()) {
    site.diagnostics
        .error(Code::BadBareVariant, variant.span, "a bare variant carries the struct of its name, but `{0}` is {1}",
               name,
               !entity                                     ? "not declared"
               : entity.kind == Entity::Kind::generic_type ? "generic"
                                                           : describe(program, entity))
        .help(llvm::formatv("for a variant with no payload, write `{0} {{}`", name));
  }
  return TypeId::error;
}

void check_view_parameters(Declarer& declarer, const Nominal& nominal) {
  if (nominal.is_view || nominal.parent_union != NominalId::none) return;
  for (const GenericId id : nominal.generics) {
    const Generic& generic = declarer.program.generics[id];
    if (!generic.is_view) continue;
    declarer.diagnostics.error(Code::ViewNotAllowed, generic.span,
                               "`{0}` may be a view, so only a `view struct` can take it", declarer.text(generic.name));
    return;
  }
}

void resolve_union(Declarer& declarer, Nominal& nominal) {
  if (nominal.variants.empty() && !declarer.tree(nominal).has_errors) {
    declarer.diagnostics
        .error(Code::BadUnionMember, nominal.span, "the union `{0}` has no variants", declarer.text(nominal.name))
        .note("a union's default value is its first variant");
  }
  for (Variant& variant : nominal.variants) {
    if (variant.payload == TypeId::none) variant.payload = resolve_bare_variant(declarer.site(nominal.scope), variant);
  }
}

}  // namespace

Diagnostic& report_stored_view(const Site& site, NodeId node, TypeId type, llvm::StringRef holder) {
  Diagnostic& error =
      site.diagnostics.error(Code::ViewNotAllowed, site.tree().span(node), "`{0}` is a view, so {1} cannot hold it",
                             type_name(site.program, type), holder);
  if (type == TypeId::text) error.help("use `String` to own the text, or `const &str` for literals");
  return error;
}

TypeId declared_base(const Program& program, NominalId id) {
  Declarer* declarer = program.tables->declarer;
  if (declarer != nullptr && program.nominals[id].kind == Nominal::Kind::struct_) {
    Pending& pending = declarer->nominals[id].base;
    declarer->once(pending, [&](const Site& site) {
      Nominal& derived = declarer->program.nominals[id];
      derived.base = resolve_base(site, pending.node, derived);
      derived.lacks_base = derived.base == TypeId::none;
      limit_bases(*declarer, derived);
    });
  }
  return program.nominals[id].base;
}

TypeId declared_backing(const Program& program, NominalId id) {
  if (Declarer* declarer = program.tables->declarer) {
    Pending& pending = declarer->nominals[id].base;
    declarer->once(pending, [&](const Site& site) {
      declarer->program.nominals[id].backing = resolve_backing(site, pending.node);
    });
  }
  return program.nominals[id].backing;
}

void resolve_bases(Declarer& declarer) {
  Program& program = declarer.program;
  for (const NominalId id : program.nominals.ids()) {
    if (program.nominals[id].kind == Nominal::Kind::enum_) {
      declared_backing(program, id);
    } else {
      declared_base(program, id);
    }
  }
  // A chain that was declared from its most derived end is complete only now.
  for (uint32_t i = program.nominals.size(); i > 0; --i) limit_bases(declarer, program.nominals[NominalId{i - 1}]);
}

void resolve_fields_and_variants(Declarer& declarer) {
  for (const NominalId id : declarer.program.nominals.ids()) {
    Nominal& nominal = declarer.program.nominals[id];
    check_view_parameters(declarer, nominal);
    for (auto [field, node] : llvm::zip(nominal.fields, declarer.nominals[id].fields)) {
      resolve_field(declarer, nominal, field, node);
    }
    if (nominal.kind == Nominal::Kind::union_) resolve_union(declarer, nominal);
  }
}

}  // namespace dz::declare
