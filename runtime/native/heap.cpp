// The heap of small blocks. memory.cpp passes what it cannot serve to the C library.
//
// One reserved range of addresses, the arena, is cut into pages. A page belongs to one thread and holds blocks of one
// size class, with no headers, and its record is found from a block's address. A thread takes all the free blocks of a
// page at once, so that allocating only pops a list, and a `Box` knows at compile time which. Freeing pushes the block
// on its page's list and counts down. When the count ends, a full page is worth using again, or a page is empty and can
// serve any class and thread. A block that another thread frees waits in a list of its owner's.
#include "port.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define DZ_SANITIZER_WATCHES_MALLOC
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define DZ_SANITIZER_WATCHES_MALLOC
#endif
#endif

namespace dz::native::small {

#if defined(__linux__) && !defined(DZ_NO_HEAP) && !defined(DZ_SANITIZER_WATCHES_MALLOC)
constexpr bool has_arena = sizeof(size_t) == 8;
#else
constexpr bool has_arena = false;
#endif

// Size classes: multiples of 8 up to 128, then four for each doubling. A size that is a multiple of an alignment has a
// class that is too, so all the blocks of that class are aligned.

constexpr size_t largest_block = 8192;
constexpr size_t class_count = 40;

// `last` is the offset of the block's last byte.
DZ_HELPER size_t class_of(size_t last) {
  if (last < 128) return last / 8;
  const uint32_t step = 29 - number::leading_zeros(static_cast<uint32_t>(last));
  return 4 * step - 8 + (last >> step);
}

constexpr size_t block_bytes(size_t size_class) {
  return size_class < 16 ? 8 * (size_class + 1) : (size_class % 4 + 5) << (size_class / 4 + 1);
}
static_assert(block_bytes(class_count - 1) == largest_block);

constexpr size_t page_bytes = size_t{64} << 10;
constexpr size_t carved_bytes = 4096;             // a page is cut into blocks this much at a time, to touch no more
constexpr size_t growth_bytes = size_t{2} << 20;  // a huge page
constexpr size_t huge_from = size_t{8} << 20;     // before this, a huge page would be much of the program's memory
constexpr uint64_t arena_bytes = uint64_t{64} << 30;

struct FreeBlock {
  FreeBlock* next;
};

struct Heap;

struct alignas(64) Page {
  enum class State : uint8_t { current, full, partial };

  FreeBlock* free;
  Heap* owner;
  uint32_t countdown;  // the frees until its state changes
  uint32_t carved;     // blocks
  uint32_t capacity;
  uint8_t size_class;
  State state;
  Page* next;
  Page* previous;

