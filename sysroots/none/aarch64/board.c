// QEMU's `virt` machine.
#include "board.h"

enum { uart_data = 0x09000000, uart_flags = 0x09000018, uart_is_full = 0x20 };
enum { semihosting_exit = 0x18, application_exit = 0x20026 };

__attribute__((weak)) void dz_board_write(const char* text, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    while ((*(volatile unsigned*)uart_flags & uart_is_full) != 0) continue;
    *(volatile unsigned*)uart_data = (unsigned char)text[i];
  }
}

// Without semihosting the request faults, and that leads here again.
__attribute__((weak)) void dz_board_exit(int status) {
  static volatile bool has_asked;
  if (!has_asked) {
    has_asked = true;
    const long block[] = {application_exit, status};
    register long operation __asm__("x0") = semihosting_exit;
    register const long* argument __asm__("x1") = block;
    __asm__ volatile("hlt 0xF000" : : "r"(operation), "r"(argument) : "memory");
  }
  for (;;) __asm__ volatile("wfi");
}
