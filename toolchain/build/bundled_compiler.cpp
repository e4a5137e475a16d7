// Clang and lld inside `dz`, against the install's sysroot.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <atomic>
#include <mutex>

#include "clang-driver/driver.h"
#include "toolchain/build/compile_command.h"
#include "toolchain/build/link_flags.h"
#include "toolchain/build/preambles.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral shown_name = "the bundled compiler";

using Status = driver::Outcome::Status;

llvm::Error crashed(const llvm::Twine& doing, std::string output) {
  return failure(
      Code::Internal, ("internal error: " + shown_name + " crashed while " + doing).str(),
      {std::move(output),
       "this is a bug in `dz`: please report it, with this message; `--cxx <compiler>` builds with another compiler"});
}

class BundledCompiler : public Compiler {
 public:
  BundledCompiler(CompilerSettings settings, const Workshop& workshop, llvm::StringRef sysroot, const Digest& runtime)
      : settings_(std::move(settings)),
        workshop_(workshop),
        install_(workshop.install),
        target_(workshop.target),
        preambles_(workshop, settings_.scratch_folder) {
    Hasher tool;
    tool.add(dz_version).add(driver::llvm_version()).add(sysroot).add_all(settings_.launcher);
    library_identity_ = Hasher(tool).add_all(target_.flags).add_all(library_flags(settings_, Language::cpp)).finish();
    if (settings_.rewrite) tool.add("hot").add(workshop.log.watch(install_.executable));
    identity_ = tool.add(runtime).add_all(flags_for(nullptr)).add_all(settings_.user_flags).finish();
  }

  Digest identity() const override { return identity_; }
  Digest library_identity() const override { return library_identity_; }

  std::vector<std::string> command(const LibraryFlags* flags) const override {
    std::vector<std::string> words = flags_for(flags);
    words.insert(words.begin(), install_.cpp_compiler());
    return words;
  }

  llvm::Expected<CompiledObject> compile(const CompileStep& step) override {
    // A unit that includes no library needs none of their flags.
    const bool is_plain_unit = step.text && !step.is_of_library() && step.preamble_bytes == 0;
    const LibraryFlags* flags = is_plain_unit ? nullptr : step.flags;
    llvm::Expected<CompiledObject> object =
        settings_.launcher.empty() ? compile_here(step, flags)
                                   : run_compiler(command(flags), shown_name, step, settings_, workshop_.environment);
    if (!object) return object;
    object->forget_inputs_in(install_.library_folder());
    if (flags == nullptr) object->missing.clear();
    return object;
  }

  llvm::Expected<std::string> link(const LinkStep& step) override {
    const llvm::StringRef folder = llvm::sys::path::parent_path(step.lto_cache);
    if (!folder.contains('%')) return run_lld(step);

    // lld puts a random digit for each `%` in the paths of its temporary files, so it must not see this folder's name.
    llvm::SmallString<128> working_folder;
    std::error_code error = llvm::sys::fs::current_path(working_folder);
    if (!error) error = llvm::sys::fs::set_current_path(folder);
    if (error) return file_error("enter", folder, error);
    llvm::Expected<std::string> result = run_lld(
        {step.inputs, step.arguments, shortened(step.output, folder), shortened(step.lto_cache, folder), step.jobs});
    error = llvm::sys::fs::set_current_path(working_folder);
    if (error) return llvm::joinErrors(result.takeError(), file_error("enter", working_folder, error));
    return result;
  }

 private:
  struct Clang {
    std::once_flag started;
    std::optional<driver::Compiler> compiler;
    std::string refusal;  // why there is no `compiler`
  };

  const Clang& clang_for(const CompileStep& step, const LibraryFlags* flags) {
    std::unique_lock lock(mutex_);
    Clang& clang = clangs_[flags];
    lock.unlock();
    std::call_once(clang.started, [&] {
      std::vector<std::string> arguments = flags_for(flags);
      // These are not part of the identity: they touch only paths that a unit's own text has.
      for (const std::string& each : settings_.hidden_folders) arguments.push_back("-fdebug-prefix-map=" + each);
      if (!step.is_of_library()) llvm::append_range(arguments, settings_.user_flags);
      clang.refusal = llvm::toString(driver::Compiler::create({install_.library_folder(), std::move(arguments)},
                                                              step.is_of_library() ? nullptr : settings_.rewrite)
                                         .moveInto(clang.compiler));
    });
    return clang;
  }

