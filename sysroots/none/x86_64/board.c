// A PC as QEMU has it.
#include "board.h"

enum { serial_data = 0x3F8, serial_status = 0x3FD, ready_to_send = 0x20 };
enum { acpi_control = 0x604, acpi_power_off = 0x2000, debug_exit = 0x501 };

static unsigned char read_port(unsigned short port) {
  unsigned char value;
  __asm__ volatile("inb %1, %0" : "=a"(value) : "d"(port));
  return value;
}

#define WRITE_PORT(port, value) __asm__ volatile("out %0, %1" : : "a"(value), "d"((unsigned short)(port)))

__attribute__((weak)) void dz_board_write(const char* text, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    while ((read_port(serial_status) & ready_to_send) == 0) continue;
    WRITE_PORT(serial_data, text[i]);
  }
}

// QEMU's debug exit doubles its value and adds one, so an even status other than 0 comes out as the next odd one.
__attribute__((weak)) void dz_board_exit(int status) {
  if (status != 0) WRITE_PORT(debug_exit, (char)(status >> 1));
  WRITE_PORT(acpi_control, (short)acpi_power_off);
  for (;;) __asm__ volatile("hlt");
}
