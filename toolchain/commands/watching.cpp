#include "toolchain/commands/watching.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/build/build_folder.h"
#include "toolchain/project/lock_file.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

using namespace std::chrono_literals;

// How long an editor may take between two steps of one save.
constexpr std::chrono::milliseconds longest_step = 50ms;
constexpr std::chrono::milliseconds shortest_poll_pause = 100ms;

// A second write within a tick of the clock may leave an identity as it is, so a recent file is known by its content.
bool refresh(const std::string& path, FileLog::Entry& entry) {
  FileLog log;
  const bool is_by_content = !entry.identity.empty() && !entry.content.empty();
  const std::optional<Digest> content = is_by_content ? log.digest(path) : std::nullopt;
  const bool has_changed = log.watch(path) != entry.identity || (is_by_content && content != entry.content);
  entry = log.entries().at(path);
  return has_changed;
}

}  // namespace

Contents contents_of(const Session& session) {
  Contents contents;
  for (uint32_t i = 0; i < session.sources().size(); ++i) {
    const SourceFile& file = session.sources()[FileId{i}];
    if (!file.paths().absolute.ends_with(lock_name)) contents[file.paths().absolute] = hash_of(file.text());
  }
  Hash& rest = contents[""];
  if (const Project* project = session.project()) {
    for (const Checkout& checkout : project->checkouts) rest = combined(rest, hash_of(checkout.folder));
  }
  for (const Diagnostic& diagnostic : session.diagnostics().all()) rest = combined(rest, hash_of(diagnostic.message));
  return contents;
}

llvm::Expected<std::unique_ptr<Look>> Look::take(const Options& options, const host::Environment& environment,
                                                 const Session* libraries) {
  auto look = std::make_unique<Look>();
  if (llvm::Error error =
          Session::open_once_more(options, environment, look->none, &look->seen).moveInto(look->session))
    return error;
  if (libraries != nullptr) {
    look->session->read_with_libraries_of(*libraries);
  } else {
    look->session->read();
  }
  if (look->session->project() == nullptr) look->seen.watch(look->session->working_folder());
  return look;
}

void Watch::follow(const Look& look) {
  files_ = look.session->workshop().log.entries();
  files_.insert(look.seen.entries().begin(), look.seen.entries().end());
  watch_folders();
}

void Watch::follow_libraries(const Session& built) {
  const Workshop& workshop = built.workshop();
  const std::array<std::string, 3> ignored = {BuildFolder(*built.project()).root(), workshop.install.root,
                                              workshop.environment.cache_folder()};
  const Contents own = contents_of(built);
  library_files_.clear();
  for (const auto& [path, entry] : workshop.log.entries()) {
    const auto holds_it = [&](const std::string& folder) { return !folder.empty() && is_inside(path, folder); };
    if (!own.contains(path) && !path.ends_with(lock_name) && llvm::none_of(ignored, holds_it) &&
        llvm::sys::fs::is_regular_file(path))
      library_files_[path] = entry;
  }
  polled_library_files_ = library_files_;
  watch_folders();
}

std::string Watch::changed_library_file() const {
  for (auto [path, entry] : library_files_) {
    if (refresh(path, entry)) return path;
  }
  return "";
}

// What changed before a folder was watched is found by the poll that follows.
void Watch::watch_folders() {
  std::set<std::string> folders;
  for (const auto& [path, entry] : llvm::concat<Files::value_type>(files_, library_files_)) {
    const bool is_source = path.ends_with(".dz");
    folders.insert(!is_source && llvm::sys::fs::is_directory(path) ? path : llvm::sys::path::parent_path(path).str());
  }
  notifier_.watch(folders);
  next_poll_ = Clock::now();
}

void Watch::take_events() {
  for (const host::Notifier::Event& event : notifier_.take()) {
    const bool matters = event.path.empty() || event.is_of_folder || event.path.ends_with(".dz") ||
                         event.path.ends_with(".toml") || files_.contains(event.path) ||
                         library_files_.contains(event.path);
    if (!matters) continue;
    changed_.insert(event.path);
    if (event.is_finished) {
      half_saved_.erase(event.path);
    } else {
      half_saved_.insert(event.path);
    }
  }
}

// It takes at most a fiftieth of a processor, however many files there are.
void Watch::poll() {
  constexpr int pause_per_look = 50;
  const Clock::time_point start = Clock::now();
  for (auto& [path, entry] : llvm::concat<Files::value_type>(files_, polled_library_files_)) {
    if (refresh(path, entry)) changed_.insert(path);
  }
  next_poll_ = Clock::now() + std::max<Clock::duration>(shortest_poll_pause, pause_per_look * (Clock::now() - start));
}

bool Watch::has_changes(std::chrono::milliseconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  take_events();
  while (changed_.empty() && Clock::now() < deadline && host::wait_for_input(descriptor(), time_until(deadline)))
    take_events();
  return !changed_.empty();
}

std::set<std::string> Watch::changes() {
  if (!has_changes() && Clock::now() >= next_poll_) {
    poll();
    take_events();
  }
  const Clock::time_point deadline = Clock::now() + (10 * longest_step);
  while (!half_saved_.empty() && Clock::now() < deadline && host::wait_for_input(descriptor(), longest_step))
    take_events();
  half_saved_.clear();
  return std::exchange(changed_, {});
}

std::chrono::milliseconds time_until(Watch::Clock::time_point moment) {
  return std::chrono::ceil<std::chrono::milliseconds>(moment - Watch::Clock::now());
}

}  // namespace dz::tool
