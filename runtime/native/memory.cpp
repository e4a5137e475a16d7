// The C heap, and exchanging bytes.
#include "port.h"

namespace dz::native {
namespace {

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

void* reallocate_by_moving(void* block, size_t old_size, size_t new_size, size_t align) {
  void* moved = port::allocate(new_size, align);
  if (moved == nullptr) return nullptr;
  memcpy(moved, block, number::min(old_size, new_size));
  port::release(block);
  return moved;
}

uint8_t* heap_allocate(size_t size, size_t align, SourceLocation at) {
  void* block = port::allocate(number::max(size, 1), align);
  if (block == nullptr) out_of_memory(size, at);
  return static_cast<uint8_t*>(block);
}

uint8_t* heap_reallocate(uint8_t* block, size_t old_size, size_t new_size, size_t align, SourceLocation at) {
  if (block == nullptr) return heap_allocate(new_size, align, at);
  void* resized = port::reallocate(block, old_size, number::max(new_size, 1), align);
  if (resized == nullptr) out_of_memory(new_size, at);
  return static_cast<uint8_t*>(resized);
}

void heap_free(uint8_t* block) { port::release(block); }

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
