// Runs the stages in order. A stage stays silent until the errors that it could not see past are gone.
#include "frontend/frontend.h"

#include "frontend/base/activity.h"
#include "frontend/check/bodies.h"
#include "frontend/check/check.h"
#include "frontend/check/placements.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/generate.h"
#include "frontend/expand/placing.h"
#include "frontend/ide/interface.h"
#include "frontend/in_parallel.h"
#include "frontend/lower/capabilities.h"
#include "frontend/lower/lower.h"
#include "frontend/reading.h"
#include "frontend/ties/later_checks.h"

namespace dz {
namespace {

using records::State;

bool has_body(const declare::Function& function) { return function.has_body; }
bool has_body(const declare::Initializer& /*initializer*/) { return true; }

}  // namespace

struct Analysis::Stages {
  Stages(const Sources& sources, const ProgramInput& input, const Host& host)
      : host(host), trees(sources.size()), program(sources, input, names, trees), findings(sources.size()) {}

  State state(FileId file) const { return reuse ? reuse->state(file) : State::edited; }
  bool is_checked(FileId file) const { return state(file) != State::current; }

  bool declare(Diagnostics& diagnostics);
  void keep(FileId file, const ties::Summary& summary);
  std::vector<ties::FileSummary> summaries() const;
  template <class Id, class Declaration>
  void check_all(const Store<Id, Declaration>& declarations, llvm::function_ref<bool(FileId)> is_wanted,
                 Diagnostics& diagnostics);
  void check_files(llvm::function_ref<bool(FileId)> is_wanted, Diagnostics& diagnostics);
  void check_bodies(Diagnostics& diagnostics);

  void check_whole_program(Diagnostics& diagnostics);
  void find_files_to_always_declare(const Diagnostics& diagnostics);
  Diagnostics run(const RecordReader* records, bool may_set_aside);

