// The handheld's port: the functions of `heap` and `clock`. The C library has `stdio` and `libm`.
#include "dz_portable.h"

#include <malloc.h>
#include <time.h>

namespace dz::port {

void start(int&, char**&) {}

void* allocate(size_t size, size_t align) { return memalign(align, size); }

void* reallocate(void* block, size_t old_size, size_t new_size, size_t align) {
  return native::reallocate_by_moving(block, old_size, new_size, align);
}

void release(void* block) { free(block); }

uint64_t monotonic_nanos() { return uint64_t{1000000000} / CLOCKS_PER_SEC * clock(); }

uint64_t unix_nanos() { return uint64_t{1000000000} * time(nullptr); }

void sleep_nanos(uint64_t nanos) {
  for (const uint64_t end = monotonic_nanos() + nanos; monotonic_nanos() < end;) continue;
}

}  // namespace dz::port
