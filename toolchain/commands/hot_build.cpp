#include "toolchain/commands/hot_build.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/libraries/link_errors.h"
#include "toolchain/libraries/sources.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

llvm::Expected<std::shared_ptr<Analysed>> read(const Options& options, const host::Environment& environment,
                                               const Session* libraries) {
  auto version = std::make_shared<Analysed>();
  if (llvm::Error error = Look::take(options, environment, libraries).moveInto(version->look)) return error;
  version->contents = contents_of(*version->look->session);
  return version;
}

// A host finds the library that was just built before any copy that it was linked with.
llvm::Expected<Launch> launch_of(const Project& project, const std::string& product, const Options& options,
                                 const host::Environment& environment) {
  Launch launch{options.program_arguments, environment};
  if (project.build.output == OutputKind::executable) {
    launch.command.insert(launch.command.begin(), product);
    return launch;
  }
  if (project.build.output == OutputKind::static_library) {
    return failure(Code::BadMain, llvm::formatv("`{0}` is a static library, which cannot be reloaded", project.name()),
                   {"`output = \"shared-lib\"` in the manifest's `[build]` makes it one that can"});
  }
  if (launch.command.empty()) {
    return failure(Code::BadMain, llvm::formatv("`{0}` is a library, so there is nothing to run", project.name()),
                   {"name the program that loads it: `dz run --hot -- <host> <arguments>`"});
  }
  launch.command.front() = environment.find_program(options.program_arguments.front());
  if (launch.command.front().empty())
    return llvm::createStringError("cannot find the host `" + options.program_arguments.front() + "`");
  const llvm::StringRef others = environment.get("LD_LIBRARY_PATH");
  launch.environment.set("LD_LIBRARY_PATH",
                         (llvm::sys::path::parent_path(product) + (others.empty() ? "" : ":") + others).str());
  return launch;
}

// False if the program has errors.
llvm::Expected<bool> build_product(HotBuild& hot, const Options& options) {
  Session& session = *hot.first->look->session;
  const Project& project = *session.project();
  const Workshop& workshop = session.workshop();
  const RecordStore stored(BuildFolder(project), session.output_context(), "");
  const bool passed = session.analyse(&stored.reader());
  session.report();
  if (!passed) return false;

  const emit::Output& output = *(hot.first->output = &session.generate());
  BuildRequest& request = hot.request;
  request.sanitizers = options.sanitizers;
  if (llvm::Error error = plan_libraries(project, request.tools, workshop).moveInto(request.libraries)) return error;
  if (llvm::Error error = hot_parts(project, reload::symbols_of(output.graph()), workshop).moveInto(request.hot))
    return error;
  llvm::Expected<std::string> messages = build(project, output, stored, request, workshop);
  workshop.progress.clear();
  if (!messages) return explain_undefined_symbols(messages.takeError(), project, session.sources());
  llvm::errs() << *messages;
  hot.records.load(stored.reader(), output.records().names);
  if (llvm::Error error = Forge::create(project, request, workshop).moveInto(hot.forge)) return error;
  if (llvm::Error error = session.report_timings()) return error;
  return true;
}

}  // namespace

Hash Analysed::warnings() const {
  Hash hash = 0;
  for (const Diagnostic& diagnostic : look->session->diagnostics().all()) hash += hash_of(diagnostic.message);
  return hash;
}

RecordsInMemory::RecordsInMemory() {
  reader_.read = [this](llvm::StringRef name) {
    const auto found = records_.find(name);
    return found != records_.end() ? llvm::MemoryBuffer::getMemBufferCopy(found->second) : nullptr;
  };
}

void RecordsInMemory::load(const RecordReader& stored, llvm::ArrayRef<std::string> names) {
  reader_.context = stored.context;
  for (const std::string& name : names) {
    if (const auto record = stored.read(name)) records_[name] = record->getBuffer();
  }
}

void RecordsInMemory::take(RecordUpdate update) {
  for (Record& record : update.changed) records_[record.name] = std::move(record.bytes);
  llvm::StringMap<std::string> wanted;
  for (const std::string& name : update.names) wanted[name] = std::move(records_[name]);
  records_ = std::move(wanted);
}

std::unique_ptr<HotBuild> HotBuild::make(const Options& options, const host::Environment& environment, Watch& watch,
                                         llvm::function_ref<void()> before_start) {
  auto hot = std::make_unique<HotBuild>();
  if (llvm::Error error = read(options, environment, nullptr).moveInto(hot->first)) {
    print_error(std::move(error), options, environment);
    return nullptr;
  }
  Session& session = *hot->first->look->session;
  llvm::Expected<int> status = with_lock(session, options, [&](Session&, host::FolderLock&) -> llvm::Expected<int> {
    const Project& project = *session.project();
    hot->product = product_path(project, session.workshop().target);
    hot->is_library = project.build.output != OutputKind::executable;
    llvm::Expected<Launch> launch = launch_of(project, hot->product, options, environment);
    if (!launch) return launch.takeError();
    llvm::Expected<bool> built = build_product(*hot, options);
    if (!built) return built.takeError();
    if (!*built) return 1;
    before_start();
    if (llvm::Error error = Live::start(launch->command, launch->environment, hot->product, hot->first->output->graph())
                                .moveInto(hot->live))
      return error;
    return 0;
  });
  if (!status) print_error(status.takeError(), options, environment);
  if (hot->live == nullptr) return nullptr;
  watch.follow_libraries(session);
  hot->forge->warm_up(hot->first->output->graph());
  return hot;
}

llvm::Expected<std::shared_ptr<Analysed>> HotBuild::read_again(const Options& options,
                                                               const host::Environment& environment) const {
  return read(options, environment, first->look->session.get());
}

std::string HotBuild::difference_in_settings(const Analysed& next) const {
  const Project& before = *first->look->session->project();
  const Project* now = next.look->session->project();
  if (now == nullptr) return "";
  const auto flags_of_std = [](const Project& project) {
    return llvm::map_to_vector(project.input.modules[ModuleId::std].flags,
                               [](const FlagInput& flag) { return flag.on; });
  };
  const auto settings = [&](const Project& project) {
    const BuildTable& table = project.build;
    return std::tuple(project.name(), table.output, table.cpp20, table.check_trusted, flags_of_std(project));
  };
  if (settings(before) != settings(*now))
    return "the module's name, its `[build]` or a flag of `std` changed; type `r` to restart";
  const auto is_same_manifest = [&](const Contents::value_type& file) {
    return !file.first.ends_with(".toml") || llvm::is_contained(first->contents, file);
  };
  if ((before.libraries.any() || now->libraries.any()) && !llvm::all_of(next.contents, is_same_manifest))
    return "a manifest changed, and C and C++ libraries are loaded only once; type `r` to restart";
  return "";
}

const char* conflict_with_hot(const Options& options) {
  if (options.watches) return "watches the sources itself, and cannot go with `--watch`";
  if (options.mode.value_or(Mode::debug) != Mode::debug) return "makes only debug builds";
  if (!options.cxx.empty()) return "needs the bundled compiler, and cannot go with `--cxx`";
  if (options.omits_line_directives) return "cannot go with `--no-line-directives`";
  if (!options.target.empty() && options.target != host_target().name)
    return "works only for the target that `dz` runs on";
  return nullptr;
}

}  // namespace dz::tool
