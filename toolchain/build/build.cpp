#include "toolchain/build/build.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include "clang-driver/driver.h"
#include "toolchain/build/companions.h"
#include "toolchain/build/compile_command.h"
#include "toolchain/build/compile_database.h"
#include "toolchain/build/cpp_folder.h"
#include "toolchain/build/library_interface.h"
#include "toolchain/build/link_flags.h"
#include "toolchain/build/prebuilt.h"
#include "toolchain/build/user_cache.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"
#include "toolchain/symbols/program_files.h"

namespace dz::tool {
namespace {

// Folders inside `build/obj/dz`.
constexpr llvm::StringLiteral lto_cache_name = "lto";
constexpr llvm::StringLiteral cpp_versions_name = "cpp";  // among the records

// In order, so that of two that hold a file the inner one comes later, and counts.
std::vector<std::string> hidden_folders(const Project& project) {
  if (project.build.mode != Mode::shipping) return {};
  std::set<std::string> folders;
  for (const ModuleId module : project.source_paths.ids()) {
    for (const SourcePaths& paths : project.source_paths[module]) {
      llvm::StringRef folder = paths.absolute;
      if (!folder.consume_back("/" + paths.relative)) folder = llvm::sys::path::parent_path(folder);
      folders.insert((folder + "/=" + project.input.modules[module].name + "/").str());
    }
  }
  std::vector<std::string> sorted(folders.begin(), folders.end());
  std::ranges::stable_sort(sorted, {}, [](llvm::StringRef each) { return each.rfind('='); });
  return sorted;
}

llvm::Error check_request(const Project& project, const BuildRequest& request, const Target& target) {
  if (project.build.output == OutputKind::shared_library && target.shared_library_suffix.empty()) {
    return failure(Code::CompilerFailed, llvm::formatv("the target `{0}` has no shared libraries", target.name),
                   {"`output = \"static-lib\"` works for every target"});
  }
  if (request.sanitizers.any() && request.tools.is_bundled() && !target.is_host) {
    return failure(Code::CompilerFailed, llvm::formatv("`dz` has no sanitizers for the target `{0}`", target.name),
                   {"it has them for " + host_target().name});
  }
  return llvm::Error::success();
}

template <class File>
std::vector<CompileStep> steps_for_files(const std::vector<File>& files, const std::string& folder, bool of_std,
                                         const LibraryFlags* flags = nullptr) {
  std::vector<CompileStep> steps;
  for (const File& file : files) {
    if (file.is_std == of_std && file.name.ends_with(".cpp"))
      steps.push_back({join_path(folder, file.name), std::nullopt, flags});
  }
  return steps;
}

class Build {
 public:
  Build(const Project& project, const emit::Output& output, const RecordStore& records, const BuildRequest& request,
        const Workshop& workshop, std::vector<emit::File> runtime)
      : project_(project),
        output_(output),
        records_(records),
        request_(request),
        workshop_(workshop),
        runtime_(std::move(runtime)),
        folder_(project),
        settings_(settings_for(project, request, workshop.environment)),
        cache_(workshop.environment.cache_folder()),
        objects_(folder_.objects(), Inputs(workshop.log), &cache_),
        library_objects_(folder_.library_objects(), Inputs(workshop.log, project.folder), &cache_) {}

