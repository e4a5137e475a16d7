#include "toolchain/commands/session.h"

#include <llvm/Support/BuryPointer.h>

#include "toolchain/host/build_id.h"
#include "toolchain/libraries/prepare.h"
#include "toolchain/project/targets.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {

Session::Session(Options options, const host::Environment& environment, Install install, std::string working_folder)
    : options_(std::move(options)),
      install_(std::move(install)),
      working_folder_(std::move(working_folder)),
      workers_(options_.jobs),
      progress_(environment.stderr_is_terminal(), options_.is_verbose),
      workshop_{environment, install_, target_, workers_, log_, timings_, progress_} {
  host_.for_each = [this](size_t count, llvm::function_ref<void(size_t)> task) { workers_.for_each(count, task); };
  host_.phase_done = [this](llvm::StringRef phase) { timings_.phase_done(phase); };
}

llvm::Expected<std::unique_ptr<Session>> Session::create(const Options& options, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  llvm::ErrorOr<std::string> working_folder = canonical(".");
  if (!working_folder) return file_error("find the working folder", ".", working_folder.getError());
  return std::unique_ptr<Session>(new Session(options, environment, std::move(*install), std::move(*working_folder)));
}

void Session::load() {
  if (!options_.target.empty()) {
    std::optional<Target> chosen = choose_target(options_.target, options_.path, install_, load_context());
    if (!chosen) return;
    target_ = std::move(*chosen);
  }
  project_ =
      load_project({options_.path, options_.mode, options_.flags, options_.track_memory, options_.entry, options_.git},
                   load_context());
  timings_.phase_done("read manifests");
}

llvm::Expected<Session&> Session::open_empty(const Options& options, const host::Environment& environment) {
  llvm::Expected<std::unique_ptr<Session>> created = create(options, environment);
  if (!created) return created.takeError();
  Session& session = **created;
  llvm::BuryPointer(std::move(*created));
  return session;
}

llvm::Expected<Session&> Session::open(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = open_empty(options, environment);
  if (session) session->load();
  return session;
}

llvm::Expected<std::unique_ptr<Session>> Session::open_once_more(const Options& options,
                                                                 const host::Environment& environment,
                                                                 const UnsavedFiles& unsaved, FileLog* seen) {
  llvm::Expected<std::unique_ptr<Session>> session = create(options, environment);
  if (!session) return session;
  (*session)->unsaved_ = &unsaved;
  (*session)->seen_ = seen;
  (*session)->load();
  return session;
}

llvm::Expected<Session&> Session::open_std(const Options& given, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  Options options;
  options.path = install->std_manifest();
  options.target = given.target;
  options.mode = given.mode;
  return open(options, environment);
}

bool Session::read() {
  if (!is_read_) {
    is_read_ = project_ && read_sources(*project_, load_context());
    timings_.phase_done("read sources");
    const bool may_run_compiler = options_.compiles || !target_.base.empty();  // an SDK's is only for builds
    is_read_ = *is_read_ && prepare_libraries(*project_, {options_.cxx, options_.is_hermetic, may_run_compiler},
                                              workshop_, diagnostics_);
  }
  return *is_read_;
}

void Session::read_with_libraries_of(const Session& earlier) {
  is_read_ = project_ && read_sources(*project_, load_context());
  const Store<ModuleId, ModuleInput>& modules = earlier.project_->input.modules;
  if (!project_ || project_->input.modules.size() != modules.size()) return;
  for (const ModuleId id : modules.ids()) project_->input.modules[id].library = modules[id].library;
}

bool Session::analyse(const RecordReader* records) {
  progress_.show("checking");
  if (!read()) return false;
  analysis_ = std::make_unique<Analysis>(sources_, project_->input, host_, diagnostics_, records);
  return !diagnostics_.has_errors();
}

emit::Options Session::emit_options() const {
  const BuildTable& build = project_->build;
  return {.entry = project_->entry,
          .line_directives = !options_.omits_line_directives,
          .cpp20 = build.cpp20,
          .optimized = build.mode != Mode::debug,
          .relative_locations = build.mode == Mode::shipping,
          .is_hot = options_.is_hot};
}

Digest Session::output_context() const {
  const emit::Options options = emit_options();
  Hasher context;
  // Not by its path or its file, so that the records of `std` serve in an install that was moved or packaged.
  const llvm::StringRef build_id = host::own_build_id();
  context.add(build_id.empty() ? workshop_.log.watch(install_.executable) : build_id.str()).add(target_.name);
  context.add(std::to_string(target_.pointer_bits));
  for (const bool option : {options.line_directives, options.cpp20, options.optimized, options.relative_locations,
                            options.is_hot, project_->build.check_trusted}) {
    context.add(option ? "on" : "off");
  }
  return context.add(std::to_string(llvm::to_underlying(project_->build.type_info))).finish();
}

const emit::Output& Session::generate(std::vector<std::string> type_order, emit::HeldItems held_items) {
  progress_.show("generating C++");
  emit::Options options = emit_options();
  options.type_order = std::move(type_order);
  options.held_items = std::move(held_items);
  output_ = analysis_->generate(options);
  timings_.phase_done("emit C++");
  return *output_;
}

std::string Session::report() {
  progress_.clear();
  diagnostics_.sort();
  return print_diagnostics(diagnostics_, sources_, options_, workshop_.environment);
}

llvm::Error Session::report_timings() const {
  if (options_.prints_timings) timings_.print(llvm::errs());
  if (options_.trace_path.empty()) return llvm::Error::success();
  return write_named_file(options_.trace_path, timings_.trace());
}

LoadContext Session::load_context() {
  return {working_folder_,
          install_.std_manifest(),
          target_,
          sources_,
          diagnostics_,
          log_,
          workshop_.environment,
          progress_,
          unsaved_,
          seen_};
}

}  // namespace dz::tool
