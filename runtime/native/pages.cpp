// Virtual memory, where the system has it. Everything works without.
#include "support.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

void dz::native::release_pages(uint8_t* block, size_t size) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t skipped = (0 - reinterpret_cast<size_t>(block)) % page;
  if (size >= skipped + page) madvise(block + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}
#else
void dz::native::release_pages(uint8_t*, size_t) {}
#endif