  // The runtime's headers are a seventh of a typical unit's work. The object is the same with or without this, so a
  // build that compiles only a few units does not stop to make it.
  const Preambles::Precompiled* header_of_runtime(const CompileStep& step, const driver::Compiler& clang) {
    constexpr unsigned few_units = 6;
    constexpr llvm::StringLiteral includes = "#include \"dz_native.h\"\n#include \"dz_prelude.h\"\n";
    const bool includes_it = step.text && step.text->starts_with("#include \"dz_runtime.h\"\n");
    if (!includes_it || settings_.is_prebuild || !settings_.user_flags.empty()) return nullptr;
    const bool pays = settings_.rewrite || ++units_compiled_ > few_units;  // a hot build expects many
    return pays ? preambles_.find_or_make(includes, clang, identity_) : preambles_.find(includes, identity_);
  }

  llvm::Expected<CompiledObject> compile_here(const CompileStep& step, const LibraryFlags* flags) {
    const Clang& clang = clang_for(step, flags);
    if (!clang.compiler) {
      if (step.is_of_library()) return rejected_code(shown_name, step, clang.refusal, settings_);
      return failure(Code::CompilerFailed, "the bundled compiler does not take DZ_CXXFLAGS", {clang.refusal});
    }
    const llvm::StringRef preamble = step.text ? llvm::StringRef(*step.text).take_front(step.preamble_bytes) : "";
    const Preambles::Precompiled* header =
        flags == nullptr   ? header_of_runtime(step, *clang.compiler)
        : preamble.empty() ? nullptr
                           : preambles_.find_or_make(preamble, *clang.compiler, identity_ + flags->key);
    driver::Compilation result;
    if (header != nullptr) {
      const std::string rest = std::string(preamble.count('\n'), '\n') + step.text->substr(preamble.size());
      result = clang.compiler->compile(step.path, rest, header->path);
      // Another build may have just taken the header out of the cache.
      if (result.outcome.status != Status::succeeded) header = nullptr;
    }
    if (header == nullptr) result = clang.compiler->compile(step.path, step.text);

    std::string& messages = result.outcome.messages;
    if (result.outcome.status == Status::crashed) return crashed("compiling `" + step.path + "`", messages);
    if (result.outcome.status == Status::failed) return rejected_code(shown_name, step, messages, settings_);
    CompiledObject object{std::move(result.object), std::move(result.files_read), std::move(messages),
                          std::move(result.files_missing)};
    if (header != nullptr) {
      object.forget_inputs_in(llvm::sys::path::parent_path(header->path));
      object.inherited_inputs = header->inputs;
    }
    return object;
  }

  llvm::Expected<std::string> run_lld(const LinkStep& step) const {
    std::vector<std::string> arguments = common_flags();
    // Clang insists that the linker it is told of exists, though it will not be asked to run it.
    llvm::append_values(arguments, "-fuse-ld=lld", "--ld-path=" + install_.executable, "-nostdlib++", "-o",
                        step.output);
    // Link-time optimisation makes the machine code, so it must agree on such things as thread-local variables.
    if (settings_.uses_lto()) llvm::append_range(arguments, install_.in_sysroot(target_, target_.code_flags));
    llvm::append_range(arguments, install_.in_sysroot(target_, target_.link_flags));
    if (settings_.sanitizers.any()) arguments.emplace_back("-fno-sanitize-link-c++-runtime");
    llvm::append_range(arguments, lld_flags(target_, settings_, step));
    llvm::append_range(arguments, step.inputs);
    llvm::append_range(arguments, step.arguments);
    llvm::append_range(arguments, settings_.user_flags);

    driver::Outcome outcome = driver::link({install_.library_folder(), std::move(arguments)});
    if (outcome.status == Status::crashed) return crashed("linking", outcome.messages);
    if (outcome.status == Status::failed) return failed_link(shown_name, outcome.messages);
    return std::move(outcome.messages);
  }

