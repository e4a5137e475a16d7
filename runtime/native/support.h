// What the parts of dz_native.cpp share. Each includes it first, since it chooses the C library's features.
#pragma once

// The same large files and clocks on every target, and `memmem`.
#define _FILE_OFFSET_BITS 64
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <string.h>

#define DZ_DEFINES_NATIVE
#include "../dz_native.h"
#include "../dz_prelude.h"

// Thread-local storage needs a system's help, and one thread can do without.
#ifdef DZ_NO_THREADS
#define thread_local
#endif

namespace dz {

inline Str str_of(const char* text) { return {reinterpret_cast<const uint8_t*>(text), strlen(text)}; }

inline Str str_between(const uint8_t* begin, const uint8_t* end) { return {begin, static_cast<size_t>(end - begin)}; }

inline bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

// The greatest power of five that fits a word.
constexpr int most_fives = 27;

inline uint64_t power_of_five(int exponent) {
  static constexpr auto powers = [] {
    Array<uint64_t, most_fives + 1> table{{1}};
    for (int i = 1; i <= most_fives; ++i) table.items[i] = 5 * table.items[i - 1];
    return table;
  }();
  return powers.items[exponent];
}

// Appends as much of `text` as fits.
template <size_t Capacity>
void append_clipped(uint8_t (&buffer)[Capacity], size_t& length, Str text) {
  const size_t count = number::min(text.len, Capacity - length);
  native::copy_text(buffer + length, {text.ptr, count});
  length += count;
}

// `memmem`, where the C library has it. The needle is not empty.
inline const void* find_bytes(Str text, Str needle) {
#if defined(__unix__) || defined(__APPLE__) || defined(__wasi__)
  return memmem(text.ptr, text.len, needle.ptr, needle.len);
#else
  for (const uint8_t *at = text.ptr, *end = at + text.len; str_between(at, end).len >= needle.len; ++at) {
    at = cast<uint8_t>(memchr(at, needle.ptr[0], str_between(at, end).len - needle.len + 1));
    if (at == nullptr || memcmp(at, needle.ptr, needle.len) == 0) return at;
  }
  return nullptr;
#endif
}

// At most `limit` bytes of `text`, ending at a character boundary.
inline Str cut_to(Str text, size_t limit) {
  if (text.len <= limit) return text;
  while (limit > 0 && is_continuation(text.ptr[limit])) --limit;
  return {text.ptr, limit};
}

}  // namespace dz

namespace dz::native {

// C would take a name with a zero byte in it for a different, shorter one.
inline bool holds_zero(Str name) { return memchr(name.ptr, 0, name.len) != nullptr; }

inline const char* c_name(Str name) { return reinterpret_cast<const char*>(name.ptr); }

// Zero is the initial state of both of these, so a static one needs no constructor.
struct Lock {
  uint32_t word;
};
struct Signal {
  uint32_t words[2];

  void await(Lock& held) { await_signal(words, &held.word); }
  void raise_for_one() { raise_signal(words, false); }
  void raise_for_all() { raise_signal(words, true); }
};

class Holding {
 public:
  explicit Holding(Lock& lock) : lock_(lock) { acquire_lock(&lock.word); }
  Holding(const Holding&) = delete;
  ~Holding() { release_lock(&lock_.word); }

 private:
  Lock& lock_;
};

// For a port that has no futex, and lets the sleepers on all words share a few conditions.
constexpr size_t bed_count = 61;
inline size_t bed_of(const uint32_t* word) { return reinterpret_cast<size_t>(word) % bed_count; }

// memory.cpp. The first is a `port::reallocate` for a port that has no better.
void* reallocate_by_moving(void* block, size_t old_size, size_t new_size, size_t align);
[[noreturn]] DZ_COLD void out_of_memory(size_t size, SourceLocation at);

// pages.cpp. An address range is reserved, and then committed part by part. `reserve_pages` may give less, or nothing.
Slice<uint8_t> reserve_pages(size_t size);
bool commit_pages(uint8_t* start, size_t size);
void prefer_huge_pages(uint8_t* start, size_t size);
size_t size_of_c_block(uint8_t* block);

// heap.cpp. After the first, a thread takes its small blocks from pages of its own between the other two.
void reserve_heap();
void open_heap();
void close_heap();

// tracking.cpp
void report_leaks();

// output.cpp: writes what this thread has held back, and frees its buffers.
void close_output();

// panics.cpp
void prepare_panics();

// traces.cpp. Only the first call prints.
void print_stack_trace();
bool has_printed_stack_trace();

// threads.cpp. A worker belongs to the pool. It is null if the system refuses one.
uint8_t* start_worker(void (*run)(uint8_t*));
bool has_spawned_threads();
void await_spawned_threads();

// pool.cpp. Once the workers have been stopped, every loop runs on the thread that starts it.
void stop_workers();
bool is_in_parallel_work();
bool is_pool_busy();  // with the work of any thread

// stacks.cpp. The second calls `run` on a new thread, whose stack has `size` bytes.
#ifdef __linux__
void watch_main_stack();
void run_on_watched_stack(size_t size, void (*run)(uint8_t*), uint8_t* data);
#else
inline void watch_main_stack() {}
inline void run_on_watched_stack(size_t /*size*/, void (*run)(uint8_t*), uint8_t* data) { run(data); }
#endif

// process.cpp: only one thread may end the program, so on any later one this never returns.
void claim_the_end();

}  // namespace dz::native
