// What Debian's libc++ for WebAssembly calls, and its wasi-libc lacks.
#include <stdint.h>

int __cxa_atexit(void (*destroy)(void*), void* object, void* module);

uintptr_t __stack_chk_guard = 0xFF0A0D00;

_Noreturn void __stack_chk_fail(void) { __builtin_trap(); }

// There is one thread, which ends with the program.
int __cxa_thread_atexit(void (*destroy)(void*), void* object, void* module) {
  return __cxa_atexit(destroy, object, module);
}
