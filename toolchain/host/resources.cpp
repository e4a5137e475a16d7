#include "toolchain/host/resources.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <utility>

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

// Page faults are otherwise a quarter of the time that analysis takes. The blocks go back to the thread's heap, and
// the advice stays with their addresses.
void prefer_huge_pages() {
  thread_local bool is_done = false;
  if (std::exchange(is_done, true)) return;
  constexpr size_t page_bytes = 4096;
  constexpr size_t block_bytes = 30 * mebibyte;  // under the threshold above, and two fit in one heap
  const std::array<void*, 2> blocks = {std::aligned_alloc(page_bytes, block_bytes),
                                       std::aligned_alloc(page_bytes, block_bytes)};
  for (void* block : blocks) {
    if (block) madvise(block, block_bytes, MADV_HUGEPAGE);
    std::free(block);
  }
}

}  // namespace dz::host
