#include "frontend/ties/ties.h"

#include "frontend/check/hidden_drops.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/bounds.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/effects.h"
#include "frontend/ties/handles.h"

namespace dz::ties {
namespace {

// Whether it only computes with numbers and fields, as the most numerous bodies do.
bool is_inert(const TypeFacts& facts, const hir::Body& body) {
  if (body.function != declare::FunctionId::none) {
    const declare::Function& function = facts.program.functions[body.function];
    if (function.clauses != declare::ClausesId::none || function.is_main_thread || function.is_constructor)
      return false;
  }
  const auto is_idle = [&](const hir::Local& local) {
    return facts.program.types[local.type].kind == TypeKind::reference || is_plain(facts.program, local.type);
  };
  return !body.is_concurrent && llvm::all_of(body.locals, is_idle) &&
         llvm::all_of(body.exprs, [&](const hir::Expr& expr) {
           switch (expr.node.kind()) {
             case hir::Kind::local_use:
             case hir::Kind::deref:
             case hir::Kind::base_part:
             case hir::Kind::element:
             case hir::Kind::enum_value:
             case hir::Kind::position:
             case hir::Kind::text:
             case hir::Kind::range: return true;
             case hir::Kind::field: return !facts.program.types[expr.type].is_mut;
             case hir::Kind::const_use: return expr.type <= TypeId::const_text;
             case hir::Kind::for_: return expr.node.as<hir::For>().over != hir::For::Over::iterator;
             case hir::Kind::static_use:
             case hir::Kind::call:
             case hir::Kind::call_value:
             case hir::Kind::format:
             case hir::Kind::intrinsic:
             case hir::Kind::if_let:
             case hir::Kind::or_: return false;
             case hir::Kind::let: return body.locals[expr.node.as<hir::Let>().local].type <= TypeId::f64;
             case hir::Kind::assign: return body[expr.node.as<hir::Assign>().place].type <= TypeId::f64;
             case hir::Kind::compound_assign: return expr.node.as<hir::CompoundAssign>().call == ExprId::none;
             case hir::Kind::return_:
               return expr.node.as<hir::Return>().value == ExprId::none ||
                      body[expr.node.as<hir::Return>().value].type <= TypeId::f64;
             default: return expr.type <= TypeId::f64;
           }
         });
}

}  // namespace

struct Checker::Shared {
  TypeFacts facts;
  const check::Bodies& bodies;
  DropClauses drops{};

  // Each group of checks is silent until those before it pass, since one mistake can break a rule of each.
  Summary check(const hir::Body& body, const flow::Graph& graph, FileId file, llvm::ArrayRef<Hash> names,
                bool keeps_temporaries, Diagnostics& diagnostics) const {
    const size_t earlier_errors = diagnostics.error_count();
    Analysis a(facts, bodies, body, graph);
    a.keeps_temporaries = keeps_temporaries;
    find_origins(a);
    find_kills(a, drops);
    Summariser summary(a, facts.program.sources[file], names);
    check_races(a, summary, diagnostics);
    if (diagnostics.error_count() == earlier_errors) {
      check_arguments(a, diagnostics);
      check_lifetimes(a, summary, diagnostics);
    }
    check_escapes(a, diagnostics);
    check_handles(a, diagnostics);
    check_generic_drops(a, drops, diagnostics);
    check_hidden_guards(a, diagnostics);
    check_keyed_readers(a, summary);
    check_clauses(a, diagnostics);
    check_main_thread(a, summary, diagnostics);
    check_function_conversions(facts, body, diagnostics);
    const Diagnostics hidden_drops = check::find_hidden_drops(facts.program, body);
    for (const Diagnostic& error : hidden_drops.all()) summary.add_if_concurrent(error);
    return std::move(summary).finish(diagnostics.error_count() != earlier_errors);
  }
};

Checker::Checker(const Program& program, const check::Bodies& bodies)
    : shared_(new Shared{TypeFacts(program), bodies}) {}

Checker::~Checker() = default;

Summary Checker::check(declare::FunctionId id, std::optional<flow::Graph> graph, Diagnostics& diagnostics) const {
  const Program& program = shared_->facts.program;
  const hir::Body& body = shared_->bodies[id];
  check_against_bound(shared_->facts, program.functions[id], diagnostics);
  if (is_inert(shared_->facts, body)) return {};
  if (!graph) graph = flow::build_graph(program, body, diagnostics);
  return graph ? shared_->check(body, *graph, program.functions[id].file, names_of_function(program, id), false,
                                diagnostics)
               : Summary{};
}

Summary Checker::check(declare::InitializerId id, std::optional<flow::Graph> graph, Diagnostics& diagnostics) const {
  using Of = declare::Initializer::Of;
  const Program& program = shared_->facts.program;
  const hir::Body& body = shared_->bodies[id];
  if (is_inert(shared_->facts, body)) return {};
  if (!graph) graph = flow::build_graph(program, body, diagnostics);
  const declare::Initializer& initializer = program.initializers[id];
  const bool keeps_temporaries = initializer.of != Of::field;
  return graph ? shared_->check(body, *graph, initializer.file, names_of_initializer(program, id), keeps_temporaries,
                                diagnostics)
               : Summary{};
}

Summary Checker::summarise(declare::NominalId nominal) const {
  Summary summary;
  summarise_parts(shared_->facts.program, shared_->facts.program.nominals[nominal], summary);
  return summary;
}

}  // namespace dz::ties
