// Parses the headers once. A pragma after the last of them then has Clang parse *probes*: a line that evaluates each
// macro, and one that instantiates each listed template. An error in a probe only leaves that name out.
#include "clang-driver/import.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Stmt.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/FormatVariadic.h>

#include "clang-driver/import/describer.h"
#include "clang-driver/jobs.h"
#include "clang-driver/lookups.h"
#include "frontend/base/bytes.h"

namespace dz::driver {
namespace {

// One parse of the headers.
struct Reading {
  const ImportRequest& request;
  Import& result;
  clang::CompilerInstance& clang;

  llvm::DenseSet<const clang::FileEntry*> listed{};
  llvm::DenseMap<clang::FileID, bool> wanted{};
  clang::FileID probes{};
  std::vector<std::string> probed_macros{};  // each on the line after the one before, and then the instances
  llvm::DenseSet<unsigned> failed_probes{};
  InstanceErrors instance_errors{};
  bool has_errors = false;
  bool needs_c_linkage = false;

  bool is_wanted(clang::SourceLocation location);
};

bool Reading::is_wanted(clang::SourceLocation location) {
  const clang::SourceManager& sources = clang.getSourceManager();
  if (location.isInvalid()) return false;
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
  const auto [entry, is_new] = wanted.try_emplace(file, false);
  if (!is_new || sources.getFileEntryForID(file) == nullptr) return entry->second;
  const auto is_system = [&](clang::FileID id) { return sources.isInSystemHeader(sources.getLocForStartOfFile(id)); };
  entry->second = !is_system(file);
  for (clang::FileID at = file; at.isValid() && !entry->second; at = sources.getFileID(sources.getIncludeLoc(at)))
    entry->second = listed.contains(sources.getFileEntryForID(at)) && is_system(at);
  return entry->second;
}

class Listener : public clang::PPCallbacks {
 public:
  explicit Listener(Reading& reading) : reading_(reading) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    if (!file && reading_.result.missing_header.empty()) reading_.result.missing_header = name;
    if (file && reading_.clang.getSourceManager().isWrittenInMainFile(hash))
      reading_.listed.insert(&file->getFileEntry());
  }

 private:
  Reading& reading_;
};

class Printer : public clang::TextDiagnosticPrinter {
 public:
  Printer(llvm::raw_ostream& stream, Reading& reading)
      : TextDiagnosticPrinter(stream, reading.clang.getDiagnosticOpts()), reading_(reading) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const bool is_error = level >= clang::DiagnosticsEngine::Error;
    if (reading_.probes.isInvalid()) {
      reading_.has_errors |= is_error;
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    } else if (is_error && diagnostic.getLocation().isValid()) {
      if (reading_.clang.hasSema()) note_instance_error(reading_.clang.getSema(), diagnostic, reading_.instance_errors);
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      const auto [file, offset] = sources.getDecomposedExpansionLoc(diagnostic.getLocation());
      if (file == reading_.probes) reading_.failed_probes.insert(sources.getLineNumber(file, offset) - 1);
    }
  }

 private:
  Reading& reading_;
};

