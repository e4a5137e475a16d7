// The port's functions for the capabilities that the target lacks. `dz` lets no program reach those that would matter,
// but all of `std` is compiled, and not every linker drops what is unused.
#include "port.h"

namespace dz::port {

#ifdef DZ_NO_HEAP
void* allocate(size_t, size_t) { return nullptr; }
void* reallocate(void*, size_t, size_t, size_t) { return nullptr; }
void release(void*) {}
#endif

#ifdef DZ_NO_PROCESS
const char* environment_value(const char*) { return nullptr; }
const char* executable_path() { return nullptr; }
#endif

#ifdef DZ_NO_CLOCK
uint64_t monotonic_nanos() { return 0; }
uint64_t unix_nanos() { return 0; }
void sleep_nanos(uint64_t) {}
#endif

#ifdef DZ_NO_FILES
bool path_status(const char*, PathStatus&) { return false; }
bool remove_file(const char*) { return false; }
bool rename_file(const char*, const char*) { return false; }
bool create_directory(const char*) { return false; }
bool remove_directory(const char*) { return false; }
void* open_directory(const char*) { return nullptr; }
bool read_directory(void*, const char*&) { return false; }
void close_directory(void*) {}
FILE* open_file(const char*, OpenMode) { return nullptr; }
bool seek_file(FILE*, int64_t) { return false; }
bool file_position(FILE*, uint64_t&) { return false; }
bool file_size(FILE*, uint64_t&) { return false; }
#endif

// Parallel loops then run in sequence, and locks and channels work until one would have to wait.
#ifdef DZ_NO_THREADS
bool start_thread(void*&, void (*)(void*, size_t), void*) { return false; }
bool join_thread(void*) { return false; }
size_t processor_count() { return 1; }
void sleep_while(uint32_t*, uint32_t) { panic_at("the only thread waits for another", "", 0); }
void wake_sleepers(uint32_t*, bool) {}
void lock_stream(FILE*) {}
void unlock_stream(FILE*) {}
#endif

}  // namespace dz::port
