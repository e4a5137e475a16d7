// The `clang` program: its driver, and the compiler job that the driver starts.
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/CommandLine.h>

#include "clang-driver/jobs.h"
#include "clang-driver/tools.h"

namespace dz::driver {
namespace {

std::unique_ptr<clang::FrontendAction> action_for(clang::frontend::ActionKind kind) {
  switch (kind) {
    case clang::frontend::EmitObj: return std::make_unique<clang::EmitObjAction>();
    case clang::frontend::EmitAssembly: return std::make_unique<clang::EmitAssemblyAction>();
    case clang::frontend::EmitBC: return std::make_unique<clang::EmitBCAction>();
    case clang::frontend::EmitLLVM: return std::make_unique<clang::EmitLLVMAction>();
    case clang::frontend::GeneratePCH: return std::make_unique<clang::GeneratePCHAction>();
    case clang::frontend::ParseSyntaxOnly: return std::make_unique<clang::SyntaxOnlyAction>();
    case clang::frontend::PrintPreprocessedInput: return std::make_unique<clang::PrintPreprocessedAction>();
    case clang::frontend::RunPreprocessorOnly: return std::make_unique<clang::PreprocessOnlyAction>();
    default: return nullptr;
  }
}

// Diagnostics of the command line itself.
struct Messages {
  Messages() { printer.setPrefix("dz cc"); }

  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer{llvm::errs(), options};
  clang::DiagnosticsEngine engine{clang::DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false};
};

int compile(llvm::ArrayRef<const char*> arguments) {
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (Messages messages; !clang::CompilerInvocation::CreateFromArgs(*invocation, arguments, messages.engine)) return 1;
  if (std::vector<const char*> options = to_argv(invocation->getFrontendOpts().LLVMArgs); !options.empty()) {
    options.insert(options.begin(), "dz cc");
    llvm::cl::ResetAllOptionOccurrences();
    llvm::cl::ParseCommandLineOptions(static_cast<int>(options.size()), options.data());
  }
  const std::unique_ptr<clang::FrontendAction> action = action_for(invocation->getFrontendOpts().ProgramAction);
  if (!action) return refuse("dz cc", "the Clang inside `dz` can only preprocess, check, precompile and compile");

  clang::CompilerInstance clang(std::move(invocation));
  clang.createVirtualFileSystem();
  clang.createDiagnostics();
  return clang.ExecuteAction(*action) ? 0 : 1;
}

// `argv` starts with the program's name.
int run_job(llvm::SmallVectorImpl<const char*>& argv) {
  const llvm::ArrayRef<const char*> arguments = llvm::ArrayRef(argv).drop_front(2);
  return llvm::StringRef(argv[1]) == "-cc1" ? compile(arguments) : assemble(arguments);
}

int with_response_files(const char* program, llvm::ArrayRef<std::string> arguments,
                        llvm::function_ref<int(llvm::SmallVectorImpl<const char*>&)> run) {
  initialize_llvm();
  llvm::SmallVector<const char*> argv = {program};
  llvm::append_range(argv, to_argv(arguments));
  llvm::BumpPtrAllocator memory;
  if (llvm::Error error = clang::driver::expandResponseFiles(argv, /*ClangCLMode=*/false, memory)) {
    return refuse("dz cc", llvm::toString(std::move(error)));
  }
  return run(argv);
}

}  // namespace

int run_clang(const std::string& program, bool is_for_cpp, llvm::ArrayRef<std::string> arguments) {
  return with_response_files(program.c_str(), arguments, [&](llvm::SmallVectorImpl<const char*>& argv) {
    argv.insert(argv.begin() + 1, {is_for_cpp ? "--driver-mode=g++" : "--driver-mode=gcc", "--no-default-config"});
    // `-w` and `-Werror` apply to the driver's own warnings too. Build systems find out by them what a flag is worth.
    Messages messages;
    const std::unique_ptr<clang::DiagnosticOptions> options = clang::CreateAndPopulateDiagOpts(argv);
    clang::ProcessWarningOptions(messages.engine, *options, *llvm::vfs::getRealFileSystem(), /*ReportDiags=*/false);

    clang::driver::Driver driver(program, LLVM_DEFAULT_TARGET_TRIPLE, messages.engine, "The Clang inside dz");
    driver.CC1Main = run_job;
    const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(argv));
    if (!compilation || compilation->containsError()) return 1;
    llvm::SmallVector<std::pair<int, const clang::driver::Command*>> failed;
    return driver.ExecuteCompilation(*compilation, failed) != 0 || !failed.empty() ? 1 : 0;
  });
}

bool is_clang_job(llvm::StringRef first_argument) { return first_argument == "-cc1" || first_argument == "-cc1as"; }

int run_clang_job(llvm::ArrayRef<std::string> arguments) { return with_response_files("dz", arguments, run_job); }

}  // namespace dz::driver
