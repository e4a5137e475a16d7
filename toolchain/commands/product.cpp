#include "toolchain/commands/product.h"

#include "toolchain/build/build.h"
#include "toolchain/build/prebuilt.h"
#include "toolchain/build/stamp.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// The path of the compiler that the user named, or nothing for the bundled one.
llvm::Expected<std::string> choose_compiler(const Options& options, const Project& project,
                                            const host::Environment& environment) {
  const std::array<std::pair<llvm::StringRef, llvm::StringRef>, 3> settings = {
      {{"`--cxx`", options.cxx}, {"DZ_CXX", environment.get("DZ_CXX")}, {"the manifest", project.build.cxx}}};
  const auto* const chosen = llvm::find_if(settings, [](const auto& setting) { return !setting.second.empty(); });
  if (chosen == settings.end() || chosen->second == "bundled") return "";

  const auto& [origin, name] = *chosen;
  const bool is_manifest_path = chosen == &settings.back() && name.contains('/');
  std::string program = environment.find_program(is_manifest_path ? join_path(project.folder, name) : name);
  if (!program.empty()) return program;
  return failure(
      Code::CompilerFailed, llvm::formatv("cannot find the C++ compiler `{0}`", name),
      {llvm::formatv("{0} names it, so no other is tried; the name `bundled` is the compiler inside `dz`", origin)});
}

// A stamp serves only the builds that agree on all of this. The rest is in the files that it lists.
std::string stamp_path(const Session& session, const BuildRequest& request) {
  const Project& project = *session.project();
  const Workshop& workshop = session.workshop();
  Hasher key;
  key.add(workshop.install.executable).add(workshop.log.watch(workshop.install.executable)).add(workshop.target.name);
  key.add(request.external_compiler).add(request.line_directives ? "#line" : "").add_all(request.sanitizers.flags());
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
  return join_path(BuildFolder(project).objects(), "build-" + key.finish() + ".stamp");
}

}  // namespace

llvm::Expected<bool> update_product(Session& session, const Options& options) {
  const Project& project = *session.project();
  const Workshop& workshop = session.workshop();
  BuildRequest request{
      .external_compiler = {}, .line_directives = !options.omits_line_directives, .sanitizers = options.sanitizers};
  if (llvm::Error error = choose_compiler(options, project, workshop.environment).moveInto(request.external_compiler)) {
    session.report();
    return error;
  }

  const std::string stamp = stamp_path(session, request);
  const std::optional<std::string> earlier_warnings = check_stamp(stamp);
  workshop.timings.phase_done("look for changes");
  if (earlier_warnings) {
    llvm::errs() << *earlier_warnings;
    return true;
  }

  const RecordStore records(
      BuildFolder(project), session.output_context(),
      prebuilt_records(session.workshop().install, session.workshop().target, project.build.mode));
  const bool passed = session.analyse(&records.reader());
  const std::string warnings = session.report();
  if (!passed) return false;
  llvm::Expected<std::string> messages = build(project, session.generate(), records, request, workshop);
  workshop.progress.clear();
  if (!messages) return messages.takeError();
  llvm::errs() << *messages;
  if (llvm::Error error = write_stamp(stamp, workshop.log, warnings + *messages)) return error;
  return true;
}

llvm::Expected<int> with_locked_project(const Options& options, const host::Environment& environment,
                                        llvm::function_ref<llvm::Expected<int>(Session&, host::FolderLock&)> action) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  if (!session->project()) {
    session->report();
    return 1;
  }
  const BuildFolder folder(*session->project());
  if (llvm::Error error = folder.prepare_for_locking()) return error;
  host::FolderLock lock(folder.lock());
  return action(*session, lock);
}

}  // namespace dz::tool
