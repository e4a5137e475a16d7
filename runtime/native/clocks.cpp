// The clocks, and sleeping.
#include "support.h"

#include <errno.h>
#include <time.h>

namespace dz::native {
namespace {

constexpr uint64_t nanos_per_second = 1000000000;

uint64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return nanos_of(time);
}

}  // namespace

uint64_t nanos_of(const timespec& time) {
  if (time.tv_sec < 0) return 0;
  return static_cast<uint64_t>(time.tv_sec) * nanos_per_second + static_cast<uint64_t>(time.tv_nsec);
}

uint64_t monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

uint64_t unix_nanos() { return read_clock(CLOCK_REALTIME); }

void sleep_nanos(uint64_t nanos) {
  timespec left{};
  left.tv_sec = static_cast<time_t>(number::min(nanos / nanos_per_second, number::greatest<time_t>));
  left.tv_nsec = static_cast<long>(nanos % nanos_per_second);
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

}  // namespace dz::native