  llvm::Expected<std::string> run() {
    llvm::Expected<std::string> linked = prepare_link_output(project_, workshop_.target);
    if (!linked) return linked.takeError();
    const host::Unfinished product(*linked);
    const bool had_spare_cache = has_spare_cache();
    const auto make_product = [&] { return compile_and_link(product.path()); };
    const auto write_outputs = [&] { return write_readable_and_records(); };
    llvm::Error error = compiles_units() ? workshop_.workers.beside(make_product, write_outputs) : write_outputs();
    if (!error && !compiles_units()) error = make_product();
    if (!error && project_.entry == Entry::main) {
      error = write_compile_database(folder_, *compiler_, request_.libraries, workshop_.log);
    }
    if (!error && makes_library()) {
      std::vector<std::string> arguments = request_.libraries.link_arguments;
      llvm::append_range(arguments, workshop_.target.external_link_flags);
      error = write_library_interface(project_, output_, arguments, workshop_.log);
    }
    if (!error) error = publish_companions(project_, product.path(), workshop_);
    if (error) {
      remove_path(product.path());
      return error;
    }

    const std::string path = product_path(project_, workshop_.target);
    if (llvm::Error error = folder_.note_made({path})) return error;
    if (llvm::Error error = keep_symbols_apart(product.path(), path + symbols_suffix.str())) return error;

    if (llvm::Error error = publish_disposable(product.path(), path)) return error;
    // A file that is too new to be known by its time has to be read, and this one is large.
    if (host::backdate(path)) {
      workshop_.log.watch(path);
    } else {
      workshop_.log.digest(path);
    }
    if (project_.entry == Entry::main) library_objects_.remove_unused();
    remove_all_except(folder_.objects(), [&](llvm::StringRef name) {
      return objects_.is_used(name) || library_objects_.is_used(name) ||
             llvm::is_contained({lto_cache_name, UserCache::spare_name, RecordStore::folder_name,
                                 BuildFolder::made_list_name, BuildFolder::cpp_name},
                                name);
    });
    workshop_.timings.phase_done("write build/cpp");
    if (!had_spare_cache && has_spare_cache())
      messages_ +=
          "note: there is no cache that can be written, so one is kept in `build`; DZ_CACHE_DIR names another\n";
    return std::move(messages_);
  }

 private:
  bool makes_library() const { return settings_.output != OutputKind::executable; }
  bool has_spare_cache() const { return llvm::sys::fs::exists(join_path(folder_.objects(), UserCache::spare_name)); }
  bool is_bundled() const { return request_.tools.is_bundled(); }

  // Without `#line` a debugger shows the C++ itself, so then it is the files of `build/cpp` that are compiled.
  bool compiles_units() const { return is_bundled() && request_.line_directives; }

  // Other builds leave the symbols in the product, where the sanitizers look, and so remove those of an earlier one.
  llvm::Error keep_symbols_apart(const std::string& linked, const std::string& symbols) const {
    const bool has_symbols = workshop_.target.keeps_symbols_apart() && settings_.output != OutputKind::static_library;
    if (settings_.mode != Mode::shipping || !is_bundled() || !has_symbols || settings_.sanitizers.any()) {
      if (llvm::is_contained(folder_.made(), symbols)) remove_path(symbols);
      return llvm::Error::success();
    }
    if (llvm::Error error = folder_.note_made({symbols})) return error;
    if (llvm::Error error = move_symbols(linked, symbols)) return error;
    workshop_.log.digest(symbols);
    return llvm::Error::success();
  }

  llvm::Error write_readable_and_records() const {
    const Timings::Task task(workshop_.timings, "build/cpp and records");
    if (llvm::Error error = records_.open()) return error;
    if (llvm::Error error = records_.write(output_.records(), cpp_versions_name)) return error;
    if (project_.entry != Entry::main && compiles_units()) return llvm::Error::success();  // nobody reads these
    return write_cpp_folder(folder_.cpp(), output_, runtime_, records_.path_of(cpp_versions_name), workshop_)
        .takeError();
  }

  llvm::Error compile_and_link(const std::string& product) {
    if (llvm::Error error = compile()) return error;
    workshop_.progress.show("linking");
    llvm::Error error = link(product);
    if (error && settings_.uses_lto() && !is_bundled()) error = link_without_lto(product, std::move(error));
    workshop_.timings.phase_done("link");
    return error;
  }

  llvm::Error compile() {
    if (!is_bundled()) {
      compiler_ = external_compiler(settings_, request_.tools.external_compiler, workshop_);
    } else if (llvm::Error error =
                   bundled_compiler(settings_, digest_of_files(runtime_), workshop_).moveInto(compiler_)) {
      return error;
    }
    llvm::Error error = compiles_units() ? compile_units() : compile_files();
    workshop_.timings.phase_done("C++ compiler");
    return error;
  }

