// As much of <stdio.h> as the runtime needs. Output goes straight to the board, and input is empty.
#include <stdarg.h>

#include "board.h"
#include "dz_iso_c.h"

// A stream of the board has no buffer. That of `snprintf` counts what does not fit.
struct __sFILE {
  char* buffer;
  size_t room;
  size_t length;
};

static FILE board;
FILE* stdin = &board;
FILE* stdout = &board;
FILE* stderr = &board;
int errno;

size_t fwrite(const void* items, size_t size, size_t count, FILE* stream) {
  if (stream == &board) dz_board_write(items, size * count);
  for (size_t i = 0; i < size * count; ++i, ++stream->length) {
    if (stream->length < stream->room) stream->buffer[stream->length] = ((const char*)items)[i];
  }
  return count;
}

int fputc(int byte, FILE* stream) { return fwrite(&(char){(char)byte}, 1, 1, stream) == 1 ? byte : EOF; }
int fputs(const char* text, FILE* stream) { return (int)fwrite(text, 1, strlen(text), stream); }

int fflush(FILE*) { return 0; }
int ferror(FILE*) { return 0; }
void clearerr(FILE*) {}
int getc(FILE*) { return EOF; }
size_t fread(void*, size_t, size_t, FILE*) { return 0; }

static void put_number(unsigned long value, unsigned base, FILE* stream) {
  if (value >= base) put_number(value / base, base, stream);
  fputc("0123456789abcdef"[value % base], stream);
}

// It knows `s`, `c`, `d`, `u` and `x`, with `l`, `ll` or `z`, and no width or precision.
static int put_formatted(const char* format, va_list values, FILE* stream) {
  const size_t start = stream->length;
  for (; *format != '\0'; ++format) {
    if (*format != '%') {
      fputc(*format, stream);
      continue;
    }
    bool is_long = false;
    while (*++format == 'l' || *format == 'z') is_long = true;
    if (*format == 's') {
      fputs(va_arg(values, const char*), stream);
    } else if (*format == 'd') {
      const long value = is_long ? va_arg(values, long) : va_arg(values, int);
      if (value < 0) fputc('-', stream);
      put_number(value < 0 ? 0 - (unsigned long)value : (unsigned long)value, 10, stream);
    } else if (*format == 'u' || *format == 'x') {
      put_number(is_long ? va_arg(values, unsigned long) : va_arg(values, unsigned), *format == 'u' ? 10 : 16, stream);
    } else if (*format == '\0') {
      break;
    } else {
      fputc(*format == 'c' ? va_arg(values, int) : *format, stream);
    }
  }
  return (int)(stream->length - start);
}

int fprintf(FILE* stream, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = put_formatted(format, values, stream);
  va_end(values);
  return length;
}

int snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const size_t length = (size_t)put_formatted(format, values, &(FILE){buffer, size, 0});
  va_end(values);
  if (size != 0) buffer[length < size ? length : size - 1] = '\0';
  return (int)length;
}
