// Resolves the syntax of a type, and refuses the forms that are ill-formed.
#include "frontend/declare/written_types.h"

#include "frontend/declare/attributes.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/evaluate.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using syntax::NodeKind;

TypeId refuse_text(const Site& site, Span span, TypeId text) {
  const bool is_str = text == TypeId::str;
  site.diagnostics
      .error(is_str ? Code::BadStrType : Code::BadCstrType, span,
             "`{0}` can be written only as `&{0}`, `const &{0}` or `^{0}`", is_str ? "str" : "cstr")
      .help(is_str ? "`&str` views text, and `String` owns it" : "`&cstr` views text that ends in a zero byte");
  return TypeId::error;
}

TypeId named_type(const Site& site, NodeId node) {
  const TypeId primitive = primitive_named(sole_name(site.tree(), node).id);
  if (primitive != TypeId::none && !site.program.tables->hides_primitive) return primitive;

  const Entity entity = resolve_type_path(site, node);
  if (!entity) return TypeId::error;
  if (entity.kind == Entity::Kind::type || entity.kind == Entity::Kind::trait) return entity.type;
  const Program& program = site.program;
  const Span span = site.tree().span(node);
  if (entity.kind == Entity::Kind::generic_type) {
    const Nominal& nominal = program.nominals[entity.nominal()];
    site.diagnostics.error(Code::TypeArguments, span, "`{0}` needs its type arguments", program.names[nominal.name])
        .also(nominal.span, llvm::formatv("declared as `{0}`", type_name(program, nominal.self_type)));
  } else {
    site.diagnostics.error(Code::TypeMismatch, span, "`{0}` is {1}, not a type", path_text(site, node),
                           describe(program, entity));
  }
  return TypeId::error;
}

// The form in which a type is written. An alias counts as what it stands for.
NodeKind written_form(const Site& site, NodeId node, TypeId type) {
  const NodeKind form = site.tree().kind(node);
  const TypeKind kind = site.program.types[type].kind;
  const bool matters = site.program.types[type].is_address() || kind == TypeKind::optional;
  if (!matters || form != NodeKind::Path || !names_alias(site, node)) return form;
  if (kind == TypeKind::optional) return NodeKind::OptionalType;
  if (site.program.types[type].is_const) return NodeKind::ConstType;
  return kind == TypeKind::pointer ? NodeKind::PointerType : NodeKind::ReferenceType;
}

// What a reference or pointer may point at.
TypeId address_target(const Site& site, NodeId address, NodeId node, bool is_mut) {
  const TypeId target = resolve_type(site, node, TypeUse::pointee);
  const bool is_text = target == TypeId::str || target == TypeId::cstr;
  return is_text && is_mut ? refuse_text(site, site.tree().span(address), target) : target;
}

TypeId reference_type(const Site& site, NodeId node) {
  const syntax::Tree& tree = site.tree();
  const auto written = tree.as<syntax::ReferenceType>(node);
  const TypeId target = address_target(site, node, written.target, written.is_mutable);
  if (target == TypeId::void_) {
    site.diagnostics.error(Code::TypeMismatch, tree.span(node), "there is no reference to `void`")
        .help("an untyped address is a `^void`");
    return TypeId::error;
  }
  if (written_form(site, written.target, target) == NodeKind::ReferenceType &&
      is_true_reference(site.program, target)) {
    site.diagnostics.error(Code::TypeMismatch, tree.span(node), "references do not nest")
        .help(llvm::formatv("write `{0}`", type_name(site.program, target)));
    return TypeId::error;
  }
  return site.program.types.reference(target, written.is_mutable);
}

TypeId const_type(const Site& site, NodeId node) {
  const Types& types = site.program.types;
  const TypeId inner = resolve_type(site, site.tree().as<syntax::ConstType>(node).type, TypeUse::pointee);
  const Type& shape = types[inner];
  if (shape.has_error) return TypeId::error;
  if (shape.kind == TypeKind::reference && !shape.is_mut && !shape.is_const &&
      !is_true_reference(site.program, inner)) {
    return types.const_reference(shape.inner());
  }
  const Span keyword{site.tree().span(node).begin,
                     site.tree().span(site.tree().as<syntax::ConstType>(node).type).begin};
  site.diagnostics
      .error(Code::BadConstType, site.tree().span(node), "`const` can stand only before `&str`, `&cstr` or `&[]T`")
      .help("leave it out: all that is not marked `mut` is read-only already")
      .suggest({"remove the `const`",
                is_sized(site.program, inner) && site.program.sources.text_of(keyword).rtrim() == "const",
                {{keyword, ""}}});
  return TypeId::error;
}

