#include "toolchain/host/crash.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <memory>

namespace dz::host {
namespace {

std::string crash_report;
int crash_stream = STDERR_FILENO;
std::atomic_flag has_crashed;

void on_crash(int /*signal*/) {
  while (has_crashed.test_and_set()) pause();  // another thread is reporting
  [[maybe_unused]] const ssize_t written = write(crash_stream, crash_report.data(), crash_report.size());
  _exit(1);
}

}  // namespace

void report_crashes(std::string report, bool to_stdout) {
  crash_report = std::move(report);
  crash_stream = to_stdout ? STDOUT_FILENO : STDERR_FILENO;
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) sigaction(number, &action, nullptr);
  std::signal(SIGXFSZ, [](int) {});  // a file that grows past its limit is a failed write, and no crash
}

void reserve_crash_stack() {
  constexpr size_t size = 128 * 1024;
  thread_local std::unique_ptr<char[]> memory;
  if (memory) return;
  memory = std::make_unique_for_overwrite<char[]>(size);
  const stack_t stack{.ss_sp = memory.get(), .ss_flags = 0, .ss_size = size};
  sigaltstack(&stack, nullptr);
}

}  // namespace dz::host
