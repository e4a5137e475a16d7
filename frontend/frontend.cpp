// Runs the stages in order. A stage stays silent until the errors that it could not see past are gone.
#include "frontend/frontend.h"

#include "frontend/check/check.h"
#include "frontend/declare/program.h"
#include "frontend/emit/generate.h"
#include "frontend/expand/expand.h"
#include "frontend/flow/flow.h"
#include "frontend/lower/lower.h"
#include "frontend/syntax/parser.h"

namespace dz {
namespace {

// Runs `task` for each index, in batches of `per_batch`, and joins their diagnostics in order.
void in_parallel(const Host& host, size_t count, size_t per_batch, Diagnostics& diagnostics,
                 llvm::function_ref<void(uint32_t, Diagnostics&)> task) {
  std::vector<Diagnostics> found(llvm::divideCeil(count, per_batch));
  host.for_each(found.size(), [&](size_t batch) {
    for (size_t i = batch * per_batch; i < std::min(count, (batch + 1) * per_batch); ++i) {
      task(static_cast<uint32_t>(i), found[batch]);
    }
  });
  for (Diagnostics& each : found) diagnostics.append(std::move(each));
}

}  // namespace

struct Analysis::Stages {
  Stages(const Sources& sources, const ProgramInput& input, const Host& host)
      : host(host), trees(sources.size()), program(sources, input, names, trees) {}

  void parse(Diagnostics& diagnostics);
  void check(Diagnostics& diagnostics);

  const Host& host;
  Names names;
  declare::Trees trees;
  declare::Program program;
  hir::Bodies bodies;
};

void Analysis::Stages::parse(Diagnostics& diagnostics) {
  std::vector<std::pair<ModuleId, FileId>> files;
  for (const ModuleId module : program.input.modules.ids()) {
    for (const FileId file : program.input.modules[module].files) files.emplace_back(module, file);
  }
  in_parallel(host, files.size(), 1, diagnostics, [&](uint32_t i, Diagnostics& found) {
    const auto [module, file] = files[i];
    trees[file] = syntax::parse(program.sources, file, names, found);
    expand::expand(trees[file], program.input, module, names, found);
  });
}

void Analysis::Stages::check(Diagnostics& diagnostics) {
  constexpr size_t bodies_per_batch = 32;
  const uint32_t functions = program.functions.size();
  bodies.functions = decltype(bodies.functions)(functions);
  bodies.initializers = decltype(bodies.initializers)(program.initializers.size());
  in_parallel(host, functions + program.initializers.size(), bodies_per_batch, diagnostics,
              [&](uint32_t i, Diagnostics& found) {
                const auto function = static_cast<declare::FunctionId>(i);
                const auto initializer = static_cast<declare::InitializerId>(i - functions);
                if (i < functions && !program.functions[function].has_body) return;
                const size_t errors = found.error_count();
                const hir::Body& body =
                    i < functions
                        ? bodies.functions[function] = check::check_function(program, function, found)
                        : bodies.initializers[initializer] = check::check_initializer(program, initializer, found);
                const auto is_invalid = [&](const hir::Expr& expr) { return program.types[expr.type].has_error; };
                if (found.error_count() == errors && llvm::none_of(body.exprs, is_invalid))
                  flow::check(program, body, found);
              });
}

Analysis::Analysis(const Sources& sources, const ProgramInput& input, const Host& host, Diagnostics& diagnostics)
    : stages_(std::make_unique<Stages>(sources, input, host)) {
  const size_t earlier_errors = diagnostics.error_count();
  stages_->parse(diagnostics);
  host.phase_done("parse");
  if (diagnostics.error_count() == earlier_errors && declare::declare(stages_->program, diagnostics)) {
    host.phase_done("declare");
    stages_->check(diagnostics);
    if (!diagnostics.has_errors()) {
      declare::report_unused(stages_->program, diagnostics);
      lower::check_growth(stages_->program, stages_->bodies, diagnostics);
    }
    host.phase_done("check bodies");
  }
  diagnostics.sort();
}

Analysis::~Analysis() = default;

std::string Analysis::dump_typed_tree() const {
  std::string text;
  for (const hir::Body& body : stages_->bodies.functions) {
    const bool is_shown =
        body.root != hir::ExprId::none && stages_->program.functions[body.function].module != ModuleId::std;
    if (is_shown) text += check::dump(stages_->program, body);
  }
  return text;
}

std::unique_ptr<emit::Output> Analysis::generate(const emit::Options& options) const {
  return emit::generate(stages_->program, stages_->bodies, options, stages_->host);
}

}  // namespace dz
