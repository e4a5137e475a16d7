// The C heap, and exchanging bytes.
#include "support.h"

#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

namespace dz::native {
namespace {

// Some C libraries align a block no further than its size.
bool malloc_aligns(size_t size, size_t align) { return align <= alignof(max_align_t) && align <= size; }

void* allocate_aligned(size_t size, size_t align) {
  void* block = nullptr;
  return posix_memalign(&block, number::max(align, sizeof block), number::max(size, 1)) == 0 ? block : nullptr;
}

template <class Word>
void exchange_word(uint8_t* a, uint8_t* b) {
  const Word held = load<Word>(a);
  store(a, load<Word>(b));
  store(b, held);
}

}  // namespace

void out_of_memory(size_t size, SourceLocation at) {
  panic_with("out of memory: cannot allocate {} bytes", at, size, 0, 0);
}

uint8_t* heap_allocate(size_t size, size_t align, SourceLocation at) {
  void* block = malloc_aligns(size, align) ? malloc(size) : allocate_aligned(size, align);
  if (block == nullptr) out_of_memory(size, at);
  return static_cast<uint8_t*>(block);
}

uint8_t* heap_reallocate(uint8_t* block, size_t old_size, size_t new_size, size_t align, SourceLocation at) {
  if (block == nullptr) return heap_allocate(new_size, align, at);
  if (malloc_aligns(new_size, align)) {
    void* resized = realloc(block, new_size);
    if (resized == nullptr) out_of_memory(new_size, at);
    return static_cast<uint8_t*>(resized);
  }
  uint8_t* moved = heap_allocate(new_size, align, at);
  memcpy(moved, block, number::min(old_size, new_size));
  free(block);
  return moved;
}

void heap_free(uint8_t* block) { free(block); }

// The block stays valid, and the whole pages in it read as zeros.
void release_pages(uint8_t* block, size_t size) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t skipped = (0 - reinterpret_cast<size_t>(block)) % page;
  if (size >= skipped + page) madvise(block + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

// Every caller's `size` is a constant, so that an optimised build is left with a few loads and stores.
void exchange_bytes(uint8_t* a, uint8_t* b, size_t size) {
  size_t at = 0;
  for (; at + 8 <= size; at += 8) exchange_word<uint64_t>(a + at, b + at);
  if ((size & 4) != 0) {
    exchange_word<uint32_t>(a + at, b + at);
    at += 4;
  }
  if ((size & 2) != 0) {
    exchange_word<uint16_t>(a + at, b + at);
    at += 2;
  }
  if ((size & 1) != 0) exchange_word<uint8_t>(a + at, b + at);
}

}  // namespace dz::native
