// The start and the end of a program that has no system, and what C and C++ expect to find in one.
#include "board.h"
#include "dz_iso_c.h"

#define REPLACEABLE __attribute__((weak))

int main(int argc, char** argv);

// The linker defines these.
extern void (*__init_array_start[])(void);
extern void (*__init_array_end[])(void);

void dz_board_run(void) {
  for (void (**construct)(void) = __init_array_start; construct != __init_array_end; ++construct) (*construct)();
  exit(main(0, (char*[]){NULL}));
}

void dz_board_fault(void) {
  fputs("the processor faulted: the stack overflowed, or an address or an instruction is invalid\n", stderr);
  abort();
}

REPLACEABLE void exit(int status) { dz_board_exit(status); }
REPLACEABLE void abort(void) { dz_board_exit(1); }
REPLACEABLE char* getenv(const char*) { return NULL; }

// The runtime sorts only a list of leaks, so insertion will do.
REPLACEABLE void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  for (size_t sorted = 1; sorted < count; ++sorted) {
    for (char* item = (char*)items + sorted * size; item != items && compare(item - size, item) > 0; item -= size) {
      for (char *a = item - size, *b = item; a != item; ++a, ++b) {
        const char held = *a;
        *a = *b;
        *b = held;
      }
    }
  }
}

// There is no heap, until the program defines these.
REPLACEABLE void* malloc(size_t) { return NULL; }
REPLACEABLE void* calloc(size_t, size_t) { return NULL; }
REPLACEABLE void* realloc(void*, size_t) { return NULL; }
REPLACEABLE void free(void*) {}

// `operator new` and `operator delete`, for one object and for an array.
REPLACEABLE void* _Znwm(size_t size) { return malloc(size + (size == 0)) ?: (abort(), NULL); }
REPLACEABLE void* _Znam(size_t size) { return _Znwm(size); }
REPLACEABLE void _ZdlPv(void* block) { free(block); }
REPLACEABLE void _ZdaPv(void* block) { _ZdlPv(block); }
REPLACEABLE void _ZdlPvm(void* block, size_t) { _ZdlPv(block); }
REPLACEABLE void _ZdaPvm(void* block, size_t) { _ZdlPv(block); }

// The machine stops with the program, so C++'s globals are not destroyed.
REPLACEABLE int __cxa_atexit(void (*)(void*), void*, void*) { return 0; }
REPLACEABLE void __cxa_pure_virtual(void) { abort(); }

// Debian's build of the compiler's helpers guards its stack frames.
REPLACEABLE size_t __stack_chk_guard = 0xFF0A0D00;
REPLACEABLE void __stack_chk_fail(void) { abort(); }
