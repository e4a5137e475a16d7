// Generic code is checked once, so it cannot know what dropping one of its opaque values kills. The caller answers for
// those that it passes in. This refuses the type arguments for which the code could come by another such value itself.
#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"

namespace dz::ties {
namespace {

// Deeper than `T::Iter::Item`, and an end for a bound that leads back to itself.
constexpr uint32_t most_projections = 8;

void add_results_of_bounds(const Program& program, TypeId opaque, uint32_t depth, TypeList& results) {
  for (const TypeId bound : bounds_of(program, opaque)) {
    const declare::Trait& trait = program.traits[program.types[bound].trait()];
    for (const declare::FunctionId id : trait.methods) {
      const declare::Function& method = program.functions[id];
      TypeList args{opaque};
      llvm::append_range(args, program.types[bound].args);
      args.resize(method.generics.size(), TypeId::void_);
      results.push_back(substitute(program, method.result, args));
    }
    if (depth == most_projections) continue;
    for (const declare::AssociatedTypeId id : trait.associated_types) {
      add_results_of_bounds(program, associated_type(program, opaque, bound, program.associated_types[id].name),
                            depth + 1, results);
    }
  }
}

// Of the functions that it is given, and of the methods of its bounds. They are in terms of its own generics.
TypeList results_within_reach(const TypeFacts& facts, const declare::Function& function) {
  const Program& program = facts.program;
  TypeList results;
  for (const declare::Parameter& parameter : function.parameters) {
    facts.reaches(parameter.type, true, [&](TypeId part) {
      if (program.types[part].kind == TypeKind::function) results.push_back(program.types[part].result());
      if (program.types[part].kind == TypeKind::trait) add_results_of_bounds(program, part, most_projections, results);
      return false;
    });
  }
  for (const declare::GenericId id : function.generics)
    add_results_of_bounds(program, program.types.parameter(id), 0, results);
  llvm::erase_if(results, [&](TypeId result) { return !program.types[result].has_parameter; });
  return results;
}

bool has_killing_drop(const Analysis& a, const DropClauses& drops, TypeId type) {
  const declare::Nominal* nominal = nominal_of(a.program, type);
  if (nominal == nullptr || nominal->drop == declare::ImplId::none || !a.facts.lends(type)) return false;
  const declare::Impl& impl = a.program.impls[nominal->drop];
  return impl.module != ModuleId::std && impl.methods.front() != declare::FunctionId::none &&
         !drops.of(a, impl.methods.front(), 0).kills.empty();
}

void check_instance(const Analysis& a, const DropClauses& drops, hir::Callee callee, Span span,
                    Diagnostics& diagnostics) {
  const declare::Function& function = a.program.functions[callee.function];
  if (function.generics.empty() || function.module == ModuleId::std || !function.has_body) return;
  for (const TypeId result : results_within_reach(a.facts, function)) {
    TypeId found = TypeId::none;
    const auto is_unseen = [&](TypeId opaque) {
      return is_opaque(a.program, opaque) &&
             a.facts.reaches(substitute(a.program, opaque, a.body.type_lists[callee.type_args]), false,
                             [&](TypeId part) { return has_killing_drop(a, drops, found = part); });
    };
    if (!a.facts.reaches(result, false, is_unseen)) continue;
    diagnostics
        .error(Code::BoundNotMet, span, "`{0}` could make and drop a value of type `{1}` without knowing its type",
               a.program.names[function.name], type_name(a.program, found))
        .also(nominal_of(a.program, found)->span, "its `drop` kills memory that it views")
        .help("do that in a method with a `kills` clause, or name the type in the function's signature");
    return;
  }
}

}  // namespace

void check_generic_drops(const Analysis& a, const DropClauses& drops, Diagnostics& diagnostics) {
  if (!a.facts.has_lending_drops()) return;
  for (const hir::Expr& expr : a.body.exprs) {
    if (const auto call = expr.node.try_as<hir::Call>()) check_instance(a, drops, call->callee, expr.span, diagnostics);
    if (const auto value = expr.node.try_as<hir::FunctionValue>())
      check_instance(a, drops, value->callee, expr.span, diagnostics);
  }
}

}  // namespace dz::ties
