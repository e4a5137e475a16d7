// The bodies of dz_native.h and dz_prelude.h: first those that need only ISO C, then the port to an operating system.
// An install has one file, in which each of the lines below is replaced by the part that it names.
// clang-format off
#include "native/support.h"
#include "native/port.h"
#include "native/heap.cpp"
#include "native/memory.cpp"
#include "native/tracking.cpp"
#include "native/hashes.cpp"
#include "native/text.cpp"
#include "native/number_text.cpp"
#include "native/parse_float.cpp"
#include "native/output.cpp"
#include "native/panics.cpp"
#include "native/traces.cpp"
#include "native/errors.cpp"
#include "native/atomics.cpp"
#include "native/waiting.cpp"
#include "native/threads.cpp"
#include "native/pool.cpp"
#include "native/process.cpp"
#include "native/clocks.cpp"
#include "native/files.cpp"
#include "native/absent.cpp"
#include "native/pages.cpp"
#ifdef __linux__
#include "native/stacks.cpp"
#endif

// ==== The port. A target may have its own in place of all that follows. ====

#if defined(_WIN32)
#include "native/ports/wide_text.h"
#include "native/ports/windows.cpp"
#include "native/ports/windows_files.cpp"
#elif defined(__unix__) || defined(__APPLE__) || defined(__wasi__)
#include "native/ports/posix.cpp"
#include "native/ports/posix_threads.cpp"
#else
#include "native/ports/iso_c.cpp"
#endif
