// The runtime's cold paths. They need only the C library.
#include "dz_runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace dz {
namespace {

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
  if (after_panic_report != nullptr) after_panic_report(message, at);
  abort();
}

void panic_at(const char* message, const char* file, uint32_t line) { dz_panic(measure(message), {file, "", line, 0}); }

void panic_bounds(uint64_t index, bool is_signed, size_t length, const char* file, uint32_t line) {
  const bool negative = is_signed && static_cast<int64_t>(index) < 0;
  panic_formatted(file, line, "index %s%llu is out of bounds for a length of %zu", negative ? "-" : "",
                  static_cast<unsigned long long>(negative ? 0 - index : index), length);
}

void panic_list_bounds(size_t index, size_t length, const char* file, uint32_t line) {
  panic_formatted(file, line, "index %zu is out of bounds for a List of length %zu", index, length);
}

void panic_cut(size_t from, size_t to, size_t length, const char* file, uint32_t line) {
  panic_formatted(file, line, "slice %zu..%zu out of range for a length of %zu", from, to, length);
}

void panic_failure(const Error& error, const char* file, uint32_t line) {
  panic_formatted(file, line, "reached `unreachable`, after a failure: %.*s", static_cast<int>(error.message.len),
                  error.message.len == 0 ? "" : cast<const char>(error.message.ptr));
}

void panic_static_cycle(const char* name, const char* file, uint32_t line) {
  panic_formatted(file, line, "the static `%s` was read while it was being built", name);
}

size_t find_text(Str subject, Str labels, const uint32_t* ends, size_t count) {
  for (size_t low = 0, high = count; low < high;) {
    const size_t middle = low + ((high - low) / 2);
    const size_t start = middle == 0 ? 0 : ends[middle - 1];
    const size_t length = ends[middle] - start;
    const size_t common = length < subject.len ? length : subject.len;
    const int order = common == 0 ? 0 : __builtin_memcmp(labels.ptr + start, subject.ptr, common);
    if (order == 0 && length == subject.len) return middle;
    if (order < 0 || (order == 0 && length < subject.len)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return count;
}

// It spins: two threads meet here only if both are the first to use one constant or static.
bool Latch::wait() {
  static DZ_THREAD_LOCAL char thread;
  const void* other = nullptr;
  while (!__atomic_compare_exchange_n(&holder, &other, &thread, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) &&
         other != &thread)
    other = nullptr;
  if (!__atomic_load_n(&is_open, __ATOMIC_RELAXED)) return true;
  __atomic_store_n(&holder, nullptr, __ATOMIC_RELEASE);
  return false;
}

void Latch::release(bool is_built) {
  __atomic_store_n(&is_open, is_built, __ATOMIC_RELEASE);
  __atomic_store_n(&holder, nullptr, __ATOMIC_RELEASE);
}

}  // namespace dz