  const Host& host;
  Names names;
  declare::Trees trees;
  declare::Program program;
  std::optional<check::Bodies> bodies;
  std::optional<ties::Checker> ties;
  std::optional<records::Reuse> reuse;
  Store<FileId, records::Findings> findings;
  std::optional<emit::PieceTable> stored_pieces;  // until `generate` takes them
  std::vector<ties::FileSummary> of_whole;  // for an excerpt, the summaries of the files that it leaves as they are
};

// Declaring takes one thread, so another is free to load the stored pieces.
bool Analysis::Stages::declare(Diagnostics& diagnostics) {
  const Activity activity("declaring", program.sources, {});
  bool is_declared = false;
  host.for_each(reuse ? 2 : 1, [&](size_t task) {
    if (task == 0) is_declared = declare::declare(program, diagnostics);
    if (task == 1) stored_pieces = emit::load_pieces(program.sources, &*reuse);
  });
  return is_declared;
}

void Analysis::Stages::keep(FileId file, const ties::Summary& summary) {
  findings[file].summary_topics |= summary.topics;
  findings[file].summary += summary.records;
}

template <class Id, class Declaration>
void Analysis::Stages::check_all(const Store<Id, Declaration>& declarations, llvm::function_ref<bool(FileId)> is_wanted,
                                 Diagnostics& diagnostics) {
  std::vector<Id> ids;
  for (const Id id : declarations.ids()) {
    if (has_body(declarations[id]) && is_wanted(declarations[id].file)) ids.push_back(id);
  }
  constexpr size_t bodies_per_batch = 32;
  std::vector<ties::Summary> summaries(ids.size());
  in_parallel(host, ids.size(), bodies_per_batch, diagnostics, [&](size_t i, Diagnostics& found) {
    const Declaration& declaration = declarations[ids[i]];
    const Activity activity("checking", program.sources, trees[declaration.file].span(declaration.node));
    const size_t errors = found.error_count();
    const hir::Body& body = bodies->check(ids[i], found);
    summaries[i] = ties::run_later_checks(program, ties, ids[i], body, errors, found);
  });
  for (const auto [id, summary] : llvm::zip_equal(ids, summaries)) keep(declarations[id].file, summary);
}

void Analysis::Stages::check_files(llvm::function_ref<bool(FileId)> is_wanted, Diagnostics& diagnostics) {
  check_all(program.functions, is_wanted, diagnostics);
  check_all(program.initializers, is_wanted, diagnostics);
  for (const declare::NominalId id : program.nominals.ids()) {
    const declare::Nominal& nominal = program.nominals[id];
    if (ties && nominal.imported == nullptr && is_wanted(nominal.file)) keep(nominal.file, ties->summarise(id));
  }
}

void Analysis::Stages::check_bodies(Diagnostics& diagnostics) {
  bodies.emplace(program);
  if (llvm::all_of(diagnostics.all(), ties::leaves_types_sound)) ties.emplace(program, *bodies);
  // `std` was checked when it was installed. Without records to fill, it is wanted only for its summaries.
  const bool defers_std = !reuse && program.input.root() != ModuleId::std;
  const auto is_of_std = [&](FileId file) {
    return llvm::binary_search(program.input.modules[ModuleId::std].files, file);
  };
  Diagnostics found;
  check_files([&](FileId file) { return is_checked(file) && !(defers_std && is_of_std(file)); }, found);
  if (defers_std && ties::reads_call_graph(summaries())) check_files(is_of_std, found);
  expand::place_diagnostics(found, program.sources, trees, names);

  if (reuse && !found.has_errors()) {
    for (const Diagnostic& warning : found.all()) {
      findings[program.sources.file_id_of(warning.primary.span)].warnings.push_back(warning);
    }
  }
  diagnostics.append(std::move(found));
  for (const FileId file : findings.ids()) {
    if (is_checked(file)) continue;
    findings[file] = reuse->findings(file);
    for (const Diagnostic& warning : findings[file].warnings)
      diagnostics.add(warning.code, warning.severity, {}, {}) = warning;
  }
}

std::vector<ties::FileSummary> Analysis::Stages::summaries() const {
  std::vector<ties::FileSummary> files = of_whole;
  for (const FileId file : findings.ids())
    files.push_back({&program.sources[file], findings[file].summary_topics, findings[file].summary});
  return files;
}

void Analysis::Stages::check_whole_program(Diagnostics& diagnostics) {
  for (const FileId file : findings.ids()) {
    if (!is_checked(file)) {
      restore_uses(program, file, findings[file].uses);
    } else if (reuse) {
      findings[file].uses = uses_of(program, file);
    }
  }
  declare::report_unused(program, diagnostics);

  const auto is_wanted = [&](FileId file) { return is_checked(file); };
  lower::find_growing_files(program, *bodies, is_wanted, [&](FileId file) { findings[file].may_grow = true; });
  if (llvm::any_of(findings, [](const records::Findings& each) { return each.may_grow; }) ||
      imports_class_without_default(program)) {
    lower::check_growth(program, *bodies, is_wanted, diagnostics);
  }
  if (!diagnostics.has_errors()) lower::check_capabilities(program, *bodies, host, diagnostics);
}

void Analysis::Stages::find_files_to_always_declare(const Diagnostics& diagnostics) {
  Store<FileId, size_t> warning_counts(findings.size(), 0);
  for (const Diagnostic& warning : diagnostics.all()) {
    if (warning.primary.span.valid()) ++warning_counts[program.sources.file_id_of(warning.primary.span)];
  }
  for (const FileId file : findings.ids())
    findings[file].is_always_declared = warning_counts[file] != findings[file].warnings.size();
  for (const declare::Static& declared : program.statics) findings[declared.file].is_always_declared = true;
  // Two such impls can overlap though no name leads from one to the other, as those for `(A, T)` and `(T, B)` do.
  for (const declare::Impl& impl : program.impls) {
    if (impl.generics.empty() || impl.module == ModuleId::std) continue;
    const declare::Nominal* head = declare::nominal_of(program, impl.target);
    if (head == nullptr || head->module == ModuleId::std) findings[impl.file].is_always_declared = true;
  }
}

Diagnostics Analysis::Stages::run(const RecordReader* records, bool may_set_aside) {
  const Sources& sources = program.sources;
  if (records != nullptr && program.input.platform.lacks.none()) {
    reuse.emplace(*records, sources, program.input, host, may_set_aside);
    host.phase_done("read records");
  }
  Diagnostics diagnostics;
  read_program(sources, program.input, host, names, reuse ? &*reuse : nullptr, trees, diagnostics);
  host.phase_done("parse");
  if (!diagnostics.has_errors() && declare(diagnostics)) {
    host.phase_done("declare");
    check_bodies(diagnostics);
    ties::check_program(summaries(), diagnostics);
    if (!diagnostics.has_errors()) check_whole_program(diagnostics);
    host.phase_done("check bodies");
  }
  expand::place_diagnostics(diagnostics, sources, trees, names);
  if (reuse && !diagnostics.has_errors()) find_files_to_always_declare(diagnostics);
  return diagnostics;
}

Analysis::Analysis(const Sources& sources, const ProgramInput& input, const Host& host, Diagnostics& diagnostics,
                   const RecordReader* records)
    : stages_(std::make_unique<Stages>(sources, input, host)) {
  Diagnostics found = stages_->run(records, records != nullptr && records->allows_setting_aside);
  // An error's advice, such as a name that is near, draws on every declaration.
  if (found.has_errors() && stages_->reuse && stages_->reuse->has_set_aside()) {
    stages_ = std::make_unique<Stages>(sources, input, host);
    found = stages_->run(records, false);
  }
  diagnostics.append(std::move(found));
  diagnostics.sort();
}

Analysis::Analysis(const Analysis& whole, const Sources& excerpt, llvm::ArrayRef<FileId> edited,
                   Diagnostics& diagnostics)
    : stages_(std::make_unique<Stages>(excerpt, whole.program().input, whole.stages_->host)) {
  Stages& stages = *stages_;
  read_program(excerpt, stages.program.input, stages.host, stages.names, nullptr, stages.trees, diagnostics);
  if (diagnostics.has_errors() || !stages.declare(diagnostics) || diagnostics.has_errors()) return;
  stages.bodies.emplace(stages.program);
  stages.ties.emplace(stages.program, *stages.bodies);
  stages.check_files([&](FileId file) { return llvm::is_contained(edited, file); }, diagnostics);
  stages.of_whole = whole.summaries();
  for (const FileId file : edited) stages.of_whole[index_of(file)] = {&excerpt[file], 0, ""};
  ties::check_program(stages.summaries(), diagnostics);
}

Analysis::~Analysis() = default;

const declare::Program& Analysis::program() const { return stages_->program; }
const check::Bodies& Analysis::bodies() const { return *stages_->bodies; }
std::vector<ties::FileSummary> Analysis::summaries() const { return stages_->summaries(); }

std::string Analysis::dump_typed_tree() const {
  const declare::Program& program = stages_->program;
  std::string text;
  for (const declare::FunctionId id : program.functions.ids()) {
    const bool is_shown = program.functions[id].has_body && program.functions[id].module != ModuleId::std;
    if (is_shown && stages_->bodies) text += check::dump(program, (*stages_->bodies)[id]);
  }
  return text;
}

ide::Interface Analysis::describe_interface(const ide::InterfaceOptions& options) const {
  return ide::describe_interface(stages_->program, options);
}

std::vector<emit::AllocationSite> Analysis::allocation_sites() const {
  std::vector<emit::AllocationSite> sites;
  check::for_each_allocation(stages_->program, *stages_->bodies,
                             [&](Span span, std::string callee) { sites.push_back({span, std::move(callee)}); });
  return sites;
}

std::unique_ptr<emit::Output> Analysis::generate(const emit::Options& options) const {
  const emit::Recording recording{stages_->reuse ? &*stages_->reuse : nullptr, &stages_->findings};
  std::optional<emit::PieceTable> stored = std::exchange(stages_->stored_pieces, std::nullopt);
  if (!stored) stored = emit::load_pieces(stages_->program.sources, recording.reuse);
  return emit::generate(stages_->program, *stages_->bodies, options, recording, std::move(*stored), stages_->host);
}

}  // namespace dz