  std::vector<std::string> common_flags() const {
    std::vector<std::string> flags = pinned_flags(settings_);
    llvm::append_range(flags, clang_only_flags(settings_));
    llvm::append_range(flags, install_.clang_flags(target_));
    // A section for each function makes a program smaller and its link slower.
    if (settings_.mode != Mode::debug) llvm::append_values(flags, "-ffunction-sections", "-fdata-sections");
    if (settings_.uses_lto()) flags.emplace_back("-flto=thin");
    // Enough for a stack trace: lines, and the whole names of inlined functions.
    if (settings_.mode == Mode::shipping && target_.keeps_symbols_apart())
      llvm::append_values(flags, "-gline-tables-only", "-fdebug-info-for-profiling");
    return flags;
  }

  std::vector<std::string> flags_for(const LibraryFlags* added) const {
    const bool is_of_library = added != nullptr && added->language;
    std::vector<std::string> flags =
        is_of_library ? library_flags(settings_, *added->language) : generated_code_flags(added != nullptr);
    if (is_of_library) llvm::append_range(flags, install_.clang_flags(target_));
    llvm::append_values(flags, "-ffile-compilation-dir=.", "-fno-color-diagnostics");
    llvm::append_range(flags, install_path_flags());
    if (added != nullptr) llvm::append_range(flags, added->arguments);
    return flags;
  }

  // What is shipped must not say where the install is. Otherwise a debugger should find `std`.
  std::vector<std::string> install_path_flags() const {
    const std::string in_install = std_in_install.str();
    if (settings_.mode != Mode::shipping && !settings_.is_prebuild)
      return {"-fdebug-prefix-map=" + in_install + "=" + install_.root + "/" + in_install};
    return {"-ffile-prefix-map=" + install_.root + "/lib/dazzle/=lib/dazzle/",
            "-ffile-prefix-map=" + install_.target_folder(target_) + "=lib/dazzle/targets/" + target_.base};
  }

  std::vector<std::string> generated_code_flags(bool includes_libraries) const {
    std::vector<std::string> flags = common_flags();
    llvm::append_values(flags, "-iquote", install_.runtime_folder());
    if (!target_.port.empty()) llvm::append_values(flags, "-iquote", install_.runtime_folder() + "/port");
    llvm::append_range(flags, install_.in_sysroot(target_, target_.code_flags));
    for (const std::string& macro : target_.macros()) flags.push_back("-D" + macro);
    // A type's debug information must not depend on which unit has its constructor.
    if (settings_.mode != Mode::shipping) flags.emplace_back("-fstandalone-debug");
    flags.emplace_back("-gno-column-info");  // a column would be the C++'s, beside a line of the Dazzle source
    if (settings_.is_prebuild) return flags;
    if (settings_.user_flags.empty()) {
      flags.emplace_back("-w");  // generated code has no warning, and looking for one takes time
                                 // A unit uses few of the runtime's templates. A library's might change their meaning.
      if (!includes_libraries) flags.emplace_back("-fdelayed-template-parsing");
    } else {
      flags.emplace_back("-idirafter.");  // where `-include` would look by itself if the source were a file
    }
    return flags;
  }

  CompilerSettings settings_;
  const Workshop& workshop_;
  const Install& install_;
  const Target& target_;
  Digest identity_;
  Digest library_identity_;

  std::mutex mutex_;
  std::map<const LibraryFlags*, Clang> clangs_;
  Preambles preambles_;
  std::atomic<unsigned> units_compiled_ = 0;
};

}  // namespace

llvm::Expected<std::unique_ptr<Compiler>> bundled_compiler(const CompilerSettings& settings, const Digest& runtime,
                                                           const Workshop& workshop) {
  if (llvm::Error error = workshop.install.require(workshop.target)) return error;
  const std::string id_file = workshop.install.sysroot_id(workshop.target);
  const llvm::ErrorOr<std::string> sysroot_id = workshop.log.read(id_file);
  if (!sysroot_id) return file_error("read", id_file, sysroot_id.getError());
  return std::make_unique<BundledCompiler>(settings, workshop, *sysroot_id, runtime);
}

}  // namespace dz::tool
