// No clause names a locked value: a caller takes any function that it lends the guard to as killing it. This refuses
// the ways to lend a guard to code that cannot tell that it has one.
#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"

namespace dz::ties {
namespace {

bool reaches_guard(const Analysis& a, TypeId type) {
  return type > TypeId::const_text && is_view(a.program, type) &&
         a.facts.reaches(type, true, [&](TypeId part) { return a.facts.is_lock_guard(part); });
}

bool can_run_code_on(const Analysis& a, const declare::Function& function, declare::GenericId generic) {
  const auto is_function = [&](TypeId part) { return a.program.types[part].kind == TypeKind::function; };
  return !bounds_of(a.program, a.program.types.parameter(generic)).empty() ||
         llvm::any_of(function.parameters,
                      [&](const declare::Parameter& it) { return a.facts.reaches(it.type, true, is_function); });
}

bool hides_in_instance(const Analysis& a, hir::Callee callee) {
  const declare::Function& function = a.program.functions[callee.function];
  if (function.module == ModuleId::std || !function.has_body) return false;
  const auto is_lent = [&](const declare::Parameter& parameter) {
    return a.program.types[parameter.type].has_parameter &&
           a.facts.lends(substitute(a.program, parameter.type, a.body.type_lists[callee.type_args]));
  };
  return llvm::any_of(llvm::zip(function.generics, a.body.type_lists[callee.type_args]), [&](const auto& pair) {
    const auto [generic, type] = pair;
    return reaches_guard(a, type) && can_run_code_on(a, function, generic) &&
           llvm::any_of(function.parameters, is_lent);
  });
}

bool hides_in_base(const Analysis& a, TypeId from, TypeId to) {
  if (a.program.types[to].is_address()) to = a.program.types[to].inner();
  const declare::Nominal* nominal = nominal_of(a.program, to);
  const bool dispatches = nominal != nullptr ? nominal->is_polymorphic : a.program.types[to].kind == TypeKind::trait;
  return dispatches && reaches_guard(a, from) && a.facts.lends(from) && !reaches_guard(a, to);
}

bool hides_guard(const Analysis& a, const hir::Expr& expr) {
  switch (expr.node.kind()) {
    case hir::Kind::call: return hides_in_instance(a, expr.node.as<hir::Call>().callee);
    case hir::Kind::function_value: return hides_in_instance(a, expr.node.as<hir::FunctionValue>().callee);
    case hir::Kind::convert: return hides_in_base(a, a.body[expr.node.as<hir::Convert>().value].type, expr.type);
    case hir::Kind::base_part: return hides_in_base(a, a.body[expr.node.as<hir::BasePart>().derived].type, expr.type);
    default: return false;
  }
}

}  // namespace

void check_hidden_guards(const Analysis& a, Diagnostics& diagnostics) {
  for (const hir::Expr& expr : a.body.exprs) {
    if (!hides_guard(a, expr)) continue;
    diagnostics
        .error(Code::BoundNotMet, expr.span, "this lends a `MutexGuard` to code that cannot tell that it has one")
        .note("a method could free part of the locked value while that code views it, with no clause to say so")
        .help("lend the locked value itself, from `get_mut()`");
  }
}

}  // namespace dz::ties
