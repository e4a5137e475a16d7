// Locks and signals. They are plain words, so that a value that holds one can be moved as bytes and needs no drop.
#include "support.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace dz::native {
namespace {

// Sleeps unless the word has changed. It may wake for no reason.
void sleep_while(uint32_t* word, uint32_t value) { syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nullptr); }

void wake_sleepers(uint32_t* word, int32_t count) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count); }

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
    sleep_while(word, locked_with_sleepers);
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
  if (__atomic_exchange_n(word, unlocked, __ATOMIC_RELEASE) == locked_with_sleepers) wake_sleepers(word, 1);
}

void await_signal(uint32_t* signal, const uint32_t* lock) {
  const uint32_t seen = signal[times_raised];
  ++signal[sleeper_count];
  release_lock(lock);
  sleep_while(&signal[times_raised], seen);
  acquire_lock(lock);
  --signal[sleeper_count];
}

void raise_signal(uint32_t* signal, bool for_all) {
  if (signal[sleeper_count] == 0) return;
  __atomic_fetch_add(&signal[times_raised], 1, __ATOMIC_RELAXED);
  wake_sleepers(&signal[times_raised], for_all ? number::greatest<int32_t> : 1);
}

}  // namespace dz::native