  // With fewer free blocks than this, it is not worth allocating from.
  uint32_t useful_count() const { return capacity / 16 + 1; }
};

// It outlives its thread, whose blocks may, and goes to the next thread that starts.
struct Heap {
  Page* current[class_count];
  Page* partial[class_count];
  Heap* next_closed;
  FreeBlock* returned;  // by other threads
};

struct ThreadState {
  FreeBlock* ready[class_count];  // taken from the current pages
  Heap* heap;
};
DZ_THREAD_LOCAL ThreadState thread;

// Set before any other thread starts. It stays empty in a library, and where the C library must serve every block.
struct Arena {
  uint8_t* start;
  size_t size;
  Page* pages;
} arena;

struct Pool {
  Lock lock;
  size_t page_count;  // those that have ever been used
  size_t committed;   // bytes
  Page* idle;         // empty, and still in memory
  Page* released;     // empty, and given back to the system
  size_t idle_count;
  size_t used_count;
  size_t large_bytes;  // in the C library's blocks; it changes without the lock
  size_t peak_bytes;   // of those and the used pages together
  Heap* closed;
} pool;

DZ_HELPER bool is_in_use() { return has_arena && arena.size != 0; }
DZ_HELPER size_t offset_of(const void* block) {
  return reinterpret_cast<size_t>(block) - reinterpret_cast<size_t>(arena.start);
}
DZ_HELPER bool owns(const void* block) { return has_arena && offset_of(block) < arena.size; }
DZ_HELPER Page& page_of(const void* block) { return arena.pages[offset_of(block) / page_bytes]; }

namespace {

uint8_t* start_of(const Page& page) { return arena.start + static_cast<size_t>(&page - arena.pages) * page_bytes; }

void push(Page*& list, Page& page) {
  page.previous = nullptr;
  page.next = list;
  if (list != nullptr) list->previous = &page;
  list = &page;
}

Page& remove(Page*& list, Page& page) {
  (page.previous != nullptr ? page.previous->next : list) = page.next;
  if (page.next != nullptr) page.next->previous = page.previous;
  return page;
}

// The pool

void reserve_arena() {
  const char* choice = port::environment_value("DZ_HEAP");
  if (choice != nullptr && strcmp(choice, "system") == 0) return;
  const Slice<uint8_t> range = reserve_pages(static_cast<size_t>(arena_bytes));
  const size_t table_bytes = (range.len / page_bytes * sizeof(Page) / page_bytes + 1) * page_bytes;
  if (range.len < table_bytes + 2 * growth_bytes || !commit_pages(range.ptr, table_bytes)) return;
  const size_t first = table_bytes + (0 - reinterpret_cast<size_t>(range.ptr + table_bytes)) % growth_bytes;
  arena = {range.ptr + first, (range.len - first) / growth_bytes * growth_bytes, cast<Page>(range.ptr)};
}

bool grow_arena() {
  uint8_t* end = arena.start + pool.committed;
  if (pool.committed == arena.size || !commit_pages(end, growth_bytes)) return false;
  if (pool.committed >= huge_from) prefer_huge_pages(end, growth_bytes);
  pool.committed += growth_bytes;
  return true;
}

size_t note_use() {
  const size_t used = pool.used_count * page_bytes + __atomic_load_n(&pool.large_bytes, __ATOMIC_RELAXED);
  pool.peak_bytes = number::max(pool.peak_bytes, used);
  return used;
}

Page* take_empty_page(bool may_grow) {
  const Holding holding(pool.lock);
  Page* page = nullptr;
  if (pool.idle != nullptr) {
    page = &remove(pool.idle, *pool.idle);
    --pool.idle_count;
  } else if (pool.released != nullptr) {
    page = &remove(pool.released, *pool.released);
  } else if (pool.page_count * page_bytes < pool.committed || (may_grow && grow_arena())) {
    page = &arena.pages[pool.page_count++];
  } else {
    return nullptr;
  }
  ++pool.used_count;
  note_use();
  return page;
}

void give_up(Page& page) {
  const Holding holding(pool.lock);
  push(pool.idle, page);
  ++pool.idle_count;
  --pool.used_count;
}

// Freeing

DZ_NOINLINE void end_countdown(Page& page) {
  Page*& partial = page.owner->partial[page.size_class];
  if (page.state == Page::State::partial) {
    give_up(remove(partial, page));
    return;
  }
  page.state = Page::State::partial;
  page.countdown = page.capacity - page.useful_count();
  push(partial, page);
}

DZ_HELPER void put_back(Page& page, FreeBlock* block) {
  block->next = page.free;
  page.free = block;
  if (__builtin_expect(--page.countdown == 0, 0)) end_countdown(page);
}

void put_back_all(FreeBlock* list) {
  while (FreeBlock* block = list) {
    list = block->next;
    put_back(page_of(block), block);
  }
}

DZ_NOINLINE void return_to(Heap& owner, FreeBlock* block) {
  block->next = __atomic_load_n(&owner.returned, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&owner.returned, &block->next, block, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

void take_back_returned(Heap& heap) {
  if (__atomic_load_n(&heap.returned, __ATOMIC_RELAXED) == nullptr) return;
  put_back_all(__atomic_exchange_n(&heap.returned, nullptr, __ATOMIC_ACQUIRE));
}

// Threads that end

void shelve(Heap& heap) {
  take_back_returned(heap);
  const Holding holding(pool.lock);
  heap.next_closed = pool.closed;
  pool.closed = &heap;
}

// What a thread built before it ended may since have been freed.
void sweep_closed_heaps() {
  Heap* next = nullptr;
  {
    const Holding holding(pool.lock);
    next = pool.closed;
    pool.closed = nullptr;
  }
  while (Heap* heap = next) {
    next = heap->next_closed;
    shelve(*heap);
  }
}

// Allocating. A current page counts down from one more than the blocks that are out, and so never reaches zero.

FreeBlock* take_free_blocks(Page& page) {
  FreeBlock* list = page.free;
  page.free = nullptr;
  page.countdown = page.carved + 1;
  return list;
}

void carve(Page& page) {
  const size_t size = block_bytes(page.size_class);
  const uint32_t count = number::min(page.capacity - page.carved, static_cast<uint32_t>(carved_bytes / size + 1));
  uint8_t* first = start_of(page) + page.carved * size;
  uint8_t* last = first + (count - 1) * size;
  for (uint8_t* block = first; block != last; block += size) obj<FreeBlock>(block).next = cast<FreeBlock>(block + size);
  obj<FreeBlock>(last).next = page.free;
  page.free = cast<FreeBlock>(first);
  page.carved += count;
}

// False if the page has too little left, and has been set aside.
bool replenish(Page& page) {
  const uint32_t free_count = page.carved + 1 - page.countdown;
  if (page.carved < page.capacity) {
    if (free_count * block_bytes(page.size_class) < carved_bytes / 2) carve(page);
    return true;
  }
  if (free_count >= page.useful_count()) return true;
  page.state = Page::State::full;
  page.countdown = page.useful_count() - free_count;
  return false;
}

Page* next_page(Heap& heap, size_t size_class) {
  if (Page* page = heap.partial[size_class]) {
    remove(heap.partial[size_class], *page).state = Page::State::current;
    return page;
  }
  Page* page = take_empty_page(false);
  if (page == nullptr) {
    sweep_closed_heaps();
    page = take_empty_page(true);
  }
  if (page == nullptr) return nullptr;
  *page = {};
  page->owner = &heap;
  page->size_class = static_cast<uint8_t>(size_class);
  page->capacity = static_cast<uint32_t>(page_bytes / block_bytes(size_class));
  carve(*page);
  return page;
}

}  // namespace

// Null if the thread has no block ready.
DZ_HELPER uint8_t* pop(size_t size_class) {
  FreeBlock* block = has_arena ? thread.ready[size_class] : nullptr;
  if (block != nullptr) thread.ready[size_class] = block->next;
  return cast<uint8_t>(block);
}

// Null if the thread has no heap, or the arena is full.
uint8_t* refill_and_pop(size_t size_class) {
  Heap* heap = thread.heap;
  if (!has_arena || heap == nullptr) return nullptr;
  take_back_returned(*heap);
  Page*& page = heap->current[size_class];
  if (page == nullptr || !replenish(*page)) page = next_page(*heap, size_class);
  if (page != nullptr) thread.ready[size_class] = take_free_blocks(*page);
  return pop(size_class);
}

DZ_HELPER void release(uint8_t* block) {
  Page& page = page_of(block);
  if (__builtin_expect(page.owner == thread.heap, 1)) {
    put_back(page, cast<FreeBlock>(block));
  } else {
    return_to(*page.owner, cast<FreeBlock>(block));
  }
}

// Idle pages cannot serve a large block. They go back to the system only where they would raise the program's peak, so
// work that repeats does not fault them in again and again.
void note_large_block(uint8_t* block) {
  const size_t size = !is_in_use() ? 0 : size_of_c_block(block);
  if (size < page_bytes) return;
  if (size >= 2 * growth_bytes) prefer_huge_pages(block, size);
  __atomic_add_fetch(&pool.large_bytes, size, __ATOMIC_RELAXED);
  const Holding holding(pool.lock);
  const size_t used = note_use();
  for (; pool.idle_count * page_bytes > pool.peak_bytes + pool.peak_bytes / 16 - used; --pool.idle_count) {
    Page& page = remove(pool.idle, *pool.idle);
    release_pages(start_of(page), page_bytes);
    push(pool.released, page);
  }
}

void forget_large_block(uint8_t* block) {
  const size_t size = !is_in_use() ? 0 : size_of_c_block(block);
  if (size >= page_bytes) __atomic_sub_fetch(&pool.large_bytes, size, __ATOMIC_RELAXED);
}

}  // namespace dz::native::small

namespace dz::native {

void reserve_heap() {
  if (small::has_arena) small::reserve_arena();
}

void open_heap() {
  using namespace small;
  if (!is_in_use()) return;
  const Holding holding(pool.lock);
  if (pool.closed != nullptr) {
    thread.heap = pool.closed;
    pool.closed = pool.closed->next_closed;
  } else if (void* block = port::allocate(sizeof(Heap), alignof(Heap))) {
    thread.heap = new (raw_at(block)) Heap{};
  }
}

void close_heap() {
  using namespace small;
  if (!has_arena || thread.heap == nullptr) return;
  for (FreeBlock* list : thread.ready) put_back_all(list);
  shelve(*thread.heap);
  thread = {};
}

}  // namespace dz::native
