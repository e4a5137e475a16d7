#include "frontend/flow/flow.h"

#include <llvm/ADT/SmallVector.h>

#include "frontend/declare/type_queries.h"

#include "frontend/flow/moves.h"
#include "frontend/flow/temporaries.h"

namespace dz::flow {
namespace {

using declare::TypeId;

// What one pass over a body's expressions finds. It decides which of the other checks have anything to do.
struct Survey {
  llvm::SmallVector<uint32_t, 64> reads;  // of each local
  llvm::SmallVector<hir::ExprId, 4> closures;
  bool moves_local = false;
  bool has_temporary = false;
};

Survey survey_body(const hir::Body& body) {
  Survey survey;
  survey.reads.resize(body.locals.size());
  for (const hir::ExprId id : body.exprs.ids()) {
    const hir::Node& node = body[id].node;
    switch (node.kind()) {
      case hir::Kind::local_use: ++survey.reads[index_of(node.as<hir::LocalUse>().local)]; break;
      case hir::Kind::assign:
        if (const auto target = body[node.as<hir::Assign>().place].node.try_as<hir::LocalUse>()) {
          --survey.reads[index_of(target->local)];
        }
        break;
      case hir::Kind::move:
        survey.moves_local |= root_local(body, node.as<hir::Move>().place) != hir::LocalId::none;
        break;
      case hir::Kind::temporary: survey.has_temporary = true; break;
      case hir::Kind::closure: survey.closures.push_back(id); break;
      default: break;
    }
  }
  return survey;
}

void report_unread_locals(const declare::Program& program, const hir::Body& body, const Survey& survey,
                          Diagnostics& diagnostics) {
  for (const hir::LocalId id : body.locals.ids()) {
    const hir::Local& local = body.locals[id];
    if (survey.reads[index_of(id)] != 0 || local.name == NameId::none || local.name == NameId::self) continue;
    const llvm::StringRef name = program.names[local.name];
    if (name.starts_with("_")) continue;
    diagnostics
        .warning(Code::UnusedLocal, local.span, "{0} `{1}` is never read",
                 index_of(id) < body.parameter_count ? "the parameter" : "the local", name)
        .help(llvm::formatv("if that is intended, name it `_{0}`", name));
  }
}

// The checker gives the type `never` to exactly those blocks that control cannot leave by their end.
void check_returns(const declare::Program& program, const hir::Body& body, hir::ExprId block, TypeId result,
                   const llvm::Twine& what, Span span, Diagnostics& diagnostics) {
  if (result == TypeId::void_ || result == TypeId::error || body[block].type == TypeId::never) return;
  const uint32_t end = body[block].span.end;
  Diagnostic& diagnostic =
      diagnostics
          .error(Code::MissingReturn, span, "{0} can reach its end without returning a value of type `{1}`", what.str(),
                 declare::type_name(program, result))
          .also({end - 1, end}, "control can get here");

  const auto contents = body[block].node.try_as<hir::Block>();
  if (!contents || contents->statements.empty()) return;
  const hir::Expr& last = body[body.expr_lists[contents->statements].back()];
  if (last.type == result) {
    diagnostic.help("the last expression of a function is not its result: write `return` before it")
        .suggest({"return it", false, {{{last.span.begin, last.span.begin}, "return "}}});
  } else if (const auto loop = last.node.try_as<hir::While>(); loop && loop->condition != hir::ExprId::none) {
    diagnostic.note("a `while` is taken to end, whatever its condition; a `loop` ends only at a `break`");
  }
}

void check_all_returns(const declare::Program& program, const hir::Body& body, const Survey& survey,
                       Diagnostics& diagnostics) {
  if (body.function != declare::FunctionId::none && !program.functions[body.function].is_constructor) {
    const declare::Function& function = program.functions[body.function];
    check_returns(program, body, body.root, function.result, "`" + program.names[function.name] + "`", function.span,
                  diagnostics);
  }
  for (const hir::ExprId id : survey.closures) {
    const hir::Expr& closure = body[id];
    const Span keyword{closure.span.begin, closure.span.begin + 2};
    check_returns(program, body, closure.node.as<hir::Closure>().body, program.types[closure.type].result(),
                  "this closure", keyword, diagnostics);
  }
}

}  // namespace

std::optional<Graph> check(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics) {
  if (body.root == hir::ExprId::none) return std::nullopt;
  const Survey survey = survey_body(body);
  report_unread_locals(program, body, survey, diagnostics);
  check_all_returns(program, body, survey, diagnostics);
  if (survey.has_temporary) check_kept_temporaries(program, body, diagnostics);
  if (!survey.moves_local) return std::nullopt;
  std::optional<Graph> graph = build_graph(program, body, diagnostics);
  if (graph) check_moves(program, body, *graph, diagnostics);
  return graph;
}

}  // namespace dz::flow
