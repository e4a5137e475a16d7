#include "toolchain/host/resources.h"

#include <malloc.h>
#include <pthread.h>

namespace dz::host {

void set_thread_stack_size(size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// By default glibc grows a thread's heap a page or so at a time and gives memory back eagerly, each a system call.
void tune_allocator() {
  constexpr int mebibyte = 1 << 20;
  mallopt(M_TOP_PAD, 64 * mebibyte);
  mallopt(M_TRIM_THRESHOLD, 512 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
}

}  // namespace dz::host
