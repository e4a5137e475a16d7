// The port to Windows, but for files. It needs only kernel32 and the C library.
#include "../port.h"
#include "wide_text.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <process.h>

// The C library's own way to split a command line. No header has it.
extern "C" int __wgetmainargs(int* argc, wchar_t*** argv, wchar_t*** environment, int expands, int* new_mode);

namespace dz::port {
namespace {

[[noreturn]] void report_stack_overflow() {
  native::flush_stdout();
  fputs("stack overflow: a recursion is too deep, or a local is too large\n", stderr);
  fflush(stderr);
  _exit(3);  // as `abort` does
}

// Wine leaves a handler too little stack to print with, so the thread resumes in the middle of its own.
LONG WINAPI on_exception(EXCEPTION_POINTERS* fault) {
  if (fault->ExceptionRecord->ExceptionCode != EXCEPTION_STACK_OVERFLOW) return EXCEPTION_CONTINUE_SEARCH;
  const auto* stack = reinterpret_cast<const NT_TIB*>(NtCurrentTeb());
  const DWORD64 middle =
      (reinterpret_cast<DWORD64>(stack->StackLimit) + reinterpret_cast<DWORD64>(stack->StackBase)) / 2;
  fault->ContextRecord->Rsp = middle / 16 * 16 - sizeof(void*);  // as after a call
  fault->ContextRecord->Rip = reinterpret_cast<DWORD64>(&report_stack_overflow);
  return EXCEPTION_CONTINUE_EXECUTION;
}

void keep_stack_for_report() {
  ULONG size = 64 << 10;
  SetThreadStackGuarantee(&size);
}

}  // namespace

// The streams carry bytes as they do elsewhere: UTF-8, and no carriage returns.
void start(int& argc, char**& argv) {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  setvbuf(stderr, nullptr, _IONBF, 0);
  SetConsoleOutputCP(CP_UTF8);
  keep_stack_for_report();
  AddVectoredExceptionHandler(0, on_exception);

  int count = 0;
  int new_mode = 0;
  wchar_t** words = nullptr;
  wchar_t** environment = nullptr;
  if (__wgetmainargs(&count, &words, &environment, 0, &new_mode) != 0) return;
  auto* narrow = static_cast<char**>(calloc(static_cast<size_t>(count) + 1, sizeof(char*)));
  if (narrow == nullptr) return;
  for (int i = 0; i < count; ++i) narrow[i] = narrowed(words[i]);
  argc = count;
  argv = narrow;
}

#ifndef DZ_NO_HEAP
void* allocate(size_t size, size_t align) { return _aligned_malloc(size, align); }

void* reallocate(void* block, size_t /*old_size*/, size_t new_size, size_t align) {
  return _aligned_realloc(block, new_size, align);
}

void release(void* block) { _aligned_free(block); }
#endif

#ifndef DZ_NO_PROCESS
const char* environment_value(const char* name) {
  static thread_local char* latest;
  const wchar_t* value = _wgetenv(WideText(name).get());
  return value == nullptr ? nullptr : latest = narrowed(value, latest);
}

const char* executable_path() {
  constexpr DWORD longest_path = 32768;
  static thread_local char* latest;
  wchar_t path[longest_path];
  return GetModuleFileNameW(nullptr, path, longest_path) == 0 ? nullptr : latest = narrowed(path, latest);
}
#endif

#ifndef DZ_NO_CLOCK
uint64_t monotonic_nanos() {
  constexpr uint64_t nanos_per_second = 1000000000;
  LARGE_INTEGER counter, frequency;
  QueryPerformanceCounter(&counter);
  QueryPerformanceFrequency(&frequency);
  const auto ticks = static_cast<uint64_t>(counter.QuadPart);
  const auto per_second = static_cast<uint64_t>(frequency.QuadPart);
  return ticks / per_second * nanos_per_second + ticks % per_second * nanos_per_second / per_second;
}

uint64_t unix_nanos() {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  return unix_nanos_of(now);
}

// `Sleep` may end up to a tick early.
void sleep_nanos(uint64_t nanos) {
  constexpr uint64_t nanos_per_milli = 1000000;
  const uint64_t end = number::saturating_add(monotonic_nanos(), nanos);
  for (uint64_t now = monotonic_nanos(); now < end; now = monotonic_nanos()) {
    Sleep(static_cast<DWORD>(number::min((end - now - 1) / nanos_per_milli + 1, INFINITE - 1)));
  }
}
#endif

#ifndef DZ_NO_THREADS
namespace {

struct Start {
  void (*run)(void*, size_t);
  void* argument;
};

unsigned WINAPI run_thread(void* given) {
  const Start start = obj<Start>(given);
  free(given);
  keep_stack_for_report();
  start.run(start.argument, thread_stack_size);
  return 0;
}

// Words share these, so a thread is sometimes woken for another's. Zero is the initial state of both parts.
struct Bed {
  SRWLOCK lock;
  CONDITION_VARIABLE woken;
} beds[native::bed_count];

}  // namespace

bool start_thread(void*& handle, void (*run)(void*, size_t), void* argument) {
  auto* start = static_cast<Start*>(malloc(sizeof(Start)));
  if (start == nullptr) return false;
  *start = {run, argument};
  handle = reinterpret_cast<void*>(
      _beginthreadex(nullptr, thread_stack_size, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (handle == nullptr) free(start);
  return handle != nullptr;
}

bool join_thread(void* handle) {
  if (GetThreadId(handle) == GetCurrentThreadId()) return false;
  WaitForSingleObject(handle, INFINITE);
  CloseHandle(handle);
  return true;
}

size_t processor_count() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors;
}

void sleep_while(uint32_t* word, uint32_t value) {
  Bed& bed = beds[native::bed_of(word)];
  AcquireSRWLockExclusive(&bed.lock);
  if (__atomic_load_n(word, __ATOMIC_RELAXED) == value) SleepConditionVariableSRW(&bed.woken, &bed.lock, INFINITE, 0);
  ReleaseSRWLockExclusive(&bed.lock);
}

void wake_sleepers(uint32_t* word, bool /*all*/) {
  Bed& bed = beds[native::bed_of(word)];
  AcquireSRWLockExclusive(&bed.lock);
  WakeAllConditionVariable(&bed.woken);
  ReleaseSRWLockExclusive(&bed.lock);
}

void lock_stream(FILE* stream) { _lock_file(stream); }

void unlock_stream(FILE* stream) { _unlock_file(stream); }
#endif

}  // namespace dz::port
