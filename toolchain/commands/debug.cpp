// `dz debug`.
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include "toolchain/commands/product.h"
#include "toolchain/host/process.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

llvm::Expected<std::string> find_debugger(llvm::StringRef asked, const host::Environment& environment) {
  for (const llvm::StringRef name : asked.empty() ? std::vector<llvm::StringRef>{"gdb", "lldb"} : std::vector{asked}) {
    if (std::string path = environment.find_program(name); !path.empty()) return path;
  }
  return llvm::createStringError(asked.empty() ? "neither `gdb` nor `lldb` is in PATH; `--debugger` names another"
                                               : "cannot find the debugger `" + asked + "`");
}

// As one word of an lldb command. Between single quotes nothing is special, and quoted parts may adjoin.
std::string quoted_for_lldb(llvm::StringRef path) {
  std::string word = "'";
  for (const char c : path) word += c == '\'' ? R"('"'"')" : std::string(1, c);
  return word + "'";
}

std::vector<std::string> debugger_command(const std::string& debugger, const std::string& program,
                                          const Install& install) {
  const std::string scripts = install.root + "/share/dazzle/debugger/";
  if (llvm::sys::path::filename(debugger).contains("lldb")) {
    return {debugger, "--one-line-before-file", "command script import " + quoted_for_lldb(scripts + "dazzle_lldb.py"),
            "--", program};
  }
  return {debugger, "--quiet", "--init-command=" + scripts + "dazzle_gdb.py", "--args", program};
}

}  // namespace

llvm::Expected<int> command_debug(const Options& options, const host::Environment& environment) {
  llvm::Expected<std::string> debugger = find_debugger(options.debugger, environment);
  if (!debugger) return debugger.takeError();
  return with_locked_project(
      options, environment, [&](Session& session, host::FolderLock& lock) -> llvm::Expected<int> {
        const Project& project = *session.project();
        if (project.build.output != OutputKind::executable) {
          return failure(Code::BadMain,
                         llvm::formatv("`{0}` is a library, so there is nothing to debug", project.name()),
                         {"start the debugger on the program that uses it"});
        }
        llvm::Expected<bool> built = update_product(session, options);
        if (!built) return built.takeError();
        if (llvm::Error error = session.report_timings()) return error;
        if (!*built) return 1;

        const Workshop& workshop = session.workshop();
        std::vector<std::string> command =
            debugger_command(*debugger, product_path(project, workshop.target), workshop.install);
        llvm::append_range(command, options.program_arguments);
        const llvm::ErrorOr<host::Ending> ending =
            host::run_in_foreground(command, environment, [&] { lock.release(); });
        if (!ending) return file_error("run", *debugger, ending.getError());
        return ending->signal != 0 ? 1 : ending->status;
      });
}

}  // namespace dz::tool
