// The program that `dz test` and `dz bench` build, which runs one function each time that it is started.
#pragma once

#include <llvm/Support/Error.h>

#include <chrono>
#include <optional>

#include "toolchain/support/runner.h"

namespace dz::tool {

// What became of one function.
struct Trial {
  std::string name;     // `<module>::<function>`
  std::string failure;  // how it ended; empty if it passed
  std::string output;
  std::string errors;  // its standard error, and then the failure if that does not speak for itself
  std::chrono::duration<double> time{};

  bool passed() const { return failure.empty(); }
};

struct Measurement {
  uint64_t iterations = 0;
  double nanoseconds_each = 0;
};

struct Harness {
  std::string program;
  Runner runner;
  unsigned seconds_allowed;  // for each function; 0 for no limit

  llvm::Expected<std::vector<std::string>> names_containing(llvm::StringRef filter) const;
  // May be called from several threads at once.
  Trial run(const std::string& name) const;
};

// What a benchmark's run has reported. Nothing if it did not get that far.
std::optional<Measurement> measurement_of(const Trial& trial);

}  // namespace dz::tool
