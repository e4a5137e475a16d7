// The operations of `Atomic`. Every caller's `size` is a constant, so an optimised build is left with one instruction.
#include "support.h"

namespace dz::native {
namespace {

// Gives what `operation` does to the cell, as an integer of its own width.
template <class Operation>
DZ_HELPER uint64_t on_cell(const uint8_t* cell, size_t size, Operation operation) {
  switch (size) {
    case 1: return operation(cast<uint8_t>(cell));
    case 2: return operation(cast<uint16_t>(cell));
    case 4: return operation(cast<uint32_t>(cell));
    default: return operation(cast<uint64_t>(cell));
  }
}

template <class Word>
DZ_HELPER Word narrowed_for(const Word* /*cell*/, uint64_t value) {
  return static_cast<Word>(value);
}

}  // namespace

// A machine without threads may well have no atomic instruction for 64 bits.
#ifdef DZ_NO_THREADS
uint64_t atomic_load(const uint8_t* cell, size_t size) {
  return on_cell(cell, size, [](auto* word) { return *word; });
}

uint64_t atomic_swap(const uint8_t* cell, size_t size, uint64_t value) {
  const uint64_t found = atomic_load(cell, size);
  on_cell(cell, size, [=](auto* word) { return *word = narrowed_for(word, value); });
  return found;
}

uint64_t atomic_add(const uint8_t* cell, size_t size, uint64_t value) {
  return atomic_swap(cell, size, atomic_load(cell, size) + value);
}

uint64_t atomic_compare_exchange(const uint8_t* cell, size_t size, uint64_t expected, uint64_t value) {
  const bool is_expected = on_cell(cell, size, [=](auto* word) { return *word == narrowed_for(word, expected); }) != 0;
  return is_expected ? atomic_swap(cell, size, value) : atomic_load(cell, size);
}
#else
uint64_t atomic_load(const uint8_t* cell, size_t size) {
  return on_cell(cell, size, [](auto* word) { return __atomic_load_n(word, __ATOMIC_SEQ_CST); });
}

uint64_t atomic_swap(const uint8_t* cell, size_t size, uint64_t value) {
  return on_cell(cell, size,
                 [=](auto* word) { return __atomic_exchange_n(word, narrowed_for(word, value), __ATOMIC_SEQ_CST); });
}

uint64_t atomic_add(const uint8_t* cell, size_t size, uint64_t value) {
  return on_cell(cell, size,
                 [=](auto* word) { return __atomic_fetch_add(word, narrowed_for(word, value), __ATOMIC_SEQ_CST); });
}

uint64_t atomic_compare_exchange(const uint8_t* cell, size_t size, uint64_t expected, uint64_t value) {
  return on_cell(cell, size, [=](auto* word) {
    auto found = narrowed_for(word, expected);
    __atomic_compare_exchange_n(word, &found, narrowed_for(word, value), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return found;
  });
}
#endif

bool count_up_unless_zero(size_t* count) {
  size_t found = read_count(count);
  if (!is_concurrent) return found != 0 && count_up(count) != 0;
  while (found != 0) {
    if (__atomic_compare_exchange_n(count, &found, found + 1, true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) return true;
  }
  return false;
}

}  // namespace dz::native
