#include "frontend/check/check.h"

#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/declare/members.h"
#include "frontend/syntax/children.h"

namespace dz::check {
namespace {

// A guess that spares most bodies every reallocation.
void reserve_for(Context& c, NodeId root) {
  constexpr uint32_t source_bytes_per_expr = 5;
  const Span span = c.tree.span(root);
  c.body.exprs.reserve((span.end - span.begin) / source_bytes_per_expr + 2);
}

// `declare` has reported any name that is repeated.
void declare_parameter(Context& c, NameId name, Span span, TypeId type) {
  if (name == NameId::discard) name = NameId::none;
  const LocalId local = c.body.locals.add({c.tree.expansions.plain(name), span, type, false});
  if (name == NameId::self) {
    c.self = local;
  } else if (name != NameId::none) {
    c.locals.bind(name, local, Locals::Origin::parameter, c.scope);
  }
}

// A bound, a base or the target of an `impl` was reported, so the body may rightly use what that would have given it.
bool has_incomplete_scope(const Program& program, const declare::Function& function) {
  if (llvm::any_of(function.generics, [&](GenericId id) { return program.generics[id].lacks_bound; })) return true;
  if (function.owner != NominalId::none) return lacks_base(program, program.nominals[function.owner].self_type);
  return function.impl != declare::ImplId::none && program.impls[function.impl].target == TypeId::error;
}

hir::Body check_body(const Program& program, FunctionId id, Diagnostics& diagnostics, Notes* notes) {
  const declare::Function& function = program.functions[id];
  Context c(program, function.scope, diagnostics);
  c.notes = notes;
  const NodeId body = body_of(c.tree, function.node);
  reserve_for(c, body);
  c.body.function = id;
  c.in_unsafe = c.body.has_unsafe = function.is_unsafe;
  c.frame.result = function.is_constructor ? TypeId::void_ : function.result;
  c.frame.is_fallible = function.is_fallible;
  if (function.is_constructor)
    declare_parameter(c, NameId::self, function.span, c.types.reference(function.result, true));
  for (const declare::Parameter& parameter : function.parameters) {
    declare_parameter(c, parameter.name, parameter.span, parameter.type);
  }
  c.body.parameter_count = c.body.locals.size();
  if (function.is_constructor) {
    check_base_initialiser(c, function);
    find_fields_to_bind(c, function);
  }
  if (function.implements != FunctionId::none && program.functions[function.implements].trait == program.lang.clone)
    require_fields_to_start(c, function);
  c.body.root = check_block(c, body, TypeId::void_);
  check_pinned_values(c);
  return std::move(c.body);
}

}  // namespace

hir::Body check_function(const Program& program, FunctionId id, Diagnostics& diagnostics, Notes* notes) {
  if (!has_incomplete_scope(program, program.functions[id])) return check_body(program, id, diagnostics, notes);
  Diagnostics found;
  hir::Body body = check_body(program, id, found, notes);
  for (const Diagnostic& each : found.all()) {
    if (!llvm::is_contained({Code::UnknownName, Code::BoundNotMet, Code::UnknownProjection}, each.code)) {
      diagnostics.add(each.code, each.severity, {}, {}) = each;
    }
  }
  return body;
}

hir::Body check_initializer(const Program& program, declare::InitializerId id, Diagnostics& diagnostics, Notes* notes) {
  const declare::Initializer& initializer = program.initializers[id];
  Context c(program, initializer.scope, diagnostics);
  c.notes = notes;
  c.frame.of = Frame::Of::initializer;
  c.in_parameter_default = initializer.of == declare::Initializer::Of::parameter;
  c.body.root = check_as(c, initializer.node, initializer.type);
  check_pinned_values(c);
  return std::move(c.body);
}

}  // namespace dz::check
