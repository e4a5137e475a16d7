// `dz cpp`, `dz build` and `dz run`: the commands that write in `build/`.
#include "toolchain/build/cpp_folder.h"
#include "toolchain/build/prebuilt.h"
#include "toolchain/commands/product.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {

llvm::Expected<int> command_cpp(const Options& options, const host::Environment& environment) {
  return with_locked_project(options, environment, [](Session& session, host::FolderLock&) -> llvm::Expected<int> {
    const bool passed = session.analyse();
    session.report();
    if (!passed) return 1;
    const Workshop& workshop = session.workshop();
    llvm::Expected<std::vector<emit::File>> runtime = read_runtime(workshop);
    if (!runtime) return runtime.takeError();
    const std::string folder = BuildFolder(*session.project()).cpp();
    llvm::Expected<size_t> written = write_cpp_folder(folder, session.generate(), *runtime, "", workshop);
    workshop.progress.clear();
    if (!written) return written.takeError();
    workshop.timings.phase_done("write build/cpp");
    llvm::outs() << "generated " << counted(*written, "file") << " in " << folder << "\n";
    if (llvm::Error error = session.report_timings()) return error;
    return 0;
  });
}

llvm::Expected<int> command_build(const Options& options, const host::Environment& environment) {
  return with_locked_project(options, environment, [&](Session& session, host::FolderLock&) -> llvm::Expected<int> {
    llvm::Expected<bool> built = update_product(session, options);
    if (!built) return built.takeError();
    if (*built) llvm::outs() << "built " << product_path(*session.project(), session.workshop().target) << "\n";
    if (llvm::Error error = session.report_timings()) return error;
    return *built ? 0 : 1;
  });
}

llvm::Expected<int> command_run(const Options& options, const host::Environment& environment) {
  if (options.is_hot) return run_hot(options, environment);
  if (options.watches) return watch_and_run(options, environment);
  return with_locked_project(
      options, environment, [&](Session& session, host::FolderLock& lock) -> llvm::Expected<int> {
        llvm::Expected<std::optional<Launch>> launch = build_to_run(session, options);
        if (!launch) return launch.takeError();
        if (!*launch) return 1;
        // The lock is held until the program has started, so that it is the one that was just built.
        const llvm::ErrorOr<host::Ending> ending =
            host::run_in_foreground((*launch)->command, (*launch)->environment, [&] { lock.release(); });
        return ending ? status_of(*ending) : file_error("run", (*launch)->command.front(), ending.getError());
      });
}

llvm::Expected<int> command_product(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  session->report();
  if (!session->project()) return 1;
  llvm::outs() << product_path(*session->project(), session->workshop().target) << "\n";
  return 0;
}

llvm::Expected<int> command_prebuild(const Options& options, const host::Environment& environment) {
  const Mode mode = options.mode.value_or(Mode::debug);
  llvm::Expected<Session&> session = Session::open_std(options, environment);
  if (!session) return session.takeError();
  const RecordReader none{session->project() ? session->output_context() : "", [](llvm::StringRef) { return nullptr; }};
  const bool passed = session->analyse(&none);
  session->report();
  if (!passed) return 1;
  const Workshop& workshop = session->workshop();
  const emit::Output& output = session->generate();
  llvm::Expected<std::string> warnings = prebuild(output, mode, options.path, workshop);
  workshop.progress.clear();
  if (!warnings) return warnings.takeError();
  llvm::errs() << *warnings;
  const std::string records = prebuilt_records(workshop.install, workshop.target, mode);
  if (llvm::Error error = write_if_changed(records, bundle(output.records())).takeError()) return error;
  return 0;
}

}  // namespace dz::tool
