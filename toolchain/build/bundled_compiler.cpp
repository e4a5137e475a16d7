// Clang and lld inside `dz`, against the install's sysroot.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <mutex>

#include "clang-driver/driver.h"
#include "toolchain/build/compiler.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral shown_name = "the bundled compiler";

using Status = driver::Outcome::Status;

llvm::Error crashed(const llvm::Twine& doing, std::string output) {
  return failure(Code::Internal, ("internal error: " + shown_name + " crashed while " + doing).str(),
                 {std::move(output), "this is a bug in `dz`; `--cxx <compiler>` builds with another compiler"});
}

class BundledCompiler : public Compiler {
 public:
  BundledCompiler(CompilerSettings settings, const Install& install, const Target& target, llvm::StringRef contents)
      : settings_(std::move(settings)), install_(install), target_(target), flags_(compile_flags()) {
    identity_ = Hasher().add(dz_version).add(driver::llvm_version()).add(contents).add_all(flags_).finish();
  }

  Digest identity() const override { return identity_; }

  llvm::Expected<CompiledObject> compile(const CompileStep& step) override {
    std::call_once(clang_started_, [&] { start_clang(); });
    if (!clang_) return failure(Code::CompilerFailed, "the bundled compiler does not take DZ_CXXFLAGS", {refusal_});

    driver::Compilation result = clang_->compile(step.path, step.text);
    std::string& messages = result.outcome.messages;
    if (result.outcome.status == Status::crashed) return crashed("compiling `" + step.path + "`", messages);
    if (result.outcome.status == Status::failed) return rejected_code(shown_name, step, messages, settings_);
    const std::string installed = install_.library_folder() + "/";
    std::erase_if(result.files_read, [&](const std::string& path) { return path.starts_with(installed); });
    return CompiledObject{std::move(result.object), std::move(result.files_read), std::move(messages)};
  }

  llvm::Expected<std::string> link(const LinkStep& step) override {
    const llvm::StringRef folder = llvm::sys::path::parent_path(step.output);
    if (!folder.contains('%')) return run_lld(step);

    // lld puts a random digit for each `%` in the paths of its temporary files, so it must not see this folder's name.
    llvm::SmallString<128> working_folder;
    std::error_code error = llvm::sys::fs::current_path(working_folder);
    if (!error) error = llvm::sys::fs::set_current_path(folder);
    if (error) return file_error("enter", folder, error);
    llvm::Expected<std::string> result =
        run_lld({step.inputs, shortened(step.output, folder), shortened(step.lto_cache, folder), step.jobs});
    error = llvm::sys::fs::set_current_path(working_folder);
    if (error) return llvm::joinErrors(result.takeError(), file_error("enter", working_folder, error));
    return result;
  }

 private:
  llvm::Expected<std::string> run_lld(const LinkStep& step) const {
    std::vector<std::string> arguments = common_flags();
    // Clang insists that the linker it is told of exists, though it will not be asked to run it.
    llvm::append_values(arguments, "-fuse-ld=lld", "--ld-path=" + install_.executable, "-o", step.output);
    append_for_target(arguments, target_.link_flags);
    if (settings_.output == OutputKind::shared_library) arguments.emplace_back("-shared");
    if (settings_.sanitizers.any()) arguments.emplace_back("-fno-sanitize-link-c++-runtime");
    if (settings_.uses_lto()) {
      llvm::append_values(arguments, "-flto-jobs=" + std::to_string(step.jobs), "-Xlinker",
                          "--thinlto-cache-dir=" + step.lto_cache, "-Xlinker",
                          "--thinlto-cache-policy=prune_after=24h:cache_size_bytes=1g");
    } else {
      // Merging strings and a strong hash cost a debug link more than they give. So do threads, in a small one.
      constexpr size_t objects_per_thread = 64;
      const size_t threads = std::clamp<size_t>(step.inputs.size() / objects_per_thread, 1, step.jobs);
      arguments.push_back("-Wl,-O0,--build-id=fast,--threads=" + std::to_string(threads));
    }
    llvm::append_range(arguments, step.inputs);
    llvm::append_range(arguments, settings_.user_flags);

    driver::Outcome outcome = driver::link({install_.library_folder(), std::move(arguments)});
    if (outcome.status == Status::crashed) return crashed("linking", outcome.messages);
    if (outcome.status == Status::failed) return failed_link(shown_name, outcome.messages);
    return std::move(outcome.messages);
  }

  void append_for_target(std::vector<std::string>& flags, llvm::ArrayRef<std::string> templates) const {
    constexpr llvm::StringLiteral placeholder = "{sysroot}";
    for (std::string flag : templates) {
      if (const size_t at = flag.find(placeholder); at != std::string::npos) {
        flag.replace(at, placeholder.size(), install_.target_folder(target_) + "/sysroot");
      }
      flags.push_back(std::move(flag));
    }
  }

  std::vector<std::string> common_flags() const {
    std::vector<std::string> flags = pinned_flags(settings_);
    append_for_target(flags, target_.flags);
    llvm::append_values(flags, "-resource-dir", install_.clang_folder());
    // A section for each function makes a program smaller and its link slower.
    if (settings_.mode != Mode::debug) llvm::append_values(flags, "-ffunction-sections", "-fdata-sections");
    if (settings_.uses_lto()) flags.emplace_back("-flto=thin");
    return flags;
  }

  std::vector<std::string> compile_flags() const {
    std::vector<std::string> flags = common_flags();
    llvm::append_values(flags, "-iquote", install_.runtime_folder(), "-ffile-compilation-dir=.",
                        "-fno-color-diagnostics");
    // A type's debug information must not depend on which unit has its constructor.
    flags.emplace_back("-fstandalone-debug");
    flags.emplace_back("-gno-column-info");  // a column would be the C++'s, beside a line of the Dazzle source
    if (settings_.user_flags.empty()) {
      flags.emplace_back("-w");  // generated code has no warning, and looking for one takes time
      flags.emplace_back("-fdelayed-template-parsing");  // a unit uses few of the runtime's templates
    } else {
      flags.emplace_back("-idirafter.");  // where `-include` would look by itself if the source were a file
    }
    llvm::append_range(flags, settings_.user_flags);
    return flags;
  }

  void start_clang() {
    if (llvm::Error error = driver::Compiler::create({install_.library_folder(), flags_}).moveInto(clang_)) {
      refusal_ = llvm::toString(std::move(error));
    }
  }

  CompilerSettings settings_;
  const Install& install_;
  const Target& target_;
  std::vector<std::string> flags_;
  Digest identity_;

  std::once_flag clang_started_;
  std::optional<driver::Compiler> clang_;
  std::string refusal_;  // why there is no `clang_`
};

}  // namespace

llvm::Expected<std::unique_ptr<Compiler>> bundled_compiler(const CompilerSettings& settings, const Install& install,
                                                           const Target& target, const Digest& runtime, FileLog& log) {
  const std::string id_file = install.target_folder(target) + "/sysroot.id";
  const llvm::ErrorOr<std::string> sysroot_id = log.read(id_file);
  if (!sysroot_id) return file_error("read", id_file, sysroot_id.getError());
  return std::make_unique<BundledCompiler>(settings, install, target, runtime + *sysroot_id);
}

}  // namespace dz::tool
