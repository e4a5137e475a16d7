// A compiler that the user named, run as a program.
#include <llvm/ADT/ScopeExit.h>

#include "toolchain/build/compiler.h"
#include "toolchain/build/depfile.h"
#include "toolchain/host/process.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

std::string transcript(const host::Captured& run) {
  return run.output.empty() ? "it printed nothing; " + run.ending.text() : run.output;
}

class ExternalCompiler : public Compiler {
 public:
  ExternalCompiler(CompilerSettings settings, std::string program, std::string scratch_folder,
                   const host::Environment& environment, FileLog& log)
      : settings_(std::move(settings)),
        program_(std::move(program)),
        scratch_folder_(std::move(scratch_folder)),
        environment_(environment),
        identity_(Hasher().add(log.watch(program_)).add_all(command({})).finish()) {}

  Digest identity() const override { return identity_; }

  llvm::Expected<CompiledObject> compile(const CompileStep& step) override {
    const std::string stem = temporary_beside(join_path(scratch_folder_, "object"));
    const host::Unfinished object_file(stem + ".o");
    const host::Unfinished depfile_file(stem + ".d");
    const std::string& object_path = object_file.path();
    const std::string& depfile_path = depfile_file.path();
    const llvm::scope_exit clean_up([&] {
      remove_path(object_path);
      remove_path(depfile_path);
    });
    llvm::Expected<host::Captured> ran =
        run({"-MD", "-MT", "object", "-MF", depfile_path, "-c", step.path, "-o", object_path});
    if (!ran) return ran.takeError();
    if (!ran->ending.succeeded()) return rejected_code(shown_name(), step, transcript(*ran), settings_);

    llvm::ErrorOr<host::FileContent> object = host::read_file(object_path);
    const llvm::ErrorOr<host::FileContent> depfile = host::read_file(depfile_path);
    if (!object || !depfile) {
      return failure(Code::CompilerFailed, shown_name() + " reported success, but did not write its output",
                     {ran->output});
    }
    return CompiledObject{std::move(object->bytes), parse_depfile(depfile->bytes), std::move(ran->output)};
  }

  llvm::Expected<std::string> link(const LinkStep& step) override {
    std::vector<std::string> arguments = step.inputs;
    if (settings_.output == OutputKind::shared_library) arguments.emplace_back("-shared");
    llvm::append_values(arguments, "-o", step.output, "-lm", "-pthread");
    llvm::Expected<host::Captured> ran = run(arguments);
    if (!ran) return ran.takeError();
    if (!ran->ending.succeeded()) return failed_link(shown_name(), transcript(*ran));
    return std::move(ran->output);
  }

 private:
  std::string shown_name() const { return "`" + program_ + "`"; }

  std::vector<std::string> command(llvm::ArrayRef<std::string> arguments) const {
    std::vector<std::string> words = {program_};
    llvm::append_range(words, pinned_flags(settings_));
    if (settings_.uses_lto()) words.emplace_back("-flto=auto");
    llvm::append_range(words, arguments);
    llvm::append_range(words, settings_.user_flags);
    return words;
  }

  llvm::Expected<host::Captured> run(llvm::ArrayRef<std::string> arguments) const {
    llvm::ErrorOr<host::Captured> ran = host::run_captured(command(arguments), environment_);
    if (ran) return std::move(*ran);
    return failure(Code::CompilerFailed,
                   "cannot run the C++ compiler " + shown_name() + ": " + ran.getError().message());
  }

  CompilerSettings settings_;
  std::string program_;
  std::string scratch_folder_;
  const host::Environment& environment_;
  Digest identity_;
};

}  // namespace

std::unique_ptr<Compiler> external_compiler(const CompilerSettings& settings, std::string program,
                                            std::string scratch_folder, const host::Environment& environment,
                                            FileLog& log) {
  return std::make_unique<ExternalCompiler>(settings, std::move(program), std::move(scratch_folder), environment, log);
}

}  // namespace dz::tool
