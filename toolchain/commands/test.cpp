// `dz test` and `dz bench`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Format.h>

#include "toolchain/commands/product.h"
#include "toolchain/report/report.h"
#include "toolchain/support/files.h"
#include "toolchain/symbols/stack_trace.h"
#include "toolchain/testing/junit.h"

namespace dz::tool {
namespace {

using RunAll = llvm::function_ref<int(const Harness&, llvm::ArrayRef<std::string> names, Workers&)>;

void print_errors(const Trial& trial) {
  llvm::StringRef errors = trial.errors;
  if (errors.empty()) return;
  errors.consume_back("\n");
  for (const llvm::StringRef line : llvm::split(errors, '\n')) llvm::outs().indent(10) << line << "\n";
}

// Each is printed as soon as all before it have been, so the output does not depend on which ends first.
std::vector<Trial> run_tests(const Harness& harness, llvm::ArrayRef<std::string> names, Workers& workers) {
  std::vector<Trial> trials(names.size());
  std::mutex mutex;
  std::optional<TraceReader> traces = llvm::expectedToOptional(TraceReader::open(harness.program));
  size_t printed = 0;
  workers.for_each(names.size(), [&](size_t index) {
    Trial finished = harness.run(names[index]);
    const std::scoped_lock lock(mutex);
    if (!finished.passed() && traces)
      finished.errors = llvm::expectedToOptional(traces->rewrite(finished.errors)).value_or(finished.errors);
    trials[index] = std::move(finished);
    for (; printed < trials.size() && !trials[printed].name.empty(); ++printed) {
      const Trial& trial = trials[printed];
      llvm::outs() << (trial.passed() ? "  ok    " : "  FAIL  ") << trial.name << "\n";
      if (!trial.passed()) print_errors(trial);
    }
    llvm::outs().flush();
  });
  return trials;
}

int summarise(llvm::ArrayRef<Trial> trials) {
  const size_t passed = llvm::count_if(trials, [](const Trial& trial) { return trial.passed(); });
  llvm::outs() << "\n" << passed << " passed";
  if (passed != trials.size()) llvm::outs() << ", " << trials.size() - passed << " failed:";
  for (const Trial& trial : trials) {
    if (!trial.passed()) llvm::outs() << "\n  " << trial.name;
  }
  llvm::outs() << "\n";
  return passed == trials.size() ? 0 : 1;
}

// One at a time, so that none slows another.
int run_benchmarks(const Harness& harness, llvm::ArrayRef<std::string> names, Workers& /*workers*/) {
  size_t measured = 0;
  for (const std::string& name : names) {
    const Trial trial = harness.run(name);
    if (const std::optional<Measurement> found = trial.passed() ? measurement_of(trial) : std::nullopt) {
      const double time = found->nanoseconds_each;
      const std::string shown = llvm::formatv(time < 100 ? "{0:F2}" : "{0:F0}", time);
      llvm::outs() << llvm::format("  %-40s %12s ns/iter  (%s iterations)\n", name.c_str(), shown.c_str(),
                                   std::to_string(found->iterations).c_str());
      ++measured;
    } else {
      llvm::outs() << llvm::format("  %-40s       FAILED\n", name.c_str());
      print_errors(trial);
    }
    llvm::outs().flush();
  }
  llvm::outs() << "\n" << counted(measured, "benchmark") << " measured\n";
  return measured == names.size() ? 0 : 1;
}

// The lock is held to the end, so that every function is run from the one program. It delays no other kind of build.
llvm::Expected<int> build_and_run(const Options& options, const host::Environment& environment, RunAll run) {
  const bool is_test = options.entry == Entry::tests;
  const llvm::StringRef noun = is_test ? "test" : "benchmark";
  if (!options.path.empty() && options.word.empty() && !llvm::sys::fs::exists(options.path)) {
    llvm::errs() << llvm::formatv("note: a filter comes after the path, as in `dz {0} . {1}`\n",
                                  is_test ? "test" : "bench", options.path);
  }
  return with_locked_project(options, environment, [&](Session& session, host::FolderLock&) -> llvm::Expected<int> {
    llvm::Expected<bool> built = update_product(session, options);
    if (!built) return built.takeError();
    if (llvm::Error error = session.report_timings()) return error;
    if (!*built) return 1;

    const Workshop& workshop = session.workshop();
    llvm::Expected<Runner> runner = find_runner(workshop.target, workshop.install, environment);
    if (!runner) return runner.takeError();
    const Harness harness{product_path(*session.project(), workshop.target), *runner, options.seconds_allowed};
    llvm::Expected<std::vector<std::string>> names = harness.names_containing(options.word);
    if (!names) return names.takeError();
    if (!names->empty()) {
      (llvm::outs() << "running " << counted(names->size(), noun) << "\n").flush();
      return run(harness, *names, session.workshop().workers);
    }
    if (options.word.empty()) {
      llvm::outs() << "no " << noun << "s found; mark a function with `#[" << (is_test ? "test" : "bench") << "]`\n";
    } else {
      llvm::outs() << "no " << noun << " matches `" << options.word << "`\n";
    }
    return 0;
  });
}

}  // namespace

llvm::Expected<int> command_test(const Options& options, const host::Environment& environment) {
  if (options.watches) return watch_and_test(options, environment);
  Options for_tests = options;
  for_tests.entry = Entry::tests;
  std::vector<Trial> trials;
  llvm::Expected<int> status = build_and_run(
      for_tests, environment, [&](const Harness& harness, llvm::ArrayRef<std::string> names, Workers& workers) {
        trials = run_tests(harness, names, workers);
        return summarise(trials);
      });
  if (options.junit_path.empty()) return status;

  llvm::outs().flush();  // the report may go there too
  // An earlier run's report must not stand for this one.
  if (trials.empty() && (!status || *status != 0)) {
    trials.push_back({.name = "dz::build", .failure = "the tests could not be built", .output = {}, .errors = {}});
  }
  if (llvm::Error error = write_named_file(options.junit_path, render_junit(trials)))
    return llvm::joinErrors(status.takeError(), std::move(error));
  return status;
}

llvm::Expected<int> command_bench(const Options& options, const host::Environment& environment) {
  Options for_benchmarks = options;
  for_benchmarks.entry = Entry::benchmarks;
  for_benchmarks.mode = options.mode.value_or(Mode::release);
  return build_and_run(for_benchmarks, environment, run_benchmarks);
}

}  // namespace dz::tool
