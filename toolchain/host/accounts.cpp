// `dz` has the C library linked in. To look a user up, that would load the system's own modules, which suit only the
// system's C library. LLVM does so to find a home folder, so here there is never such a user.
#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming): the C library's names
struct passwd;

extern "C" int getpwnam_r(const char*, passwd*, char*, size_t, passwd** found) {
  *found = nullptr;
  return 0;
}

extern "C" int getpwuid_r(uint32_t, passwd*, char*, size_t, passwd** found) {
  *found = nullptr;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
