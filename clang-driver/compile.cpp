// C++ text in, an object's bytes out.
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Path.h>

#include "clang-driver/debug_names.h"
#include "clang-driver/jobs.h"
#include "clang-driver/lookups.h"

namespace dz::driver {
namespace {

// Clang's own action writes to a file.
class PrecompileToMemory : public clang::ASTFrontendAction {
 public:
  llvm::StringRef bytes() const { return {buffer_->Data.data(), buffer_->Data.size()}; }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::PCHGenerator>(clang.getPreprocessor(), clang.getModuleCache(), /*OutputFile=*/"",
                                                 /*isysroot=*/"", buffer_, clang.getCodeGenOpts(),
                                                 clang.getFrontendOpts().ModuleFileExtensions,
                                                 /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::shared_ptr<clang::PCHBuffer> buffer_ = std::make_shared<clang::PCHBuffer>();
};

void run_clang(std::shared_ptr<clang::CompilerInvocation> invocation, Compilation& result) {
  llvm::raw_string_ostream messages(result.outcome.messages);
  llvm::SmallString<0> object;
  clang::CompilerInstance clang(std::move(invocation));
  const auto lookups = llvm::makeIntrusiveRefCnt<LookupLog>();
  clang.createVirtualFileSystem(lookups);
  clang.createDiagnostics(new clang::TextDiagnosticPrinter(messages, clang.getDiagnosticOpts()));
  clang.setVerboseOutputStream(messages);
  clang.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(object));

  const bool succeeded = [&] {
    if (clang.getLangOpts().CompilingPCH) {
      PrecompileToMemory action;
      const bool is_whole = clang.ExecuteAction(action);
      object = action.bytes();
      return is_whole;
    }
    if (clang.getFrontendOpts().ProgramAction == clang::frontend::EmitBC) {
      clang::EmitBCAction action;
      return clang.ExecuteAction(action);
    }
    clang::EmitObjAction action;
    return clang.ExecuteAction(action);
  }();
  result.files_missing = lookups->missing();
  if (!succeeded) return;

  result.files_read = lookups->found();
  result.object = object.str();
  result.outcome.status = Outcome::Status::succeeded;
}

Compilation run_safely(std::shared_ptr<clang::CompilerInvocation> invocation) {
  Compilation result;
  llvm::CrashRecoveryContext recovery;
  if (!recovery.RunSafely([&] { run_clang(std::move(invocation), result); })) {
    result.outcome.status = Outcome::Status::crashed;
  }
  return result;
}

}  // namespace

llvm::Expected<Compiler> Compiler::create(CommandLine flags, Rewrite rewrite) {
  initialize_llvm();
  llvm::append_values(flags.arguments, "-c", "unit.cpp", "-o", "unit.o");
  llvm::Expected<std::vector<std::string>> job = expand_to_job(flags);
  if (!job) return job.takeError();

  std::string messages;
  llvm::raw_string_ostream message_stream(messages);
  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer(message_stream, options);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false);
  auto settings = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*settings, to_argv(*job), diagnostics)) {
    return llvm::createStringError(messages);
  }
  settings->getFrontendOpts().DisableFree = false;
  settings->getCodeGenOpts().DisableFree = false;
  settings->getCodeGenOpts().PassBuilderCallbacks.emplace_back(add_debug_names_pass);
  if (rewrite) settings->getCodeGenOpts().PassBuilderCallbacks.push_back(adding_pass(std::move(rewrite)));
  return Compiler(std::move(settings));
}

Compilation Compiler::compile(llvm::StringRef path, std::optional<llvm::StringRef> text,
                              llvm::StringRef precompiled) const {
  auto invocation = std::make_shared<clang::CompilerInvocation>(*settings_);
  clang::FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  // To instrument a function Clang looks up its file, and crashes if that is only a buffer. The folder does not exist,
  // so no header is found beside the file.
  const std::string virtual_path = ("<generated>/" + path).str();
  if (!text) {
    input = clang::FrontendInputFile(path, input.getKind());
  } else if (invocation->getLangOpts().Sanitize.empty()) {
    input = clang::FrontendInputFile(llvm::MemoryBufferRef(*text, path), input.getKind());
  } else {
    invocation->getPreprocessorOpts().addRemappedFile(virtual_path,
                                                      llvm::MemoryBuffer::getMemBuffer(*text, path).release());
    input = clang::FrontendInputFile(virtual_path, input.getKind());
  }
  invocation->getCodeGenOpts().MainFileName = llvm::sys::path::filename(path);
  if (!precompiled.empty()) {
    invocation->getPreprocessorOpts().ImplicitPCHInclude = precompiled;
    invocation->getPreprocessorOpts().DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  }

  return run_safely(std::move(invocation));
}

Compilation Compiler::precompile(llvm::StringRef path) const {
  auto invocation = std::make_shared<clang::CompilerInvocation>(*settings_);
  clang::FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  input = clang::FrontendInputFile(path, input.getKind());
  invocation->getLangOpts().CompilingPCH = true;
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  return run_safely(std::move(invocation));
}

}  // namespace dz::driver
