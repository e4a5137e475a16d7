// Reporting a fatal signal. The handler needs a stack of its own on each thread, since that may be what ran out.
#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

namespace dz::native {
namespace {

constexpr size_t handler_stack_size = size_t{64} << 10;

bool handles_faults;

// A fault from `stack_reach` bytes below `stack_top` up to it is the stack's.
thread_local size_t stack_top;
thread_local size_t stack_reach;

struct Fault {
  int signal;
  const char* words;
};
constexpr Fault faults[] = {{SIGSEGV, "an invalid access to memory"},
                            {SIGBUS, "a misaligned or unbacked access to memory"},
                            {SIGILL, "an illegal instruction"},
                            {SIGFPE, "an arithmetic fault"},
                            {SIGABRT, "a call of `abort`"}};

void describe(int signal, const siginfo_t& cause) {
  // A signal that was sent has no address.
  const bool is_access = (signal == SIGSEGV || signal == SIGBUS) && cause.si_code > 0;
  if (is_access && stack_top - reinterpret_cast<size_t>(cause.si_addr) < stack_reach) {
    fputs("stack overflow: a recursion is too deep, or a local is too large\n", stderr);
    return;
  }
  for (const Fault& fault : faults) {
    if (fault.signal == signal) fprintf(stderr, "crash: %s", fault.words);
  }
  if (is_access) fprintf(stderr, " at 0x%zx", reinterpret_cast<size_t>(cause.si_addr));
  fputc('\n', stderr);
}

// The program ends by the signal, as it would have without this handler. A panic has made its own report.
void on_fault(int signal, siginfo_t* cause, void* /*context*/) {
  if (!has_printed_stack_trace()) {
    flush_stdout();
    describe(signal, *cause);
    print_stack_trace();
  }
  raise(signal);
}

// Generated code touches each page of a frame in turn, so it faults just past the end. C code may land further on.
void watch_this_stack(size_t size, uint8_t* handler_stack) {
  constexpr size_t largest_foreign_frame = size_t{128} << 20;
  stack_top = reinterpret_cast<size_t>(__builtin_frame_address(0));
  stack_reach = number::min(number::saturating_add(size, largest_foreign_frame), stack_top / 2);
  stack_t stack{};
  stack.ss_sp = handler_stack;
  stack.ss_size = handler_stack_size;
  stack.ss_flags = handler_stack == nullptr ? SS_DISABLE : 0;
  sigaltstack(&stack, nullptr);
}

}  // namespace

// Leaves faults alone if a sanitizer already handles them.
void watch_main_stack() {
  static uint8_t handler_stack[handler_stack_size];
  struct sigaction action{};
  rlimit limit{};
  if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  if (getrlimit(RLIMIT_STACK, &limit) != 0) return;
  watch_this_stack(static_cast<size_t>(limit.rlim_cur), handler_stack);
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const Fault& fault : faults) handles_faults |= sigaction(fault.signal, &action, nullptr) == 0;
}

void run_on_watched_stack(size_t size, void (*run)(uint8_t*), uint8_t* data) {
  uint8_t handler_stack[handler_stack_size];
  if (handles_faults) watch_this_stack(size, handler_stack);
  run(data);
  if (handles_faults) watch_this_stack(0, nullptr);
}

}  // namespace dz::native
