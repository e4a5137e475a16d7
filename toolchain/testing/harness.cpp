#include "toolchain/testing/harness.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/host/process.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"

namespace dz::tool {

llvm::Expected<std::vector<std::string>> Harness::names_containing(llvm::StringRef filter) const {
  const llvm::ErrorOr<host::Captured> listed =
      host::run_captured(runner.command(program, {"--list"}), runner.environment, {.keeps_streams_apart = true});
  if (!listed) return file_error("run", program, listed.getError());
  if (!listed->ending.succeeded()) {
    return llvm::createStringError("`" + program + " --list` failed: " + listed->ending.text() + "\n" +
                                   llvm::StringRef(listed->errors).rtrim());
  }
  std::vector<std::string> names;
  for (const llvm::StringRef name : llvm::split(listed->output, '\n')) {
    if (!name.empty() && name.contains(filter)) names.push_back(name.str());
  }
  return names;
}

Trial Harness::run(const std::string& name) const {
  constexpr size_t max_output_bytes = 64U << 10U;
  host::CaptureOptions options{.keeps_streams_apart = true, .max_bytes = max_output_bytes};
  if (seconds_allowed != 0) options.time_limit = std::chrono::seconds(seconds_allowed);
  const auto start = std::chrono::steady_clock::now();
  llvm::ErrorOr<host::Captured> ran = host::run_captured(runner.command(program, {name}), runner.environment, options);
  Trial trial{
      .name = name, .failure = {}, .output = {}, .errors = {}, .time = std::chrono::steady_clock::now() - start};
  if (!ran) {
    trial.errors = trial.failure = "cannot be started: " + ran.getError().message();
    return trial;
  }

  trial.output = std::move(ran->output);
  trial.errors = std::move(ran->errors);
  if (ran->ending.succeeded()) return trial;
  const size_t panic = trial.errors.rfind("panic at ");
  if (ran->is_timed_out) {
    trial.failure = "stopped after " + counted(seconds_allowed, "second") + "; `--timeout` sets the limit";
  } else if (panic != std::string::npos && (ran->ending.is_abort() || !runner.words.empty())) {
    trial.failure = llvm::StringRef(trial.errors).substr(panic).split('\n').first;
    return trial;
  } else {
    trial.failure = "ended with " + std::string(ran->ending.signal != 0 ? "a signal: " : "") + ran->ending.text();
  }
  if (!trial.errors.empty() && !trial.errors.ends_with('\n')) trial.errors += '\n';
  trial.errors += trial.failure + '\n';
  return trial;
}

// The harness prints `benchmark: <iterations> <nanoseconds>` for its fastest batch.
std::optional<Measurement> measurement_of(const Trial& trial) {
  const llvm::StringRef line = llvm::StringRef(trial.errors).rsplit("\nbenchmark: ").second.split('\n').first;
  const auto [count, time] = line.split(' ');
  uint64_t iterations = 0;
  uint64_t nanoseconds = 0;
  if (count.getAsInteger(10, iterations) || time.getAsInteger(10, nanoseconds) || iterations == 0) return std::nullopt;
  return Measurement{iterations, static_cast<double>(nanoseconds) / static_cast<double>(iterations)};
}

}  // namespace dz::tool
