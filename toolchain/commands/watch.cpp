// `dz check --watch`. It polls, since a notification does not come from every file system: not from a network's, nor
// from a host's inside a container.
#include <thread>

#include "toolchain/commands/session.h"
#include "toolchain/project/lock_file.h"

namespace dz::tool {
namespace {

// The identity of each file and folder that a project was loaded from.
using Snapshot = std::map<std::string, std::string>;

bool is_current(const Snapshot& snapshot) {
  return llvm::all_of(snapshot, [](const auto& entry) { return FileLog().watch(entry.first) == entry.second; });
}

constexpr std::chrono::milliseconds shortest_pause(50);

// Takes at most a fiftieth of a processor, however many files there are.
void wait_for_change(const Snapshot& snapshot) {
  constexpr int pause_per_look = 50;
  for (auto start = std::chrono::steady_clock::now(); is_current(snapshot); start = std::chrono::steady_clock::now()) {
    const std::chrono::nanoseconds look = std::chrono::steady_clock::now() - start;
    std::this_thread::sleep_for(std::max<std::chrono::nanoseconds>(shortest_pause, pause_per_look * look));
  }
}

// All that a check depends on. An editor's backup file, or a save without a change, leaves it as it is.
Digest contents_of(const Session& session) {
  Hasher contents;
  for (uint32_t i = 0; i < session.sources().size(); ++i) {
    const SourceFile& file = session.sources()[FileId{i}];
    if (!file.paths().absolute.ends_with(lock_name)) contents.add(file.paths().absolute).add(file.text());
  }
  if (const Project* project = session.project()) {
    for (const Checkout& checkout : project->checkouts) contents.add(checkout.folder);
    for (const Library& library : project->libraries.recipes) contents.add(library.description);
  }
  for (const Diagnostic& diagnostic : session.diagnostics().all()) contents.add(diagnostic.message);
  return contents.finish();
}

// Checks the project, unless it is as it was `last` time.
llvm::Expected<Snapshot> look_again(const Options& options, const host::Environment& environment, Digest& last) {
  const UnsavedFiles none;
  FileLog seen;
  llvm::Expected<std::unique_ptr<Session>> opened = Session::open_once_more(options, environment, none, &seen);
  if (!opened) return opened.takeError();
  Session& session = **opened;
  session.read();
  if (const Digest contents = contents_of(session); std::exchange(last, contents) != contents) {
    if (environment.stderr_is_terminal() && !options.prints_json) llvm::errs() << "\x1b[2J\x1b[H";
    if (llvm::Error error = check_and_report(session, options).takeError()) return error;
    llvm::outs().flush();
    if (!options.prints_json) llvm::errs() << "watching for changes; Ctrl-C stops\n";
  }
  seen.watch(session.working_folder());
  Snapshot snapshot;
  for (const FileLog* log : {&session.workshop().log, &seen}) {
    for (const auto& [path, entry] : log->entries()) snapshot[path] = entry.identity;
  }
  return snapshot;
}

}  // namespace

llvm::Expected<int> command_watch(const Options& options, const host::Environment& environment) {
  Digest checked;
  Snapshot before;
  while (!llvm::outs().has_error()) {
    llvm::Expected<Snapshot> now = look_again(options, environment, checked);
    if (!now) return now.takeError();
    // A second write within a tick of the clock may leave an identity as it is, so two looks in a row must agree.
    if (std::exchange(before, *now) == *now) {
      wait_for_change(*now);
    } else {
      std::this_thread::sleep_for(shortest_pause);
    }
  }
  return 1;
}

}  // namespace dz::tool
