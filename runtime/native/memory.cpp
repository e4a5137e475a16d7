// The heap as `std` sees it: small blocks from heap.cpp, and all others from the C library.
#include "port.h"

namespace dz::native {
namespace {

// Of a block that is rounded up to its alignment. An empty one has a byte.
DZ_HELPER size_t last_offset(size_t size, size_t align) { return (number::max(size, 1) - 1) | (align - 1); }

DZ_NOINLINE uint8_t* allocate_slowly(size_t size, size_t align) {
  const size_t last = last_offset(size, align);
  if (uint8_t* block = last < small::largest_block ? small::refill_and_pop(small::class_of(last)) : nullptr)
    return block;
  auto* block = cast<uint8_t>(port::allocate(number::max(size, 1), align));
  if (block != nullptr) small::note_large_block(block);
  return block;
}

DZ_NOINLINE void free_c_block(uint8_t* block) {
  if (block == nullptr) return;
  small::forget_large_block(block);
  port::release(block);
}

DZ_HELPER uint8_t* or_panic(uint8_t* block, size_t size, const SourceLocation& at) {
  if (block == nullptr) out_of_memory(size, at);
  return block;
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
  const size_t last = last_offset(size, align);
  uint8_t* block = last < small::largest_block ? small::pop(small::class_of(last)) : nullptr;
  return __builtin_expect(block != nullptr, 1) ? block : or_panic(allocate_slowly(size, align), size, at);
}

uint8_t* heap_reallocate(uint8_t* block, size_t old_size, size_t new_size, size_t align, SourceLocation at) {
  // What is resized once will be again, so the first few steps are given room to happen in place.
  constexpr size_t least_size = small::has_arena ? 32 : 1;
  new_size = number::max(new_size, least_size);
  if (block == nullptr) return heap_allocate(new_size, align, at);
  if (!small::owns(block)) {
    small::forget_large_block(block);
    void* resized = port::reallocate(block, old_size, new_size, align);
    small::note_large_block(or_panic(cast<uint8_t>(resized), new_size, at));
    return cast<uint8_t>(resized);
  }
  const size_t last = last_offset(new_size, align);
  if (last < small::largest_block && small::class_of(last) == small::page_of(block).size_class) return block;
  uint8_t* moved = heap_allocate(new_size, align, at);
  copy_text(moved, {block, number::min(old_size, new_size)});
  heap_free(block);
  return moved;
}

void heap_free(uint8_t* block) {
  if (__builtin_expect(small::owns(block), 1)) {
    small::release(block);
  } else {
    free_c_block(block);
  }
}

}  // namespace dz::native
