// `--watch`: `dz check`, `dz run` and `dz test` again after each change.
#include "toolchain/commands/product.h"
#include "toolchain/commands/watching.h"
#include "toolchain/host/child.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral waiting_note = "watching for changes; Ctrl-C stops\n";

using Started = std::unique_ptr<host::Child>;

Contents with_imports(const Session& session) {
  Contents contents = contents_of(session);
  if (const Project* project = session.project()) {
    for (const Library& library : project->libraries.recipes)
      contents[""] = combined(contents[""], hash_of(library.description));
  }
  return contents;
}

// `act` is given each new state of the project, and may put another program in place of the one that it started last.
llvm::Expected<int> on_each_change(const Options& options, const host::Environment& environment,
                                   llvm::function_ref<llvm::Error(Session&, Watch&, Started&)> act) {
  Watch watch;
  Started child;
  for (Contents last; !llvm::outs().has_error();) {
    llvm::Expected<std::unique_ptr<Look>> look = Look::take(options, environment);
    if (!look) return look.takeError();
    Session& session = *(*look)->session;
    watch.follow(**look);
    if (const Contents now = with_imports(session);
        std::exchange(last, now) != now || !watch.changed_library_file().empty()) {
      if (llvm::Error error = act(session, watch, child)) return error;
      llvm::outs().flush();
    }
    look->reset();
    while (watch.changes().empty()) {
      if (const std::optional<host::Ending> ending = child != nullptr ? child->ending() : std::nullopt) {
        child.reset();
        llvm::errs() << (options.entry == Entry::main ? "the program ended: " + ending->text() + "; " : "") +
                            waiting_note.str();
      }
      host::wait_for_input({watch.descriptor(), child != nullptr ? host::Child::alarm() : -1},
                           time_until(watch.next_poll()));
    }
  }
  return 1;
}

llvm::Error replace(Started& child, bool& is_first, llvm::ArrayRef<std::string> command,
                    const host::Environment& environment) {
  child.reset();
  if (!std::exchange(is_first, false)) llvm::errs() << "restarted\n";
  llvm::ErrorOr<Started> started = host::Child::start(command, environment, {}, false);
  if (!started) return file_error("run", command.front(), started.getError());
  child = std::move(*started);
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<int> watch_and_check(const Options& options, const host::Environment& environment) {
  return on_each_change(options, environment, [&](Session& session, Watch&, Started&) -> llvm::Error {
    if (environment.stderr_is_terminal() && !options.prints_json) llvm::errs() << "\x1b[2J\x1b[H";
    if (llvm::Error error = check_and_report(session, options).takeError()) return error;
    llvm::outs().flush();
    if (!options.prints_json) llvm::errs() << waiting_note;
    return llvm::Error::success();
  });
}

// While the sources have errors, the last good program goes on running.
llvm::Expected<int> watch_and_run(const Options& options, const host::Environment& environment) {
  bool is_first = true;
  return on_each_change(options, environment, [&](Session& session, Watch& watch, Started& child) {
    llvm::Expected<int> status = with_lock(session, options, [&](Session&, host::FolderLock&) -> llvm::Expected<int> {
      llvm::Expected<std::optional<Launch>> launch = build_to_run(session, options);
      watch.follow_libraries(session);
      if (!launch) return launch.takeError();
      if (!*launch) return 1;
      if (llvm::Error error = replace(child, is_first, (*launch)->command, (*launch)->environment)) return error;
      return 0;
    });
    if (status && *status != 0) llvm::errs() << (is_first ? "" : "not restarted; ") + waiting_note.str();
    return status.takeError();
  });
}

// In a process of their own, so that a save can cut them short.
llvm::Expected<int> watch_and_test(const Options& options, const host::Environment& environment) {
  Options for_tests = options;
  for_tests.entry = Entry::tests;
  bool is_first = true;
  return on_each_change(for_tests, environment, [&](Session& session, Watch& watch, Started& child) {
    if (session.project() != nullptr) watch.follow_libraries(session);
    std::vector<std::string> command = {session.workshop().install.executable};
    llvm::copy_if(options.command_line, std::back_inserter(command),
                  [](llvm::StringRef word) { return word != "--watch"; });
    return replace(child, is_first, command, environment);
  });
}

}  // namespace dz::tool