std::optional<uint64_t> array_length(const Site& site, NodeId node) {
  const Span span = site.tree().span(node);
  const std::optional<Constant> length = evaluate(site, node, TypeId::usize);
  if (!length) {
    site.diagnostics.error(Code::NotConstant, span, "an array's length must be a constant expression")
        .note("variables, calls and type queries are not constant");
  } else if (length->type == TypeId::error) {
    return std::nullopt;
  } else if (!is_integer(length->type)) {
    site.diagnostics.error(Code::TypeMismatch, span, "an array's length must be an integer, not `{0}`",
                           type_name(site.program, length->type));
  } else if (is_signed(length->type) && static_cast<int64_t>(length->bits) < 0) {
    site.diagnostics.error(Code::LiteralOutOfRange, span, "an array's length cannot be negative, and this is {0}",
                           static_cast<int64_t>(length->bits));
  } else {
    return length->bits;
  }
  return std::nullopt;
}

TypeId size_checked(const Site& site, NodeId node, TypeId type) {
  return check_written(site, {TypeCheck::Of::size, site.tree().span(node), type}) ? type : TypeId::error;
}

TypeId array_type(const Site& site, NodeId node) {
  const auto written = site.tree().as<syntax::ArrayType>(node);
  const std::optional<uint64_t> length = array_length(site, written.length);
  const TypeId element = resolve_type(site, written.element);
  return length ? size_checked(site, node, site.program.types.array(element, *length)) : TypeId::error;
}

// Only the written form is refused: an associated type may stand for a reference, as a type parameter may.
TypeId optional_type(const Site& site, NodeId node) {
  const syntax::Tree& tree = site.tree();
  const NodeId value = tree.as<syntax::OptionalType>(node).value;
  const TypeId payload = resolve_type(site, value);
  if (payload == TypeId::error) return payload;
  const auto refuse = [&](const char* what) -> Diagnostic& {
    return site.diagnostics.error(Code::BadOptionalType, tree.span(node), "{0} cannot be made optional", what);
  };
  switch (written_form(site, value, payload)) {
    case NodeKind::ReferenceType: {
      const Type& reference = site.program.types[payload];
      const TypeId pointer = site.program.types.pointer(reference.inner(), reference.is_mut);
      refuse("a reference").help(llvm::formatv("write `{0}`, which may be `null`", type_name(site.program, pointer)));
      return TypeId::error;
    }
    case NodeKind::PointerType: refuse("a pointer").note("it may be `null` already"); return TypeId::error;
    case NodeKind::OptionalType: refuse("an optional"); return TypeId::error;
    default: return size_checked(site, node, site.program.types.optional(payload));
  }
}

TypeId tuple_type(const Site& site, NodeId node) {
  const syntax::Tree& tree = site.tree();
  TypeList parts;
  for (const NodeId part : tree[tree.as<syntax::TupleType>(node).elements]) parts.push_back(resolve_type(site, part));
  return size_checked(site, node, site.program.types.tuple(parts));
}

TypeId function_type(const Site& site, NodeId node) {
  const syntax::Tree& tree = site.tree();
  const auto written = tree.as<syntax::FunctionType>(node);
  const syntax::Signature& signature = tree[written.signature];
  const bool is_main_thread = read_attributes(site, written.attributes, {.is_callable = true}).is_main_thread;
  TypeList parameters;
  for (const NodeId parameter : tree[signature.params]) {
    const auto param = tree.try_as<syntax::Param>(parameter);
    parameters.push_back(param ? resolve_type(site, param->type) : TypeId::error);
  }
  const TypeId result =
      signature.result == NodeId::none ? TypeId::void_ : resolve_type(site, signature.result, TypeUse::result);
  const ClausesId clauses = function_type_clauses(site, signature, parameters, is_main_thread);
  const TypeId type = site.program.types.function(parameters, result, signature.is_fallible, written.is_view, clauses);
  if (has_clauses(tree, signature) || result > TypeId::f64) {
    check_written(site, {TypeCheck::Of::clauses, signature.span, type, TypeId::none, node});
  }
  return type;
}

