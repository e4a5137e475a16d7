#include "toolchain/host/crash.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <memory>

namespace dz::host {
namespace {

std::string crash_report;
int crash_stream = STDERR_FILENO;
std::atomic_flag has_crashed;

void say(llvm::StringRef text) {
  [[maybe_unused]] const ssize_t written = write(crash_stream, text.data(), text.size());
}

// The report may be JSON, so nothing is left that would need an escape.
void say_activity() {
  const auto* activity = static_cast<const llvm::PrettyStackTraceEntry*>(llvm::SavePrettyStackState());
  if (activity == nullptr) return;
  llvm::SmallString<2 * PATH_MAX> text(" while ");
  llvm::raw_svector_ostream out(text);
  activity->print(out);
  const llvm::UTF8* start = text.str().bytes_begin();
  const bool is_utf8 = llvm::isLegalUTF8String(&start, text.str().bytes_end());
  const auto is_unsafe = [&](char byte) {
    return llvm::isASCII(byte) ? !llvm::isPrint(byte) || byte == '"' || byte == '\\' : !is_utf8;
  };
  std::ranges::replace_if(text, is_unsafe, '?');
  say(text);
}

void on_crash(int /*signal*/) {
  while (has_crashed.test_and_set()) pause();  // another thread is reporting
  const auto [before, after] = llvm::StringRef(crash_report).split(activity_mark);
  say(before);
  say_activity();
  say(after);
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
