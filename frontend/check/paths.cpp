#include "frontend/check/paths.h"

#include "frontend/check/calls.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/declare/members.h"

namespace dz::check {
namespace {

using declare::Entity;
using declare::Member;

// An item of a block hides the locals that were declared outside that block.
bool is_hidden_by_item(const Context& c, const Locals::Binding& binding, NameId name) {
  if (binding.scope == c.scope) return false;
  const Entity inner = find_lexical(c.program, c.scope, name);
  const Entity outer = find_lexical(c.program, binding.scope, name);
  return std::tie(inner.kind, inner.index, inner.type) != std::tie(outer.kind, outer.index, outer.type);
}

Variable::Kind find_member_of_self(const Context& c, NameId name) {
  const Member member = find_member(c.program, self_type(c), as_member(c, name));
  const bool is_field = member.kind == Member::Kind::field;
  const bool is_method = member.kind == Member::Kind::function && c.program.functions[member.function()].has_receiver;
  if (!is_field && !is_method) return Variable::Kind::none;
  if (find_lexical(c.program, c.scope, name)) return Variable::Kind::none;
  if (!can_access(c.program, c.scope, member) && find_name(c.program, c.scope, name)) return Variable::Kind::none;
  return is_field ? Variable::Kind::field : Variable::Kind::method;
}

// Each use of a constant whose `drop` the program can see is a value of its own, which ends with the block.
ExprId constant_place(Context& c, hir::ConstUse use, TypeId type, Span span) {
  const ExprId constant = c.add(use, type, span);
  return has_own_drop(c.program, type) ? c.add(hir::Temporary{constant, true}, type, span) : constant;
}

ExprId use_constant(Context& c, const Entity& entity, TypeId wanted, Span span) {
  const declare::Const& constant = c.program.constants[entity.constant()];
  if (constant.is_imported) {
    if (const std::optional<ExprId> use = use_imported_constant(c, constant, wanted, span)) return *use;
  }
  if (constant.is_untyped) return check_untyped(c, constant.untyped, wanted, span);
  if (constant.owner == NominalId::none || c.program.nominals[constant.owner].generics.empty()) {
    return constant_place(c, {entity.constant(), {}}, constant.type, span);
  }
  if (entity.type == TypeId::none) {
    const NameId owner = c.program.nominals[entity.qualifier].name;
    c.error(Code::TypeArguments, span, "the type arguments of `{0}` cannot be inferred for a constant", owner)
        .help(c.words("write them: `{0}<...>::{1}`", owner, constant.name));
    return c.invalid(span);
  }
  const llvm::ArrayRef<TypeId> args = c.types[entity.type].args;
  const hir::ConstUse use{entity.constant(), c.body.type_lists.add(args)};
  return constant_place(c, use, substitute(c.program, constant.type, args), span);
}

ExprId report_not_a_value(Context& c, NodeId node, const Entity& entity) {
  const Span span = c.tree.span(node);
  const NameId name = c.tree[c.tree.as<syntax::Path>(node).segments].back().name.id;
  Diagnostic& diagnostic =
      c.error(Code::TypeMismatch, span, "`{0}` is {1}, not a value", name, describe(c.program, entity));
  const Nominal* nominal = entity.kind == Entity::Kind::type ? nominal_of(c.program, entity.type) : nullptr;
  if (nominal && nominal->kind != Nominal::Kind::struct_) {
    diagnostic.help(c.words("a variant is written `{0}::Name`", name));
  } else if (nominal) {
    diagnostic.help(
        c.words(nominal->constructors.empty() ? "make one with `{0}{{ ... }`" : "make one with `{0}(...)`", name));
  }
  return c.invalid(span);
}

ExprId check_variable(Context& c, Variable variable, Ident name) {
  if (variable.kind == Variable::Kind::local) return use_local(c, variable.local, name.span);
  return field_of(c, look_through(c, use_local(c, c.self, name.span)), {as_member(c, name.id), name.span}, name.span);
}

}  // namespace

LocalId declare_local(Context& c, Ident name, TypeId type, Locals::Origin origin, bool is_mut) {
  if (name.id == NameId::discard) name.id = NameId::none;
  const LocalId local = c.body.locals.add({c.tree.expansions.plain(name.id), name.span, type, is_mut});
  if (!name.present()) return local;
  if (const LocalId earlier = c.locals.bind(name.id, local, origin, c.scope); earlier != LocalId::none) {
    c.error(Code::DuplicateLocal, name.span, "`{0}` is already declared in this scope", name.id)
        .also(c.body.locals[earlier].span, "first declared here")
        .note("only an inner scope may shadow a name")
        .help("give this one another name, or declare the first with `let mut` and assign to it");
  }
  return local;
}

LocalId declare_hidden(Context& c, TypeId type, Span span) { return c.body.locals.add({NameId::none, span, type}); }

ExprId use_local(Context& c, LocalId local, Span span) {
  if (index_of(local) < c.frame.first_local) c.frame.captures.insert(local);
  return c.add(hir::LocalUse{local}, c.body.locals[local].type, span);
}

NameId as_member(const Context& c, NameId name) {
  const syntax::Alias* alias = c.tree.expansions.alias(name);
  return alias != nullptr && alias->sees_members ? alias->plain : name;
}

Variable find_variable(const Context& c, NameId name) {
  if (name == NameId::none) return {};
  if (const Locals::Binding* binding = c.locals.find(name)) {
    if (is_hidden_by_item(c, *binding, name)) return {};
    return {Variable::Kind::local, binding->local};
  }
  return c.self == LocalId::none ? Variable{} : Variable{find_member_of_self(c, name)};
}

Entity resolve_item(const Context& c, NodeId path) {
  const auto is_variable = [&](NameId name) { return find_variable(c, name).kind != Variable::Kind::none; };
  const declare::Site site{c.program, c.scope, c.diagnostics, is_variable};
  if (!c.wants_suggestions()) return resolve_path(site, path);
  const Ident name = sole_name(c.tree, path);
  if (c.self == LocalId::none || !name.present() || find_name(c.program, c.scope, name.id)) {
    return resolve_path(site, path, c.locals.names());
  }
  llvm::SmallVector<NameId> candidates = member_names(c.program, self_type(c), Member::Kind::field);
  llvm::append_range(candidates, c.locals.names());
  return resolve_path(site, path, candidates);
}

Entity peek_path(const Context& c, NodeId path) {
  if (const Ident name = sole_name(c.tree, path); name.present()) {
    return find_variable(c, name.id).kind == Variable::Kind::none ? find_name(c.program, c.scope, name.id) : Entity{};
  }
  Diagnostics unheard;
  return declare::resolve_path({c.program, c.scope, unheard}, path);
}

ExprId check_path(Context& c, NodeId node, TypeId wanted) {
  const Ident name = sole_name(c.tree, node);
  if (const Variable variable = find_variable(c, name.id); variable.kind != Variable::Kind::none) {
    return check_variable(c, variable, name);
  }
  return check_entity(c, node, resolve_item(c, node), wanted);
}

ExprId check_entity(Context& c, NodeId node, const Entity& entity, TypeId wanted) {
  const Span span = c.tree.span(node);
  switch (entity.kind) {
    case Entity::Kind::error: return c.invalid(span);
    case Entity::Kind::constant: return use_constant(c, entity, wanted, span);
    case Entity::Kind::static_:
      return c.add(hir::StaticUse{entity.static_id()}, c.program.statics[entity.static_id()].type, span);
    case Entity::Kind::variant: return check_bare_variant(c, entity.qualifier, entity.type, entity.index, wanted, span);
    case Entity::Kind::other_member: {
      const NameId name = c.tree[c.tree.as<syntax::Path>(node).segments].back().name.id;
      if (entity.type != TypeId::none) {
        if (const std::optional<ExprId> query = type_query(c, entity.type, name, span)) return *query;
      }
      return check_function_value(c, node, entity, wanted);
    }
    case Entity::Kind::function: return check_function_value(c, node, entity, wanted);
    default: return report_not_a_value(c, node, entity);
  }
}

ExprId check_self(Context& c, Span span) {
  if (c.self == LocalId::none) {
    const bool is_unbuilt = c.frame.of == Frame::Of::base_arguments;
    c.error(Code::UnknownName, span, "there is no `self` here")
        .note(is_unbuilt ? "the arguments of a base initialiser are evaluated before the value exists"
                         : "only a constructor and a function that takes `&self` or `&mut self` have one");
    return c.invalid(span);
  }
  if (!c.unbound_fields.empty()) report_unbound_fields(c, span);
  return use_local(c, c.self, span);
}

}  // namespace dz::check
