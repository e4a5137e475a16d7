// Noticing that a project has changed, for the commands that stay running.
#pragma once

#include "toolchain/commands/session.h"
#include "toolchain/host/notifier.h"

namespace dz::tool {

// All that an analysis depends on, as hashes by path. An editor's backup file, or a save without a change, leaves it
// as it is.
using Contents = std::map<std::string, Hash>;
Contents contents_of(const Session& session);

// A session that has read its project, and all that it looked at to do so.
struct Look {
  // With `libraries`, the project's C and C++ libraries are taken from there as they are.
  static llvm::Expected<std::unique_ptr<Look>> take(const Options& options, const host::Environment& environment,
                                                    const Session* libraries = nullptr);

  UnsavedFiles none;
  FileLog seen;
  std::unique_ptr<Session> session;
};

class Watch {
 public:
  using Clock = std::chrono::steady_clock;

  // In place of any earlier one.
  void follow(const Look& look);
  // The headers and sources of libraries that a build has read.
  void follow_libraries(const Session& built);
  // One of those that is not as it was then, or nothing.
  std::string changed_library_file() const;

  // `changes` should be asked when this has input, and otherwise by the time given.
  int descriptor() const { return notifier_.descriptor(); }
  Clock::time_point next_poll() const { return next_poll_; }
  // Whether `changes` has something, waiting up to `patience` for it.
  bool has_changes(std::chrono::milliseconds patience = {});
  // The paths that may have changed since it was last asked. It waits for a save that is half done.
  std::set<std::string> changes();

 private:
  using Files = std::map<std::string, FileLog::Entry>;

  void take_events();
  void poll();
  void watch_folders();

  host::Notifier notifier_;
  Files files_;
  Files library_files_;
  Files polled_library_files_;
  std::set<std::string> changed_;
  std::set<std::string> half_saved_;
  Clock::time_point next_poll_;
};

std::chrono::milliseconds time_until(Watch::Clock::time_point moment);

}  // namespace dz::tool
