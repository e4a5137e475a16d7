#include "toolchain/commands/product.h"

#include "toolchain/build/build.h"
#include "toolchain/build/prebuilt.h"
#include "toolchain/build/stamp.h"
#include "toolchain/build/tuning.h"
#include "toolchain/libraries/link_errors.h"
#include "toolchain/libraries/sources.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"
#include "toolchain/support/runner.h"

namespace dz::tool {
namespace {

// A stamp serves only the builds that agree on all of this. The rest is in the files that it lists.
std::string stamp_path(const Session& session, const BuildRequest& request, bool is_hermetic) {
  const Project& project = *session.project();
  const Workshop& workshop = session.workshop();
  Hasher key;
  key.add(workshop.install.executable).add(workshop.log.watch(workshop.install.executable)).add(workshop.target.name);
  key.add(workshop.target.folder).add_all(workshop.target.flags).add_all(workshop.target.code_flags);
  key.add(request.tools.external_compiler).add_all(request.tools.launcher).add(is_hermetic ? "hermetic" : "");
  key.add(request.line_directives ? "#line" : "").add_all(request.sanitizers.flags());
  key.add(session.working_folder()).add(workshop.environment.stderr_shows_colour() ? "colour" : "");
  key.add(workshop.environment.get("DZ_CXXFLAGS")).add(workshop.environment.cache_folder());
  const auto add_flags = [&](llvm::ArrayRef<FlagInput> flags) {
    for (const FlagInput& flag : flags) key.add(flag.on ? flag.name : "");
  };
  add_flags(project.input.built_in_flags);
  for (const auto& [path, entry] : workshop.log.entries()) key.add(path);  // so far, the manifests
  for (const ModuleId module : project.input.modules.ids()) {
    add_flags(project.input.modules[module].flags);
    for (const DependencyInput& dependency : project.input.modules[module].dependencies) {
      key.add(std::to_string(index_of(dependency.module)));
    }
    for (const SourcePaths& paths : project.source_paths[module]) key.add(paths.absolute);
  }
  for (const Library& library : project.libraries.recipes) {
    key.add(library.recipe.root.text);
    for (const LibrarySource& source : library.sources) key.add(source.path);
  }
  return join_path(BuildFolder(project).objects(), "build-" + key.finish() + ".stamp");
}

llvm::Error tune(Session& session, const Options& options, const Tools& tools) {
  if (!options.cpu.empty()) {
    if (llvm::Error error = raise_baseline(session.target(), options.cpu)) return error;
  }
  if (!options.generates_profile && !options.uses_profile) return llvm::Error::success();
  if (!tools.is_bundled()) {
    return failure(Code::CompilerFailed, "a profile needs the bundled compiler", {"`--cxx bundled` chooses it"});
  }
  if (options.generates_profile) return generate_profile(session.target(), *session.project(), session.workshop());
  llvm::Expected<std::string> warning = use_profile(session.target(), *session.project(), session.workshop());
  if (!warning) return warning.takeError();
  llvm::errs() << *warning;
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<bool> update_product(Session& session, const Options& options) {
  const Project& project = *session.project();
  const Workshop& workshop = session.workshop();
  BuildRequest request{
      .tools = {}, .line_directives = !options.omits_line_directives, .sanitizers = options.sanitizers};
  if (llvm::Error error =
          choose_tools(options.cxx, project, workshop.target, workshop.environment).moveInto(request.tools)) {
    session.report();
    return error;
  }
  if (llvm::Error error = tune(session, options, request.tools)) return error;

  const std::string stamp = stamp_path(session, request, options.is_hermetic);
  const std::optional<std::string> earlier_warnings = check_stamp(stamp);
  workshop.timings.phase_done("look for changes");
  if (earlier_warnings) {
    llvm::errs() << *earlier_warnings;
    return true;
  }

  RecordStore records(BuildFolder(project), session.output_context(),
                      prebuilt_records(workshop.install, workshop.target, project.build.mode));
  if (project.entry == Entry::main) records.allow_setting_aside();
  const bool passed = session.analyse(&records.reader());
  const std::string warnings = session.report();
  if (!passed) return false;
  if (llvm::Error error = plan_libraries(project, request.tools, workshop).moveInto(request.libraries)) return error;
  llvm::Expected<std::string> messages = build(project, session.generate(), records, request, workshop);
  workshop.progress.clear();
  if (!messages) return explain_undefined_symbols(messages.takeError(), project, session.sources());
  llvm::errs() << *messages;
  if (llvm::Error error = write_stamp(stamp, workshop.log, warnings + *messages)) return error;
  return true;
}

llvm::Expected<int> with_locked_project(const Options& options, const host::Environment& environment,
                                        llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  return with_lock(*session, options, action);
}

llvm::Expected<int> with_lock(Session& session, const Options& options,
                              llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action) {
  if (!session.project()) {
    session.report();
    return 1;
  }
  const BuildFolder folder(*session.project());
  if (llvm::Error error = folder.prepare_for_locking()) return error;
  host::FolderLock lock(folder.lock());
  llvm::Expected<int> status = action(session, lock);
  if (status) return status;
  session.workshop().progress.clear();
  print_error(status.takeError(), options, session.workshop().environment, session.sources());
  return 1;
}

llvm::Expected<std::optional<Launch>> build_to_run(Session& session, const Options& options) {
  const Project& project = *session.project();
  if (project.build.output != OutputKind::executable) {
    return failure(Code::BadMain, llvm::formatv("`{0}` is a library, so there is nothing to run", project.name()),
                   {"`output` in the manifest's `[build]` makes it one"});
  }
  llvm::Expected<bool> built = update_product(session, options);
  if (!built) return built.takeError();
  if (llvm::Error error = session.report_timings()) return error;
  if (!*built) return std::nullopt;

  const Workshop& workshop = session.workshop();
  llvm::Expected<Runner> runner = find_runner(workshop.target, workshop.install, workshop.environment);
  if (!runner) return runner.takeError();
  return Launch{runner->command(product_path(project, workshop.target), options.program_arguments),
                runner->environment};
}

llvm::Expected<int> status_of(const host::Ending& ending) {
  if (ending.is_unexplained()) return llvm::createStringError("the program was ended by a signal: " + ending.text());
  return ending.signal != 0 ? 1 : ending.status;
}

}  // namespace dz::tool
