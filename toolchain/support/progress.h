// What a build says about itself on standard error while it works.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace dz::tool {

// Safe to use from several threads at once.
class Progress {
 public:
  Progress(bool is_terminal, bool is_verbose) : is_terminal_(is_terminal), is_verbose_(is_verbose) {}

  // On a terminal, the status has a line of its own from the time when the command has run for a second.
  void show(std::string status);
  // Takes that line away, so that other text can be printed.
  void clear();
  // A line for `--verbose`.
  void explain(const std::string& line);

 private:
  void draw(const std::stop_token& stop);

  const bool is_terminal_;
  const bool is_verbose_;
  const std::chrono::steady_clock::time_point first_shown_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string status_;
  std::string drawn_;
  std::jthread drawer_;
};

}  // namespace dz::tool