  llvm::Error compile_units() {
    Plan plan(*compiler_, workshop_);
    plan.add_units(objects_, output_, request_.libraries.generated_code);
    add_other_sources(plan);
    const std::optional<std::string> archive = suitable_archive();
    std::optional<ObjectStore> shared;
    if (!archive) {
      std::vector<CompileStep> steps = std_and_runtime_steps(output_, runtime_);
      Hasher contents;
      for (const CompileStep& step : steps) contents.add(*step.text);
      llvm::Expected<std::string> entry = cache_entry(contents.finish());
      if (!entry) return entry.takeError();
      plan.add(shared.emplace(*entry, Inputs(workshop_.log)), std::move(steps));
    }
    workshop_.timings.phase_done("look for objects");

    if (llvm::Error error = plan.run()) return error;
    take_results(plan);
    if (archive) link_inputs_.push_back(*archive);
    return llvm::Error::success();
  }

  llvm::Error compile_files() {
    const std::vector<emit::FileVersion> files = output_.file_versions();

    // `std` is compiled from copies in the cache, so that its objects depend on nothing of this project.
    std::vector<emit::File> std_files = runtime_;
    for (const auto [i, file] : llvm::enumerate(files)) {
      if (file.is_std) std_files.push_back(output_.file(i));
    }
    llvm::Expected<std::string> entry = cache_entry(digest_of_files(std_files));
    if (!entry) return entry.takeError();
    for (const emit::File& file : std_files) {
      if (llvm::Error error = write_if_changed(join_path(*entry, file.name), file.text).takeError()) return error;
    }

    ObjectStore shared(*entry, Inputs(workshop_.log));
    Plan plan(*compiler_, workshop_);
    plan.add(objects_, steps_for_files(files, folder_.cpp(), /*of_std=*/false, request_.libraries.generated_code));
    add_other_sources(plan);
    plan.add(shared, steps_for_files(std_files, *entry, /*of_std=*/true));
    workshop_.timings.phase_done("look for objects");

    if (llvm::Error error = plan.run()) return error;
    take_results(plan);
    return llvm::Error::success();
  }

  // Those that are not generated from Dazzle code.
  void add_other_sources(Plan& plan) {
    plan.add(library_objects_, request_.libraries.steps);
    if (request_.hot) plan.add(objects_, request_.hot->steps);
    if (settings_.mode == Mode::debug && settings_.output != OutputKind::static_library)
      plan.add(objects_, {{"dz_symboliser.cpp", symboliser_source(workshop_.install)}});
    if (!makes_library()) return;

    emit::File entry_points = library_entry_points(project_);
    plan.add(objects_, {{std::move(entry_points.name), std::move(entry_points.text)}});
  }

  void take_results(const Plan& plan) {
    link_inputs_ = plan.objects();
    messages_ = plan.warnings();
  }

  std::optional<std::string> suitable_archive() const {
    if (!project_.std_has_default_flags || !settings_.user_flags.empty()) return std::nullopt;
    if (settings_.output != OutputKind::executable || settings_.sanitizers.any()) return std::nullopt;
    if (!workshop_.target.is_built_in()) return std::nullopt;
    std::string archive = prebuilt_archive(workshop_.install, workshop_.target, settings_.mode);
    if (!llvm::sys::fs::exists(archive)) return std::nullopt;
    workshop_.log.watch(archive);
    return archive;
  }

  llvm::Expected<std::string> cache_entry(const Digest& sources) const {
    return cache_.open_folder_or_spare(Hasher().add(compiler_->identity()).add(sources).finish(), folder_.objects());
  }

  llvm::Error archive(const std::string& product) const {
    const std::string& archiver = workshop_.target.archiver;
    if (archiver.empty()) {
      llvm::Expected<std::string> bytes = driver::archive(link_inputs_);
      return bytes ? write_file(product, *bytes) : bytes.takeError();
    }
    std::vector<std::string> command = {workshop_.environment.find_program(archiver), "rcs", product};
    if (command.front().empty()) return failure(Code::CompilerFailed, "cannot find the archiver `" + archiver + "`");
    llvm::append_range(command, link_inputs_);
    llvm::Expected<host::Captured> ran = run_tool(command, workshop_.environment);
    if (!ran) return ran.takeError();
    return ran->ending.succeeded() ? llvm::Error::success() : failed_link("`" + archiver + "`", transcript(*ran));
  }

