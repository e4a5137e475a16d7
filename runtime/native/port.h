// The porting layer: all that `std` needs beyond ISO C. A port defines the groups of the capabilities that its target
// grants. For each of the others DZ_NO_<CAPABILITY> is defined, and absent.cpp stands in.
#pragma once

#include "support.h"

#include <stdio.h>

namespace dz::port {

// Called first of all. It may replace the arguments, which `std` takes to be UTF-8.
void start(int& argc, char**& argv);

// heap. `align` is a power of two, `size` is never 0, and null means that there is no memory.

void* allocate(size_t size, size_t align);
void* reallocate(void* block, size_t old_size, size_t new_size, size_t align);
void release(void* block);

// process. Each gives null if there is none, and its text need last only until the thread's next call.

const char* environment_value(const char* name);
const char* executable_path();

// clock

uint64_t monotonic_nanos();
uint64_t unix_nanos();
void sleep_nanos(uint64_t nanos);

// files. A path is UTF-8. A call that fails gives false or null, and sets `errno`.

struct PathStatus {
  bool is_file;
  bool is_directory;
  uint64_t modified;  // as `unix_nanos` would have it
};
enum class OpenMode : uint8_t { read, write, append, read_and_write };

bool path_status(const char* path, PathStatus& status);
bool remove_file(const char* path);
bool rename_file(const char* from, const char* to);  // in one step, and in place of any file at `to`
bool create_directory(const char* path);
bool remove_directory(const char* path);
void* open_directory(const char* path);
bool read_directory(void* directory, const char*& name);  // a null name is the end
void close_directory(void* directory);
FILE* open_file(const char* path, OpenMode mode);  // binary, and never a directory
bool seek_file(FILE* file, int64_t position);
bool file_position(FILE* file, uint64_t& position);
bool file_size(FILE* file, uint64_t& size);

// threads

// The least that a thread gets, so that code which runs on the main thread fits any other.
inline constexpr size_t thread_stack_size = size_t{8} << 20;

// Calls `run` on a new thread, with the size of its stack.
bool start_thread(void*& handle, void (*run)(void* argument, size_t stack_size), void* argument);
bool join_thread(void* handle);  // false if it is this one
size_t processor_count();
// Sleeps unless the word has changed, and may wake for no reason. The second wakes at least one, or all, who sleep so.
void sleep_while(uint32_t* word, uint32_t value);
void wake_sleepers(uint32_t* word, bool all);
// A thread may lock a stream again while it holds it.
void lock_stream(FILE* stream);
void unlock_stream(FILE* stream);

}  // namespace dz::port