TypeId resolve_form(const Site& site, NodeId node) {
  const syntax::Tree& tree = site.tree();
  const Types& types = site.program.types;
  switch (tree.kind(node)) {
    case NodeKind::Path: return named_type(site, node);
    case NodeKind::ReferenceType: return reference_type(site, node);
    case NodeKind::PointerType: {
      const auto written = tree.as<syntax::PointerType>(node);
      return types.pointer(address_target(site, node, written.target, written.is_mutable), written.is_mutable);
    }
    case NodeKind::ArrayType: return array_type(site, node);
    case NodeKind::SliceType: return types.slice(resolve_type(site, tree.as<syntax::SliceType>(node).element));
    case NodeKind::ConstType: return const_type(site, node);
    case NodeKind::OptionalType: return optional_type(site, node);
    case NodeKind::TupleType: return tuple_type(site, node);
    case NodeKind::FunctionType: return function_type(site, node);
    case NodeKind::VariadicType:
      return types.reference(types.slice(resolve_type(site, tree.as<syntax::VariadicType>(node).element)), false);
    default: return TypeId::error;
  }
}

TypeId require_sized(const Site& site, Span span, TypeId type, TypeUse use) {
  const Program& program = site.program;
  switch (program.types[type].kind) {
    case TypeKind::str:
    case TypeKind::cstr: return refuse_text(site, span, type);
    case TypeKind::slice:
      site.diagnostics.error(Code::BareSlice, span, "a slice type needs `&`, `&mut` or `^` before it")
          .help(llvm::formatv("write `&{0}`, or give an array's length in the brackets", type_name(program, type)));
      return TypeId::error;
    case TypeKind::trait:
      // A pointer to an `Allocator` has no room for the table that a handle would drop it by.
      if (use == TypeUse::held && program.types[type].trait() != program.lang.allocator) return type;
      site.diagnostics.error(Code::TypeMismatch, span, "`{0}` is a trait, not a value type", type_name(program, type))
          .help(llvm::formatv("a trait object is written `&{0}` or `^{0}`, and owned as `Box<{0}>`",
                              type_name(program, type)));
      return TypeId::error;
    case TypeKind::void_:
      if (use == TypeUse::result || use == TypeUse::reflected) return type;
      site.diagnostics.error(Code::TypeMismatch, span, "`void` has no values")
          .note("it can be only a result, or the target of a pointer");
      return TypeId::error;
    case TypeKind::nominal:
      if (use >= TypeUse::argument) return type;
      // In a body the value may be that of a local, which need never move.
      if (!require_freedom(site, span, type, program.tables->declarer != nullptr ? Freedom::movable : Freedom::pinned))
        return TypeId::error;
      return check_written(site, {TypeCheck::Of::abstractness, span, type}) ? type : TypeId::error;
    default: return type;
  }
}

}  // namespace

TypeId resolve_type(const Site& site, NodeId node, TypeUse use) {
  if (node == NodeId::none) return TypeId::error;
  const TypeId type = resolve_form(site, node);
  if (site.program.types[type].has_error) return TypeId::error;
  return use == TypeUse::pointee ? type : require_sized(site, site.tree().span(node), type, use);
}

TypeList resolve_type_arguments(const Site& site, syntax::NodeList nodes, TypeUse use) {
  TypeList args;
  for (const NodeId node : site.tree()[nodes]) args.push_back(resolve_type(site, node, use));
  return args;
}

TypeId resolve_trait(const Site& site, NodeId path, TypeId self) {
  const Entity entity = resolve_type_path(site, path, self);
  if (entity.kind == Entity::Kind::trait) return entity.type;
  if (entity) {
    const Span span = site.tree().span(path);
    site.diagnostics.error(Code::NotATrait, span, "`{0}` is {1}, not a trait", path_text(site, path),
                           describe(site.program, entity));
  }
  return TypeId::error;
}

}  // namespace dz::declare
