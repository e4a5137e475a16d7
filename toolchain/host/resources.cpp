#include "toolchain/host/resources.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cstdint>
#include <memory>
#include <set>

namespace dz::host {
namespace {

constexpr int mebibyte = 1 << 20;

}  // namespace

void set_thread_stack_size(size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// By default glibc grows a thread's heap a page or so at a time and gives memory back eagerly, each a system call.
void tune_allocator() {
  mallopt(M_TOP_PAD, 64 * mebibyte);
  mallopt(M_TRIM_THRESHOLD, 512 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
}

void release_free_memory() { malloc_trim(0); }

// Page faults are otherwise a quarter of the time that analysis takes. A thread allocates from a series of glibc's
// heaps, each of which is aligned to its size, and a large block shows which of them has room.
void prefer_huge_pages() {
  constexpr uintptr_t heap_bytes = uintptr_t{64} * mebibyte;
  thread_local std::set<char*> advised;
  const std::unique_ptr<char[]> block = std::make_unique_for_overwrite<char[]>(mebibyte);
  char* const heap = block.get() - (reinterpret_cast<uintptr_t>(block.get()) % heap_bytes);
  if (advised.insert(heap).second) madvise(heap, heap_bytes, MADV_HUGEPAGE);
}

}  // namespace dz::host
