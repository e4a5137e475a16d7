// `--track-memory`: a record of every block of the heap, to report leaks and bad frees, and for `check_trusted`.
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

namespace dz::native {
namespace {

struct Position {
  const char* file;
  unsigned line;
};

// The latest allocation at an address. It stays after a free, so that a second one can name the first.
struct Block {
  const uint8_t* address;  // null in an unused place of the table
  size_t size;
  size_t align;
  uint64_t serial;
  Position allocated;
  Position freed;      // no file while it is live
  uint64_t last_seen;  // by a walk of `watch_owned`
  bool is_shared;      // it has several owners, so no one of them can kill it

  bool is_live() const { return address != nullptr && freed.file == nullptr; }
};

// A freed block is kept from the C library for a while. Once its address is in use again, a second free looks valid.
constexpr size_t quarantine_places = size_t{1} << 14;
constexpr size_t quarantine_bytes = size_t{64} << 20;

struct Tracker {
  Lock lock;
  Block* table;  // open-addressed, and at most half full
  size_t places;
  size_t used;
  uint64_t serial;
  uint8_t** quarantine;  // a ring
  size_t oldest_freed;
  size_t freed_count;
  size_t freed_bytes;
} tracker;

// The tracker's own memory is not tracked. It is taken under the lock, so a failure cannot run a panic hook.
template <class T>
T* resized(T* items, size_t count) {
  void* block = realloc(items, count * sizeof(T));
  if (block != nullptr) return static_cast<T*>(block);
  fputs("out of memory while tracking allocations\n", stderr);
  abort();
}

Block& place_of(const void* address) {
  size_t at = static_cast<size_t>(hash_bits(reinterpret_cast<size_t>(address)));
  for (;; ++at) {
    Block& block = tracker.table[at & (tracker.places - 1)];
    if (block.address == address || block.address == nullptr) return block;
  }
}

Block* find_live(const void* address) {
  return tracker.places != 0 && place_of(address).is_live() ? &place_of(address) : nullptr;
}

void grow_table() {
  Block* old = tracker.table;
  const size_t old_places = tracker.places;
  tracker.places = number::max(2 * old_places, 1024);
  tracker.table = resized<Block>(nullptr, tracker.places);
  memset(tracker.table, 0, tracker.places * sizeof(Block));
  for (size_t i = 0; i < old_places; ++i) {
    if (old[i].address != nullptr) place_of(old[i].address) = old[i];
  }
  free(old);
}

void quarantine(uint8_t* address, size_t size) {
  if (tracker.quarantine == nullptr) tracker.quarantine = resized(tracker.quarantine, quarantine_places);
  tracker.quarantine[(tracker.oldest_freed + tracker.freed_count++) % quarantine_places] = address;
  tracker.freed_bytes += size;
  while (tracker.freed_count == quarantine_places || tracker.freed_bytes > quarantine_bytes) {
    uint8_t* oldest = tracker.quarantine[tracker.oldest_freed++ % quarantine_places];
    --tracker.freed_count;
    tracker.freed_bytes -= place_of(oldest).size;
    heap_free(oldest);
  }
}

template <class... Arguments>
[[noreturn]] void panic_about_block(SourceLocation at, const char* format, Arguments... arguments) {
  char message[2048];
  snprintf(message, sizeof message, format, arguments...);
  dz_panic(str_of(message), at);
}

// Called outside the lock, since a panic hook may allocate.
void require_live(const Block& block, SourceLocation at) {
  if (block.address == nullptr) {
    panic_about_block(at, "free of a pointer Allocators::Global never allocated, at %s:%u", at.file, at.line);
  }
  if (!block.is_live()) {
    panic_about_block(at, "double free at %s:%u; allocated at %s:%u and already freed at %s:%u", at.file, at.line,
                      block.allocated.file, block.allocated.line, block.freed.file, block.freed.line);
  }
}

Block copy_of_record(const void* address) { return tracker.places == 0 ? Block{} : place_of(address); }

// The blocks that a call must leave alone.
struct Watch {
  struct Entry {
    const uint8_t* address;
    uint64_t serial;
  };
  Entry* entries;
  size_t count;
  size_t capacity;
};

// The walk knows no types: a word that is the address of a live block is taken to own that block.
void add_blocks_owned_by(const Block& owner, Watch& watch) {
  if (owner.align < alignof(void*)) return;
  for (size_t at = 0; at + sizeof(void*) <= owner.size; at += sizeof(void*)) {
    Block* owned = find_live(load<const void*>(owner.address + at));
    if (owned == nullptr || owned->is_shared || owned->last_seen == owner.last_seen) continue;
    owned->last_seen = owner.last_seen;
    if (watch.count == watch.capacity) watch.entries = resized(watch.entries, watch.capacity = 2 * watch.count + 16);
    watch.entries[watch.count++] = {owned->address, owned->serial};
  }
}

}  // namespace

uint8_t* tracked_allocate(size_t size, size_t align, SourceLocation at) {
  uint8_t* address = heap_allocate(size, align, at);
  memset(address, 0xCD, size);  // so that no stale pointer lies in it
  const Holding holding(tracker.lock);
  if (2 * tracker.used >= tracker.places) grow_table();
  Block& block = place_of(address);
  if (block.address == nullptr) ++tracker.used;
  block = {address, size, align, ++tracker.serial, {at.file, at.line}, {}, 0, false};
  return address;
}

void tracked_free(uint8_t* block, SourceLocation at) {
  Block found{};
  {
    const Holding holding(tracker.lock);
    found = copy_of_record(block);
    if (found.is_live()) {
      place_of(block).freed = {at.file, at.line};
      memset(block, 0xDD, found.size);
      quarantine(block, found.size);
    }
  }
  require_live(found, at);
}

void check_tracked(const uint8_t* block, size_t size, size_t align, SourceLocation at) {
  Block found{};
  {
    const Holding holding(tracker.lock);
    found = copy_of_record(block);
  }
  require_live(found, at);
  if (found.size == size && found.align == align) return;
  panic_about_block(at, "free of %zu bytes (align %zu) at %s:%u, but %s:%u allocated %zu bytes (align %zu)", size,
                    align, at.file, at.line, found.allocated.file, found.allocated.line, found.size, found.align);
}

void track_as_shared(const uint8_t* block) {
  const Holding holding(tracker.lock);
  place_of(block).is_shared = true;
}

uint8_t* watch_owned(const void* elements) {
  const Holding holding(tracker.lock);
  Block* root = find_live(elements);
  if (root == nullptr) return nullptr;
  root->last_seen = ++tracker.serial;
  Watch& watch = *resized<Watch>(nullptr, 1) = {};
  add_blocks_owned_by(*root, watch);
  for (size_t i = 0; i < watch.count; ++i) add_blocks_owned_by(place_of(watch.entries[i].address), watch);
  return cast<uint8_t>(&watch);
}

bool owned_survive(uint8_t* watch) {
  if (watch == nullptr) return true;
  const Watch& watched = obj<Watch>(watch);
  const Holding holding(tracker.lock);
  bool survive = true;
  for (size_t i = 0; i < watched.count; ++i) {
    const Block* block = find_live(watched.entries[i].address);
    survive &= block != nullptr && block->serial == watched.entries[i].serial;
  }
  free(watched.entries);
  free(watch);
  return survive;
}

void report_leaks() {
  const Holding holding(tracker.lock);
  if (tracker.used == 0) return;
  Block* leaks = resized<Block>(nullptr, tracker.used);
  size_t count = 0;
  for (size_t i = 0; i < tracker.places; ++i) {
    if (tracker.table[i].is_live()) leaks[count++] = tracker.table[i];
  }
  qsort(leaks, count, sizeof(Block),
        [](const void* a, const void* b) -> int { return compare(obj<Block>(a).serial, obj<Block>(b).serial); });
  size_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    const Block& leak = leaks[i];
    fprintf(stderr, "leak: %zu bytes allocated at %s:%u\n", leak.size, leak.allocated.file, leak.allocated.line);
    total += leak.size;
  }
  if (count != 0) fprintf(stderr, "%zu allocations leaked, %zu bytes\n", count, total);
  free(leaks);
}

}  // namespace dz::native