class ProbeWriter : public clang::PragmaHandler {
 public:
  explicit ProbeWriter(Reading& reading) : PragmaHandler("dz_probes"), reading_(reading) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer, clang::Token&) override {
    preprocessor.DiscardUntilEndOfDirective();
    if (reading_.has_errors) return;
    choose_macros(preprocessor);
    std::string text;
    size_t line = 0;
    for (const std::string& macro : reading_.probed_macros)
      text += llvm::formatv("inline auto dz_probe_{0}() {{ return ({1}); }\n", line++, macro);
    for (ImportRequest::Instance instance : reading_.request.instances) {
      std::ranges::replace(instance.type, '\n', ' ');
      text += llvm::formatv("using dz_probe_{0} = {1}; static_assert(sizeof(dz_probe_{0}) != 0, \"\");\n", line++,
                            instance.type);
    }
    preprocessor.getDiagnostics().setErrorLimit(0);
    reading_.probes =
        preprocessor.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, "<probes>"));
    preprocessor.EnterSourceFile(reading_.probes, nullptr, introducer.Loc);
  }

 private:
  void choose_macros(clang::Preprocessor& preprocessor) {
    foreign::Description& out = reading_.result.description;
    std::vector<const clang::IdentifierInfo*> names;
    for (const auto& [name, state] : preprocessor.macros()) names.push_back(name);
    std::ranges::sort(names, {}, &clang::IdentifierInfo::getName);
    for (const clang::IdentifierInfo* name : names) {
      const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
      if (macro == nullptr || macro->isBuiltinMacro()) continue;
      if (!name->getName().starts_with("__")) out.macros.push_back(name->getName().str());
      if (!reading_.is_wanted(macro->getDefinitionLoc())) continue;
      const char* reason = macro->isFunctionLike()               ? "it is a function-like macro"
                           : macro->tokens_empty()               ? "it is an empty macro"
                           : !is_contained(preprocessor, *macro) ? "it is a macro that is not an expression"
                                                                 : nullptr;
      if (reason == nullptr) {
        reading_.probed_macros.push_back(name->getName().str());
      } else {
        out.left_out.push_back({ScopeId::top, name->getName().str(), reason});
      }
    }
  }

  // Whether an error in it would end with its own probe: its brackets match, and so do those of the macros that it
  // names.
  bool is_contained(clang::Preprocessor& preprocessor, const clang::MacroInfo& macro) {
    if (const auto [known, is_new] = contained_.try_emplace(&macro, true); !is_new) return known->second;
    llvm::SmallVector<clang::tok::TokenKind> closers;
    const auto is_harmless = [&](const clang::Token& token) {
      using namespace clang::tok;
      if (token.isOneOf(l_paren, l_square, l_brace))
        closers.push_back(token.is(l_paren) ? r_paren : token.is(l_square) ? r_square : r_brace);
      if (token.isOneOf(r_paren, r_square, r_brace))
        return !closers.empty() && closers.pop_back_val() == token.getKind();
      const clang::IdentifierInfo* name = token.getIdentifierInfo();
      if (name == nullptr) return token.isNot(semi);
      const clang::MacroInfo* inner = preprocessor.getMacroInfo(name);
      return !name->isStr("_Pragma") && (inner == nullptr || is_contained(preprocessor, *inner));
    };
    const bool is_whole = llvm::all_of(macro.tokens(), is_harmless) && closers.empty();
    return contained_[&macro] = is_whole;
  }

  Reading& reading_;
  llvm::DenseMap<const clang::MacroInfo*, bool> contained_;
};

class Consumer : public clang::ASTConsumer {
 public:
  explicit Consumer(Reading& reading) : reading_(reading) {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    if (reading_.has_errors) return;
    if (find(ast, "dz_headers_end") == nullptr) {
      reading_.has_errors = true;
      reading_.result.outcome.messages += "error: the headers end inside a declaration: a closing brace is missing\n";
      return;
    }
    const auto is_wanted = [&](clang::SourceLocation location) { return reading_.is_wanted(location); };
    clang::Sema& sema = reading_.clang.getSema();
    // Clang has let go of this scope, and declares in it the built-in functions that a body made later needs.
    sema.TUScope = sema.getCurScope();
    Describer describer{sema, ast, reading_.result.description, is_wanted, reading_.instance_errors};
    describer.out.scopes.add({});
    describe_instances(describer);
    describe_headers(describer);
    describe_macros(describer);
    describe_members(describer);
    reading_.needs_c_linkage = describer.has_cpp_function && !describer.has_c_function;
  }

 private:
  static const clang::NamedDecl* find(clang::ASTContext& ast, llvm::StringRef name) {
    const clang::DeclContextLookupResult found = ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name));
    return found.empty() || found.front()->isInvalidDecl() ? nullptr : found.front();
  }

  template <class Declaration>
  const Declaration* probe(clang::ASTContext& ast, size_t line) const {
    if (reading_.failed_probes.contains(line)) return nullptr;
    return llvm::dyn_cast_or_null<Declaration>(find(ast, "dz_probe_" + std::to_string(line)));
  }

  // All are named before any is described, since one may mention another.
  void describe_instances(Describer& describer) const {
    std::vector<std::pair<const clang::TagDecl*, llvm::StringRef>> found;
    for (const auto [index, instance] : llvm::enumerate(reading_.request.instances)) {
      const auto* alias = probe<clang::TypedefNameDecl>(describer.ast, reading_.probed_macros.size() + index);
      const clang::TagDecl* record = alias == nullptr ? nullptr : alias->getUnderlyingType()->getAsCXXRecordDecl();
      if (record == nullptr || record->isInvalidDecl()) {
        describer.leave_out(ScopeId::top, instance.name, "`" + instance.type + "` names no class of these headers");
        continue;
      }
      name_instance(describer, *record, instance.name);
      found.emplace_back(record, instance.name);
    }
    for (const auto& [record, name] : found) {
      if (is_imported(describer, *record)) add_type_name(describer, ScopeId::top, name, type_of(describer, *record));
    }
  }

  void describe_macros(Describer& describer) const {
    for (const auto [line, name] : llvm::enumerate(reading_.probed_macros)) {
      const auto* function = probe<clang::FunctionDecl>(describer.ast, line);
      const auto* body =
          function == nullptr ? nullptr : llvm::dyn_cast_or_null<clang::CompoundStmt>(function->getBody());
      const auto* statement = body == nullptr ? nullptr : llvm::dyn_cast_or_null<clang::ReturnStmt>(body->body_front());
      const clang::Expr* value = statement == nullptr ? nullptr : statement->getRetValue();
      if (value == nullptr || value->containsErrors()) {
        describer.leave_out(ScopeId::top, name, "it is a macro that is not an expression");
      } else {
        describe_macro(describer, name, *value);
        const clang::MacroInfo* macro = reading_.clang.getPreprocessor().getMacroInfo(&describer.ast.Idents.get(name));
        if (macro != nullptr) describer.note_position(name, macro->getDefinitionLoc());
      }
    }
  }

  Reading& reading_;
};

