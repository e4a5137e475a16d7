// What `--timings` prints.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <string>
#include <vector>

namespace dz::tool {

class Timings {
 public:
  // Charges `phase` with the time since the last one ended. A phase that comes twice has one line.
  void phase_done(llvm::StringRef phase);
  void print(llvm::raw_ostream& out) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Phase {
    std::string name;
    Clock::duration time{};
  };

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  std::vector<Phase> phases_;
};

}  // namespace dz::tool
