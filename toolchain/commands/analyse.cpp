// `dz check`, `dz hir`, `dz lex` and `dz parse`: the commands that write no file.
#include "toolchain/commands/session.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

using Dump = std::string(const Sources&, FileId, Diagnostics&);

llvm::Expected<int> dump_file(const Options& options, const host::Environment& environment, Dump& dump) {
  llvm::ErrorOr<host::FileContent> file = host::read_file(options.path, Sources::max_total_bytes - 1);
  if (!file) return file_error("read", options.path, file.getError());
  Sources sources;
  Diagnostics diagnostics;
  llvm::outs() << dump(sources, sources.add({options.path, options.path, options.path}, std::move(file->bytes)),
                       diagnostics);
  llvm::outs().flush();
  diagnostics.sort();
  print_diagnostics(diagnostics, sources, options, environment);
  return diagnostics.has_errors() ? 1 : 0;
}

}  // namespace

llvm::Expected<bool> check_and_report(Session& session, const Options& options) {
  const bool passed = session.analyse();
  session.report();
  if (passed && !options.prints_json) {
    const auto& modules = session.project()->input.modules;
    size_t files = 0;
    for (const ModuleInput& module : modules) files += module.files.size();
    llvm::outs() << "checked " << counted(modules.size(), "module") << ", " << counted(files, "file") << "\n";
  }
  if (llvm::Error error = session.report_timings()) return error;
  return passed;
}

llvm::Expected<int> command_check(const Options& options, const host::Environment& environment) {
  if (options.watches) return watch_and_check(options, environment);
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  llvm::Expected<bool> passed = check_and_report(*session, options);
  if (!passed) return passed.takeError();
  return *passed ? 0 : 1;
}

llvm::Expected<int> command_hir(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  const bool passed = session->analyse();
  session->report();
  if (passed) llvm::outs() << session->analysis()->dump_typed_tree();
  return passed ? 0 : 1;
}

llvm::Expected<int> command_lex(const Options& options, const host::Environment& environment) {
  return dump_file(options, environment, dump_tokens);
}

llvm::Expected<int> command_parse(const Options& options, const host::Environment& environment) {
  return dump_file(options, environment, dump_syntax_tree);
}

}  // namespace dz::tool
