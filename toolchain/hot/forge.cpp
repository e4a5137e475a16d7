#include "toolchain/hot/forge.h"

#include <llvm/Support/SaveAndRestore.h>

#include "clang-driver/driver.h"
#include "toolchain/host/descriptor.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// The agent stands in for `Hot::sync()` and `Hot::reload(uint8_t*)`.
constexpr llvm::StringLiteral stand_ins =
    "-Wl,--defsym=_ZN2dz3std3Hot4syncEv=dz_hot_sync,--defsym=_ZN2dz3std3Hot6reloadEPh=dz_hot_reload";

llvm::Expected<std::vector<CompileStep>> agent_steps(const Workshop& workshop) {
  const std::string folder = join_path(workshop.install.runtime_folder(), "hot");
  std::vector<std::string> names = names_in(folder);
  std::ranges::sort(names);
  std::vector<CompileStep> steps;
  Hasher headers;
  for (const std::string& name : names) {
    llvm::ErrorOr<std::string> text = workshop.log.read(join_path(folder, name));
    if (!text) return file_error("read", join_path(folder, name), text.getError());
    if (name.ends_with(".h")) headers.add(*text);
    if (name.ends_with(".cpp")) steps.push_back({"dz_hot_" + name, std::move(*text)});
  }
  if (steps.empty()) return llvm::createStringError("the install is incomplete: `" + folder + "` holds no source");
  // An object is known by its text, and by none of the install's headers but the runtime's own.
  const std::string mark = "// " + headers.finish() + "\n";
  for (CompileStep& step : steps) *step.text += mark;
  return steps;
}

}  // namespace

llvm::Expected<HotParts> hot_parts(const Project& project, reload::Symbols symbols, const Workshop& workshop) {
  HotParts parts;
  if (llvm::Error error = agent_steps(workshop).moveInto(parts.steps)) return error;
  parts.rewrite = driver::rewrite_for_program(
      [statics = std::move(symbols.statics)](llvm::StringRef symbol) { return statics.contains(symbol); });
  // New code may call anything that the program could have.
  parts.link_arguments = {"-Wl,--no-gc-sections,--no-as-needed,--export-dynamic", "-ldl", "-lm", "-lpthread",
                          stand_ins.str()};
  if (project.build.output == OutputKind::shared_library) {
    parts.link_arguments.push_back("-Wl,--defsym=" + file_stem(project) + "_sync=dz_hot_reload_for_host");
  }
  return parts;
}

llvm::Expected<std::unique_ptr<Forge>> Forge::create(const Project& project, const BuildRequest& request,
                                                     const Workshop& workshop) {
  std::unique_ptr<Forge> forge(new Forge(request, workshop));
  CompilerSettings settings = settings_for(project, request, workshop.environment);
  settings.output = OutputKind::shared_library;
  settings.rewrite = [self = forge.get()](llvm::Module& unit) {
    if (self->reservation_ == nullptr) return;
    const bool is_of_old_types = driver::name_of(unit).contains(reload::unit_of_old_types_name);
    rewrite_for_reload(unit, self->reservation_->places(is_of_old_types), !is_of_old_types);
  };
  llvm::Expected<std::vector<emit::File>> runtime = read_runtime(workshop);
  if (!runtime) return runtime.takeError();
  if (llvm::Error error = bundled_compiler(settings, digest_of_files(*runtime), workshop).moveInto(forge->compiler_))
    return error;
  return forge;
}

void Forge::warm_up(const emit::Graph& graph) {
  for (const emit::Unit& unit : reload::units_to_warm_up(graph)) llvm::consumeError(make(&unit).takeError());
}

llvm::Expected<std::string> Forge::make(const reload::Patch& patch, Reservation& reservation) {
  std::vector<const emit::Unit*> units;
  llvm::append_range(units, llvm::make_pointer_range(patch.units));
  if (patch.unit_of_old_types) units.push_back(&*patch.unit_of_old_types);
  const llvm::SaveAndRestore current(reservation_, &reservation);
  return make(units);
}

llvm::Expected<std::string> Forge::make(llvm::ArrayRef<const emit::Unit*> units) {
  std::vector<std::optional<host::MemoryFile>> objects(units.size());
  llvm::Error error = workshop_.workers.try_for_each(units.size(), [&](size_t i) -> llvm::Error {
    const emit::Unit& unit = *units[i];
    const LibraryFlags* flags = request_.libraries.generated_code;
    if (!unit.libraries.empty()) flags = flags->narrowed_to(unit.libraries);
    llvm::Expected<CompiledObject> object =
        compiler_->compile({unit.name + ".cpp", unit.text, flags, unit.preamble_bytes});
    if (!object) return object.takeError();
    llvm::ErrorOr<host::MemoryFile> file = host::MemoryFile::create(object->bytes);
    if (!file) return file_error("keep in memory", unit.name, file.getError());
    objects[i] = std::move(*file);
    return llvm::Error::success();
  });
  if (error) return error;

  const Install& install = workshop_.install;
  std::vector<std::string> arguments = install.clang_flags(workshop_.target);
  llvm::append_values(arguments, "-fuse-ld=lld", "--ld-path=" + install.executable, "-shared", "-nostdlib",
                      "-Wl,-O0,--threads=1,--build-id=fast,-z,norelro");
  for (const std::optional<host::MemoryFile>& object : objects)
    llvm::append_values(arguments, "-Xlinker", object->path());
  // Without a version, a symbol of the C library would be its oldest.
  if (llvm::any_of(units, [](const emit::Unit* unit) { return !unit->libraries.empty(); }))
    llvm::append_values(arguments, "-Wl,--as-needed", "-lm", "-lpthread", "-lc", "-lgcc");
  // lld leaks what it keeps for a thread, so it matters too that this one ends.
  driver::Outcome outcome;
  llvm::ErrorOr<std::string> library = host::capture_file([&](const std::string& path) {
    llvm::append_values(arguments, "-o", path);
    outcome = driver::link({install.library_folder(), std::move(arguments)});
  });
  if (!library) return file_error("link", units.front()->name, library.getError());
  if (outcome.status != driver::Outcome::Status::succeeded)
    return failed_link("the bundled compiler", outcome.messages);
  return std::move(*library);
}

}  // namespace dz::tool
