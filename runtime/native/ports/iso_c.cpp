// The port to a machine that has a C library and no operating system.
#include "../port.h"

#include <stdlib.h>

#if !defined(DZ_NO_FILES) || !defined(DZ_NO_CLOCK) || !defined(DZ_NO_THREADS)
#error \
    "ISO C has no `files`, `clock` or `threads`: take them out of the target's capabilities, or name a port in `native`"
#endif

namespace dz::port {

void start(int&, char**&) {}

// `malloc` promises no large alignment, so the block lies inside a larger one, whose address stands just before it.
#ifndef DZ_NO_HEAP
void* allocate(size_t size, size_t align) {
  void* whole = malloc(number::saturating_add(size, sizeof whole + align - 1));
  if (whole == nullptr) return nullptr;
  uint8_t* block = cast<uint8_t>(whole) + sizeof whole;
  block += (0 - reinterpret_cast<size_t>(block)) % align;
  store(block - sizeof whole, whole);
  return block;
}

void* reallocate(void* block, size_t old_size, size_t new_size, size_t align) {
  return native::reallocate_by_moving(block, old_size, new_size, align);
}

void release(void* block) {
  if (block != nullptr) free(load<void*>(cast<uint8_t>(block) - sizeof block));
}
#endif

#ifndef DZ_NO_PROCESS
const char* environment_value(const char* name) { return getenv(name); }

const char* executable_path() { return nullptr; }
#endif

}  // namespace dz::port
