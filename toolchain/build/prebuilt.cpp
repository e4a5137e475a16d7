#include "toolchain/build/prebuilt.h"

#include "clang-driver/driver.h"
#include "toolchain/build/build_folder.h"
#include "toolchain/support/files.h"

namespace dz::tool {

std::string prebuilt_archive(const Install& install, const Target& target, Mode mode) {
  return (install.target_folder(target) + "/std-" + mode_names[static_cast<size_t>(mode)] + ".a").str();
}

std::string prebuilt_records(const Install& install, const Target& target, Mode mode) {
  return (install.target_folder(target) + "/std-" + mode_names[static_cast<size_t>(mode)] + ".records").str();
}

std::vector<CompileStep> std_and_runtime_steps(const emit::Output& output, llvm::ArrayRef<emit::File> runtime) {
  std::vector<CompileStep> steps;
  for (emit::Unit& unit : output.std_units()) steps.push_back(step_for(std::move(unit)));
  for (const emit::File& file : runtime) {
    if (file.name.ends_with(".cpp")) steps.push_back({file.name, file.text});
  }
  return steps;
}

llvm::Expected<std::string> prebuild(const emit::Output& output, Mode mode, const std::string& objects_folder,
                                     const Workshop& workshop) {
  llvm::Expected<std::vector<emit::File>> runtime = read_runtime(workshop);
  if (!runtime) return runtime.takeError();
  CompilerSettings settings{.mode = mode, .user_flags = {}, .is_prebuild = true};
  // A debug build spends much of its time in `std`, whose variables nobody needs to see. A debugger needs its
  // functions' whole names, to step over them.
  if (mode == Mode::debug)
    settings.user_flags = {"-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-fno-omit-frame-pointer"};
  llvm::Expected<std::unique_ptr<Compiler>> compiler = bundled_compiler(settings, digest_of_files(*runtime), workshop);
  if (!compiler) return compiler.takeError();
  if (llvm::Error error = make_folders(objects_folder)) return error;

  ObjectStore store(objects_folder, Inputs(workshop.log));
  Plan plan(**compiler, workshop);
  plan.add(store, std_and_runtime_steps(output, *runtime));
  if (llvm::Error error = plan.run()) return error;
  remove_all_except(objects_folder, [&](llvm::StringRef name) { return store.is_used(name); });

  llvm::Expected<std::string> archive = driver::archive(plan.objects());
  if (!archive) return archive.takeError();
  const std::string path = prebuilt_archive(workshop.install, workshop.target, mode);
  if (llvm::Error error = write_if_changed(path, *archive).takeError()) return error;
  return plan.warnings();
}

}  // namespace dz::tool
