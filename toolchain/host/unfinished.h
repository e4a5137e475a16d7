// Files and processes that must not be left behind if the user stops `dz`.
#pragma once

#include <atomic>
#include <string>

namespace dz::host {

// While this lives, an interrupt removes the file at `path` before it ends the process.
class Unfinished {
 public:
  explicit Unfinished(std::string path);
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;
  ~Unfinished();

  const std::string& path() const { return path_; }

 private:
  const std::string path_;
  std::atomic<const char*>* slot_;
};

// While this lives, an interrupt ends that child process too.
class RunningChild {
 public:
  explicit RunningChild(int process);
  RunningChild(const RunningChild&) = delete;
  RunningChild& operator=(const RunningChild&) = delete;
  ~RunningChild();

 private:
  std::atomic<int>* slot_;
};

// Makes Ctrl-C, and the signals like it, do that.
void clean_up_on_interrupt();

}  // namespace dz::host
