// A compiler that the user named, run as a program.
#include <llvm/Support/Path.h>

#include "toolchain/build/compile_command.h"

namespace dz::tool {
namespace {

class ExternalCompiler : public Compiler {
 public:
  ExternalCompiler(CompilerSettings settings, std::string program, const Workshop& workshop)
      : settings_(std::move(settings)),
        program_(std::move(program)),
        target_(workshop.target),
        environment_(workshop.environment) {
    Hasher tool;
    tool.add(workshop.log.watch(program_)).add(program_).add_all(settings_.launcher).add_all(target_.external_flags);
    library_identity_ = Hasher(tool).add_all(library_flags(settings_, Language::cpp)).finish();
    identity_ = tool.add_all(own_command()).add_all(settings_.user_flags).finish();
  }

  Digest identity() const override { return identity_; }
  Digest library_identity() const override { return library_identity_; }

  std::vector<std::string> command(const LibraryFlags* flags) const override {
    std::vector<std::string> words = {program_};
    if (flags != nullptr && flags->language) {
      llvm::append_range(words, library_flags(settings_, *flags->language));
      llvm::append_range(words, target_.external_flags);
    } else {
      words = own_command();
    }
    if (flags != nullptr) llvm::append_range(words, flags->arguments);
    return words;
  }

  llvm::Expected<CompiledObject> compile(const CompileStep& step) override {
    return run_compiler(command(step.flags), shown_name(), step, settings_, environment_);
  }

  llvm::Expected<std::string> link(const LinkStep& step) override {
    std::vector<std::string> words = own_command();
    llvm::append_range(words, step.inputs);
    llvm::append_range(words, step.arguments);
    llvm::append_values(words, "-o", step.output);
    llvm::append_range(words, target_.external_link_flags);
    llvm::append_range(words, settings_.user_flags);
    llvm::Expected<host::Captured> ran = run_tool(words, environment_);
    if (!ran) return ran.takeError();
    if (!ran->ending.succeeded()) return failed_link(shown_name(), transcript(*ran));
    return std::move(ran->output);
  }

 private:
  std::string shown_name() const { return "`" + program_ + "`"; }

  std::vector<std::string> own_command() const {
    std::vector<std::string> words = {program_};
    llvm::append_range(words, pinned_flags(settings_));
    if (llvm::sys::path::filename(program_).contains("clang")) llvm::append_range(words, clang_only_flags(settings_));
    if (settings_.uses_lto()) words.emplace_back("-flto=auto");
    llvm::append_range(words, target_.external_flags);
    return words;
  }

  CompilerSettings settings_;
  std::string program_;
  const Target& target_;
  const host::Environment& environment_;
  Digest identity_;
  Digest library_identity_;
};

}  // namespace

std::unique_ptr<Compiler> external_compiler(const CompilerSettings& settings, std::string program,
                                            const Workshop& workshop) {
  return std::make_unique<ExternalCompiler>(settings, std::move(program), workshop);
}

}  // namespace dz::tool
