// The functions of <string.h> that a compiler may call by itself, and those that the runtime does.
#include "dz_iso_c.h"

#define REPLACEABLE __attribute__((weak))

REPLACEABLE void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; ++i) ((char*)to)[i] = ((const char*)from)[i];
  return to;
}

REPLACEABLE void* memmove(void* to, const void* from, size_t size) {
  if ((size_t)to - (size_t)from >= size) {
    for (size_t i = 0; i < size; ++i) ((char*)to)[i] = ((const char*)from)[i];
  } else {
    while (size-- > 0) ((char*)to)[size] = ((const char*)from)[size];
  }
  return to;
}

REPLACEABLE void* memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i) ((char*)to)[i] = (char)byte;
  return to;
}

REPLACEABLE void* memchr(const void* bytes, int byte, size_t size) {
  for (const char* at = bytes; size-- > 0; ++at) {
    if (*at == (char)byte) return (void*)at;
  }
  return NULL;
}

REPLACEABLE int memcmp(const void* a, const void* b, size_t size) {
  for (const unsigned char *x = a, *y = b; size-- > 0; ++x, ++y) {
    if (*x != *y) return *x - *y;
  }
  return 0;
}

REPLACEABLE size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

REPLACEABLE int strcmp(const char* a, const char* b) {
  while (*a != '\0' && *a == *b) ++a, ++b;
  return (unsigned char)*a - (unsigned char)*b;
}
