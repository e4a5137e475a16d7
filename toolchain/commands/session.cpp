#include "toolchain/commands/session.h"

#include <llvm/Support/BuryPointer.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {

Session::Session(Options options, const host::Environment& environment, Install install, std::string working_folder)
    : options_(std::move(options)),
      install_(std::move(install)),
      working_folder_(std::move(working_folder)),
      workshop_{environment, install_, target_, workers_, log_, timings_} {
  host_.for_each = [this](size_t count, llvm::function_ref<void(size_t)> task) { workers_.for_each(count, task); };
  host_.phase_done = [this](llvm::StringRef phase) { timings_.phase_done(phase); };
  project_ = load_project({options_.path, options_.mode, options_.flags, options_.track_memory}, load_context());
  timings_.phase_done("read manifests");
}

llvm::Expected<Session&> Session::open(const Options& options, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  llvm::ErrorOr<std::string> working_folder = canonical(".");
  if (!working_folder) return file_error("find the working folder", ".", working_folder.getError());
  auto* session = new Session(options, environment, std::move(*install), std::move(*working_folder));
  llvm::BuryPointer(session);
  return *session;
}

llvm::Expected<Session&> Session::open_std(Mode mode, const host::Environment& environment) {
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  Options options;
  options.path = install->std_manifest();
  options.mode = mode;
  llvm::Expected<Session&> session = open(options, environment);
  if (session && session->project_) session->project_->locations_relative_to = install->root;
  return session;
}

bool Session::analyse() {
  if (!project_ || !read_sources(*project_, load_context())) return false;
  timings_.phase_done("read sources");
  analysis_ = std::make_unique<Analysis>(sources_, project_->input, host_, diagnostics_);
  return !diagnostics_.has_errors();
}

const emit::Output& Session::generate() {
  const BuildTable& build = project_->build;
  output_ = analysis_->generate({.line_directives = !options_.omits_line_directives,
                                 .cpp20 = build.cpp20,
                                 .optimized = build.mode != Mode::debug,
                                 .relative_locations = build.mode == Mode::shipping});
  return *output_;
}

std::string Session::report() {
  diagnostics_.sort();
  return print_diagnostics(diagnostics_, sources_, options_, workshop_.environment);
}

void Session::report_timings() const {
  if (options_.prints_timings) timings_.print(llvm::errs());
}

LoadContext Session::load_context() {
  return {working_folder_, install_.std_manifest(), target_, sources_, diagnostics_, log_};
}

}  // namespace dz::tool
