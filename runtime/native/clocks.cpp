// The clocks, and sleeping.
#include "port.h"

namespace dz::native {

uint64_t monotonic_nanos() { return port::monotonic_nanos(); }

uint64_t unix_nanos() { return port::unix_nanos(); }

void sleep_nanos(uint64_t nanos) { port::sleep_nanos(nanos); }

}  // namespace dz::native
