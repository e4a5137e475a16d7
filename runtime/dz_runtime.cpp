// The runtime's cold paths. They need only the C library.
#include "dz_runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if !defined(__OPTIMIZE__) && __has_include(<execinfo.h>)
#include <execinfo.h>
#define DZ_HAS_STACK_TRACE
#endif

namespace dz {
namespace {

void print_stack_trace() {
#ifdef DZ_HAS_STACK_TRACE
  constexpr int most_frames = 32;
  void* frames[most_frames];
  fputs("stack trace:\n", stderr);
  fflush(stderr);
  backtrace_symbols_fd(frames, backtrace(frames, most_frames), fileno(stderr));
#endif
}

template <class... Arguments>
[[noreturn]] void panic_formatted(const char* file, uint32_t line, const char* format, Arguments... arguments) {
  char message[512];
  snprintf(message, sizeof message, format, arguments...);
  panic_at(message, file, line);
}

}  // namespace

void (*before_panic_report)() = nullptr;
void (*after_panic_report)(Str message, SourceLocation at) = nullptr;

void dz_panic(Str message, SourceLocation at) {
  if (before_panic_report != nullptr) before_panic_report();
  fflush(stdout);
  fprintf(stderr, "panic at %s:%u", at.file, static_cast<unsigned>(at.line));
  if (at.column != 0) fprintf(stderr, ":%u", static_cast<unsigned>(at.column));
  if (at.function[0] != '\0') fprintf(stderr, " in %s", at.function);
  fputs(": ", stderr);
  if (message.len != 0) fwrite(message.ptr, 1, message.len, stderr);
  fputc('\n', stderr);
  print_stack_trace();
  if (after_panic_report != nullptr) after_panic_report(message, at);
  abort();
}

void panic_at(const char* message, const char* file, uint32_t line) { dz_panic(measure(message), {file, "", line, 0}); }

void panic_bounds(uint64_t index, bool is_signed, size_t length, const char* file, uint32_t line) {
  const bool negative = is_signed && static_cast<int64_t>(index) < 0;
  panic_formatted(file, line, "index %s%llu is out of bounds for a length of %zu", negative ? "-" : "",
                  static_cast<unsigned long long>(negative ? 0 - index : index), length);
}

void panic_cut(size_t from, size_t to, size_t length, const char* file, uint32_t line) {
  panic_formatted(file, line, "slice %zu..%zu out of range for a length of %zu", from, to, length);
}

void panic_static_cycle(const char* name, const char* file, uint32_t line) {
  panic_formatted(file, line, "the static `%s` was read while it was being built", name);
}

}  // namespace dz
