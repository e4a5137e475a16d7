// Virtual memory, where the system has it. Everything works without.
#include "support.h"

#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace dz::native {
namespace {

size_t system_page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

// Under a limit on address space, most of it is left to the rest of the program.
Slice<uint8_t> reserve_pages(size_t size) {
  rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 8 < size) size = static_cast<size_t>(limit.rlim_cur / 8);
  void* start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<uint8_t*>(start), size};
}

bool commit_pages(uint8_t* start, size_t size) { return mprotect(start, size, PROT_READ | PROT_WRITE) == 0; }

// The range is widened to whole pages, since the C library cannot remap a block whose mapping has been split.
void prefer_huge_pages(uint8_t* start, size_t size) {
  const size_t before = reinterpret_cast<size_t>(start) % system_page_bytes();
  madvise(start - before, size + before, MADV_HUGEPAGE);
}

// The block stays valid, and the whole pages in it read as zeros.
void release_pages(uint8_t* block, size_t size) {
  const size_t page = system_page_bytes();
  const size_t skipped = (0 - reinterpret_cast<size_t>(block)) % page;
  if (size >= skipped + page) madvise(block + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

size_t size_of_c_block(uint8_t* block) { return malloc_usable_size(block); }

}  // namespace dz::native
#else
void dz::native::release_pages(uint8_t*, size_t) {}
dz::Slice<uint8_t> dz::native::reserve_pages(size_t) { return {}; }
bool dz::native::commit_pages(uint8_t*, size_t) { return false; }
void dz::native::prefer_huge_pages(uint8_t*, size_t) {}
size_t dz::native::size_of_c_block(uint8_t*) { return 0; }
#endif
