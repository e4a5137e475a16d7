// Locks and signals. They are plain words, so that a value that holds one can be moved as bytes and needs no drop.
#include "port.h"

namespace dz::native {
namespace {

enum LockState : uint32_t { unlocked, locked, locked_with_sleepers };

bool try_lock(uint32_t* word) {
  uint32_t expected = unlocked;
  return __atomic_compare_exchange_n(word, &expected, locked, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

// Most locks are held for less time than it takes to fall asleep.
DZ_COLD void await_lock(uint32_t* word) {
  constexpr int spins = 200;
  for (int spin = 0; spin < spins; ++spin) {
    if (__atomic_load_n(word, __ATOMIC_RELAXED) == unlocked && try_lock(word)) return;
  }
  while (__atomic_exchange_n(word, locked_with_sleepers, __ATOMIC_ACQUIRE) != unlocked) {
    port::sleep_while(word, locked_with_sleepers);
  }
}

// The words of a signal. Both change only under the lock that goes with it.
enum SignalWord : uint8_t { times_raised, sleeper_count };

}  // namespace

void acquire_lock(const uint32_t* lock) {
  if (!try_lock(cast<uint32_t>(lock))) await_lock(cast<uint32_t>(lock));
}

void release_lock(const uint32_t* lock) {
  auto* word = cast<uint32_t>(lock);
  if (__atomic_exchange_n(word, unlocked, __ATOMIC_RELEASE) == locked_with_sleepers) port::wake_sleepers(word, false);
}

void await_signal(uint32_t* signal, const uint32_t* lock) {
  const uint32_t seen = signal[times_raised];
  ++signal[sleeper_count];
  release_lock(lock);
  port::sleep_while(&signal[times_raised], seen);
  acquire_lock(lock);
  --signal[sleeper_count];
}

void raise_signal(uint32_t* signal, bool for_all) {
  if (signal[sleeper_count] == 0) return;
  __atomic_fetch_add(&signal[times_raised], 1, __ATOMIC_RELAXED);
  port::wake_sleepers(&signal[times_raised], for_all);
}

}  // namespace dz::native
