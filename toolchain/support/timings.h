// Where a command's time went: what `--timings` prints and `--trace` writes.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

namespace dz::tool {

class Timings {
  using Clock = std::chrono::steady_clock;

 public:
  // Some work on any thread, for as long as this lives. Only a trace shows it.
  class Task {
   public:
    Task(Timings& timings, std::string name) : timings_(timings), name_(std::move(name)) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() { timings_.add(std::move(name_), start_, false); }

   private:
    Timings& timings_;
    std::string name_;
    Clock::time_point start_ = Clock::now();
  };

  // Charges `phase` with the time since the last one ended. A phase that comes twice has one line.
  void phase_done(llvm::StringRef phase);

  // Both once the work is over.
  void print(llvm::raw_ostream& out) const;
  std::string trace() const;

 private:
  struct Event {
    std::string name;
    Clock::time_point start;
    Clock::duration time{};
    uint64_t thread = 0;
    bool is_phase = false;
  };

  void add(std::string name, Clock::time_point start, bool is_phase);

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  std::mutex mutex_;
  std::vector<Event> events_;
};

}  // namespace dz::tool
