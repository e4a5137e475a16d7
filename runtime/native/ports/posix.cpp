// The port to Linux, macOS, WASI and their kin, but for threads.
#include "../port.h"

#include <dirent.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
extern "C" int _NSGetExecutablePath(char* buffer, uint32_t* size);
#endif

namespace dz::port {

// WASI has no working folder, so its C library keeps one, which starts as the root.
void start(int&, char**&) {
#ifdef __wasi__
  if (const char* folder = getenv("PWD")) chdir(folder);
#endif
}

#ifndef DZ_NO_HEAP
// Some C libraries align a block no further than its size.
static bool malloc_aligns(size_t size, size_t align) { return align <= alignof(max_align_t) && align <= size; }

void* allocate(size_t size, size_t align) {
  if (malloc_aligns(size, align)) return malloc(size);
  void* block = nullptr;
  return posix_memalign(&block, number::max(align, sizeof block), size) == 0 ? block : nullptr;
}

void* reallocate(void* block, size_t old_size, size_t new_size, size_t align) {
  return malloc_aligns(new_size, align) ? realloc(block, new_size)
                                        : native::reallocate_by_moving(block, old_size, new_size, align);
}

void release(void* block) { free(block); }
#endif

#ifndef DZ_NO_PROCESS
const char* environment_value(const char* name) { return getenv(name); }

const char* executable_path() {
#if defined(__linux__) || defined(__APPLE__)
  static thread_local char* latest;
  free(latest);
#ifdef __APPLE__
  char started_as[4096];
  uint32_t size = sizeof started_as;
  return latest = _NSGetExecutablePath(started_as, &size) == 0 ? realpath(started_as, nullptr) : nullptr;
#else
  return latest = realpath("/proc/self/exe", nullptr);
#endif
#else
  return nullptr;
#endif
}
#endif

constexpr uint64_t nanos_per_second = 1000000000;

inline uint64_t nanos_of(const timespec& time) {
  if (time.tv_sec < 0) return 0;
  return static_cast<uint64_t>(time.tv_sec) * nanos_per_second + static_cast<uint64_t>(time.tv_nsec);
}

#ifndef DZ_NO_CLOCK
static uint64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return nanos_of(time);
}

uint64_t monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

uint64_t unix_nanos() { return read_clock(CLOCK_REALTIME); }

void sleep_nanos(uint64_t nanos) {
  timespec left{};
  left.tv_sec = static_cast<time_t>(number::min(nanos / nanos_per_second, number::greatest<time_t>));
  left.tv_nsec = static_cast<long>(nanos % nanos_per_second);
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}
#endif

#ifndef DZ_NO_FILES
bool path_status(const char* path, PathStatus& status) {
  struct stat info{};
  if (stat(path, &info) != 0) return false;
#ifdef __APPLE__
  const timespec& modified = info.st_mtimespec;
#else
  const timespec& modified = info.st_mtim;
#endif
  status = {S_ISREG(info.st_mode), S_ISDIR(info.st_mode), nanos_of(modified)};
  return true;
}

bool remove_file(const char* path) { return unlink(path) == 0; }

bool rename_file(const char* from, const char* to) { return rename(from, to) == 0; }

bool create_directory(const char* path) { return mkdir(path, 0777) == 0; }

bool remove_directory(const char* path) { return rmdir(path) == 0; }

void* open_directory(const char* path) { return opendir(path); }

bool read_directory(void* directory, const char*& name) {
  errno = 0;
  const dirent* entry = readdir(static_cast<DIR*>(directory));
  name = entry == nullptr ? nullptr : entry->d_name;
  return entry != nullptr || errno == 0;
}

void close_directory(void* directory) { closedir(static_cast<DIR*>(directory)); }

FILE* open_file(const char* path, OpenMode mode) {
  static constexpr char modes[][5] = {"rbe", "wbe", "abe", "r+be"};  // a child process inherits none
  FILE* file = fopen(path, modes[static_cast<size_t>(mode)]);
  struct stat info{};
  if (file == nullptr || fstat(fileno(file), &info) != 0 || !S_ISDIR(info.st_mode)) return file;
  fclose(file);
  errno = EISDIR;
  return nullptr;
}

bool seek_file(FILE* file, int64_t position) { return fseeko(file, position, SEEK_SET) == 0; }

bool file_position(FILE* file, uint64_t& position) {
  const off_t offset = ftello(file);
  position = static_cast<uint64_t>(offset);
  return offset >= 0;
}

bool file_size(FILE* file, uint64_t& size) {
  struct stat info{};
  const bool succeeded = fflush(file) == 0 && fstat(fileno(file), &info) == 0;
  size = static_cast<uint64_t>(info.st_size);
  return succeeded;
}
#endif

}  // namespace dz::port
