// A panic's message, and what happens around its report.
#include "support.h"

namespace dz::native {
namespace {

constexpr size_t panic_limit = 512;
thread_local uint8_t panic_bytes[panic_limit + 1];
thread_local size_t panic_length;

using PanicHook = void (*)(Str, SourceLocation);
PanicHook panic_hook;

void begin_panic() {
  claim_the_end();
  flush_stderr();
}

// The hook is taken away first, so that a panic inside it ends the program at once.
void finish_panic(Str message, SourceLocation at) {
  print_stack_trace();
  const PanicHook hook = __atomic_exchange_n(&panic_hook, nullptr, __ATOMIC_ACQ_REL);
  if (hook == nullptr) return;
  hook(message, at);
  flush_stderr();
}

}  // namespace

void prepare_panics() {
  before_panic_report = begin_panic;
  after_panic_report = finish_panic;
}

void store_panic_hook(PanicHook hook) { __atomic_store_n(&panic_hook, hook, __ATOMIC_RELEASE); }

void clear_panic_message() { panic_length = 0; }

void write_panic_message(Str text) { append_clipped(panic_bytes, panic_length, text); }

void panic_with_message(SourceLocation at) { dz_panic(cut_to({panic_bytes, panic_length}, panic_limit), at); }

void panic_with(const char* message, SourceLocation at, size_t a, size_t b, size_t c) {
  clear_panic_message();
  Str rest = str_of(message);
  const size_t values[] = {a, b, c};
  for (const size_t value : values) {
    const Optional<size_t> hole = find_text(rest, str_of("{}"));
    if (!hole.has) break;
    write_panic_message({rest.ptr, hole.value});
    write_panic_message(unsigned_text(value, ' '));
    rest = str_between(rest.ptr + hole.value + 2, rest.ptr + rest.len);
  }
  write_panic_message(rest);
  panic_with_message(at);
}

}  // namespace dz::native