  llvm::Error link(const std::string& product) {
    if (settings_.output == OutputKind::static_library) return archive(product);
    std::vector<std::string> arguments = request_.libraries.link_arguments;
    llvm::append_range(arguments, product_flags(workshop_.target, settings_, product));
    LinkStep step{link_inputs_, std::move(arguments), product, join_path(folder_.objects(), lto_cache_name),
                  workshop_.workers.jobs()};
    llvm::Expected<std::string> warnings = request_.hot ? link_hot(std::move(step)) : compiler_->link(step);
    if (!warnings) return warnings.takeError();
    messages_ += *warnings;
    return llvm::Error::success();
  }

  // A reload may call any member of an archive. Not every library's can be linked whole, and only trying tells.
  llvm::Expected<std::string> link_hot(LinkStep step) const {
    step.inputs.insert(step.inputs.begin(), "-Wl,--whole-archive");
    step.inputs.insert(step.inputs.begin(), request_.hot->link_arguments.begin(), request_.hot->link_arguments.end());
    step.arguments.emplace_back("-Wl,--no-whole-archive");
    llvm::Expected<std::string> warnings = compiler_->link(step);
    if (warnings || !project_.libraries.any()) return warnings;
    llvm::consumeError(warnings.takeError());
    step.inputs.emplace_back("-Wl,--no-whole-archive");
    return compiler_->link(step);
  }

  // Some linkers cannot optimise across objects, and the only way to know is to try.
  llvm::Error link_without_lto(const std::string& product, llvm::Error with_lto) {
    llvm::consumeError(std::move(with_lto));
    settings_.allows_lto = false;
    if (llvm::Error error = compile()) return error;
    messages_ += "note: the linker cannot do link-time optimisation, so the build went ahead without `-flto=auto`\n";
    return link(product);
  }

  const Project& project_;
  const emit::Output& output_;
  const RecordStore& records_;
  const BuildRequest& request_;
  const Workshop& workshop_;
  std::vector<emit::File> runtime_;
  BuildFolder folder_;
  CompilerSettings settings_;
  UserCache cache_;
  ObjectStore objects_;
  ObjectStore library_objects_;

  std::unique_ptr<Compiler> compiler_;
  std::vector<std::string> link_inputs_;
  std::string messages_;
};

}  // namespace

CompilerSettings settings_for(const Project& project, const BuildRequest& request,
                              const host::Environment& environment) {
  const BuildTable& table = project.build;
  llvm::SmallVector<llvm::StringRef> user_flags;
  llvm::SplitString(environment.get("DZ_CXXFLAGS"), user_flags);
  return {.mode = table.mode,
          .output = table.output,
          .cpp20 = table.cpp20,
          .sanitizers = request.sanitizers,
          .user_flags = {user_flags.begin(), user_flags.end()},
          .has_libraries = project.libraries.any(),
          .launcher = request.tools.launcher,
          .scratch_folder = BuildFolder(project).objects(),
          .has_console = table.has_console,
          .hidden_folders = hidden_folders(project),
          .rewrite = request.hot ? request.hot->rewrite : nullptr};
}

llvm::Expected<std::string> build(const Project& project, const emit::Output& output, const RecordStore& records,
                                  const BuildRequest& request, const Workshop& workshop) {
  if (llvm::Error error = check_request(project, request, workshop.target)) return error;
  llvm::Expected<std::vector<emit::File>> runtime = read_runtime(workshop);
  if (!runtime) return runtime.takeError();
  if (request.sanitizers.any()) runtime->push_back(sanitizer_settings(workshop.install));
  if (llvm::Error error = BuildFolder(project).prepare_for_compiling()) return error;
  return Build(project, output, records, request, workshop, std::move(*runtime)).run();
}

}  // namespace dz::tool
