// What a program without a system asks of its machine. The defaults are for QEMU's; a program may define its own.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Shows text, such as a panic's report. By default it goes to the first serial port.
void dz_board_write(const char* text, size_t size);

// Stops the machine.
__attribute__((noreturn)) void dz_board_exit(int status);

// For a `_start` of the program's own, once it has a stack and floating point: runs constructors and `main`, then
// exits.
__attribute__((noreturn)) void dz_board_run(void);

// For a handler of the processor's faults: says so, and exits.
__attribute__((noreturn)) void dz_board_fault(void);

#ifdef __cplusplus
}
#endif
