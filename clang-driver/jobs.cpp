#include "clang-driver/jobs.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Job.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <mutex>

namespace dz::driver {
namespace {

// Clang's driver looks around the host: for its distribution, its GCC, its CUDA. Through this it finds none of them.
class NarrowFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  explicit NarrowFileSystem(const CommandLine& command)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), folders_{command.visible_folder} {
    for (llvm::StringRef word : command.arguments) {
      if (word.consume_front("--sysroot=")) folders_.push_back(word.str());
    }
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    if (is_hidden(path)) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }
  bool exists(const llvm::Twine& path) override { return !is_hidden(path) && ProxyFileSystem::exists(path); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (is_hidden(path)) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& path, std::error_code& error) override {
    if (!is_hidden(path)) return ProxyFileSystem::dir_begin(path, error);
    error = std::make_error_code(std::errc::no_such_file_or_directory);
    return {};
  }

 private:
  bool is_hidden(const llvm::Twine& path) const {
    return llvm::none_of(folders_, [text = path.str()](const std::string& folder) { return text.starts_with(folder); });
  }

  std::vector<std::string> folders_;
};

}  // namespace

llvm::Expected<std::vector<std::string>> expand_to_job(const CommandLine& command) {
  std::string messages;
  llvm::raw_string_ostream message_stream(messages);
  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer(message_stream, options);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false);

  const std::string program = command.visible_folder + "/clang/bin/clang++";
  clang::driver::Driver driver(program, LLVM_DEFAULT_TARGET_TRIPLE, diagnostics, "dz",
                               llvm::makeIntrusiveRefCnt<NarrowFileSystem>(command));
  driver.setCheckInputsExist(false);
  std::vector<const char*> argv = to_argv(command.arguments);
  argv.insert(argv.begin(), {program.c_str(), "--driver-mode=g++", "--no-default-config", "-Qunused-arguments"});

  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(argv));
  if (!compilation || diagnostics.hasErrorOccurred()) return llvm::createStringError(messages);
  if (compilation->getJobs().size() != 1) return llvm::createStringError("the flags must leave exactly one job to do");
  const llvm::opt::ArgStringList& arguments = compilation->getJobs().begin()->getArguments();
  return std::vector<std::string>(arguments.begin(), arguments.end());
}

std::vector<const char*> to_argv(llvm::ArrayRef<std::string> arguments) {
  std::vector<const char*> argv;
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  return argv;
}

int refuse(llvm::StringRef tool, const llvm::Twine& message) {
  llvm::errs() << tool << ": error: " << message << "\n";
  return 1;
}

void initialize_llvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    llvm::CrashRecoveryContext::Enable();
  });
}

llvm::StringRef llvm_version() { return LLVM_VERSION_STRING; }

}  // namespace dz::driver