class Action : public clang::ASTFrontendAction {
 public:
  explicit Action(Reading& reading) : reading_(reading) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang, llvm::StringRef) override {
    clang::Preprocessor& preprocessor = clang.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<Listener>(reading_));
    preprocessor.AddPragmaHandler(new ProbeWriter(reading_));  // which then owns it
    return std::make_unique<Consumer>(reading_);
  }

 private:
  Reading& reading_;
};

// No path enters it.
void set_version(const Reading& reading) {
  Import& result = reading.result;
  const clang::SourceManager& sources = reading.clang.getSourceManager();
  Hash contents = 0;
  for (const auto& [file, cache] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
    contents += hash_of(cache->getBufferDataIfLoaded().value_or(""));
  }
  result.description.version = combined(contents, hash_of(foreign::encode(result.description)));
}

// Gives whether the headers declare functions, none of which has C linkage.
bool read(const clang::CompilerInvocation& settings, const ImportRequest& request, Import& result) {
  const std::string text = result.description.includes + "enum dz_headers_end {};\n#pragma dz_probes\n";
  auto invocation = std::make_shared<clang::CompilerInvocation>(settings);
  clang::FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  input = clang::FrontendInputFile(llvm::MemoryBufferRef(text, "<import>"), input.getKind());

  const auto lookups = llvm::makeIntrusiveRefCnt<LookupLog>();
  llvm::raw_string_ostream messages(result.outcome.messages);
  clang::CompilerInstance clang(std::move(invocation));
  Reading reading{request, result, clang};
  clang.createVirtualFileSystem(lookups);
  clang.createDiagnostics(new Printer(messages, reading));
  clang.setVerboseOutputStream(llvm::nulls());
  Action action(reading);
  clang.ExecuteAction(action);
  if (clang.hasSourceManager()) set_version(reading);
  result.files_read = lookups->found();
  result.paths_not_found = lookups->missing();
  if (!reading.has_errors && reading.probes.isValid()) result.outcome.status = Outcome::Status::succeeded;
  return reading.needs_c_linkage;
}

llvm::Expected<std::unique_ptr<clang::CompilerInvocation>> settings_for(CommandLine flags) {
  llvm::append_values(flags.arguments, "-fsyntax-only", "-w", "-fno-spell-checking", "-x", "c++", "import.cpp");
  llvm::Expected<std::vector<std::string>> job = expand_to_job(flags);
  if (!job) return job.takeError();
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer(stream, options);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false);
  auto settings = std::make_unique<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*settings, to_argv(*job), diagnostics))
    return llvm::createStringError(messages);
  settings->getFrontendOpts().DisableFree = false;
  return settings;
}

}  // namespace

Import import_headers(const ImportRequest& request) {
  initialize_llvm();
  Import result;
  auto settings = settings_for(request.flags);
  if (!settings) {
    result.outcome.messages = llvm::toString(settings.takeError());
    return result;
  }
  for (const std::string& header : request.headers) result.description.includes += "#include <" + header + ">\n";
  llvm::CrashRecoveryContext recovery;
  const bool survived = recovery.RunSafely([&] {
    if (!read(**settings, request, result) || !request.has_only_c_sources) return;
    Import as_c;
    as_c.description.includes = "extern \"C\" {\n" + result.description.includes + "}\n";
    read(**settings, request, as_c);
    if (as_c.outcome.status == Outcome::Status::succeeded) result = std::move(as_c);
  });
  if (!survived) result.outcome.status = Outcome::Status::crashed;
  return result;
}

}  // namespace dz::driver
