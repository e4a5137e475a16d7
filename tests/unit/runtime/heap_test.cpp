// The heap of small blocks.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>
#include <thread>
#include <vector>

#include "tests/unit/runtime/support.h"

// support.h declares these, but is for the runtime's own source alone.
namespace dz::native {
void reserve_heap();
void open_heap();
void close_heap();
}  // namespace dz::native

namespace dz::testing {
namespace {

// Runs `work` as one of a program's threads would.
void on_a_thread(const std::function<void()>& work) {
  [[maybe_unused]] static const bool is_reserved = (native::reserve_heap(), true);
  std::thread([&] {
    native::open_heap();
    work();
    native::close_heap();
  }).join();
}

using Blocks = std::vector<uint8_t*>;

Blocks allocate_many(size_t count, size_t size) {
  Blocks blocks(count);
  std::ranges::generate(blocks, [&] { return native::heap_allocate(size, 8, somewhere); });
  return blocks;
}

void free_all(const Blocks& blocks) { std::ranges::for_each(blocks, native::heap_free); }

void note_pages(const Blocks& blocks, std::set<uintptr_t>& pages) {
  for (const uint8_t* block : blocks) pages.insert(reinterpret_cast<uintptr_t>(block) >> 16U);
}

TEST(Heap, BlocksAreAlignedAndKeepTheirBytes) {
  struct Block {
    uint8_t* bytes = nullptr;
    size_t size = 0;
    size_t align = 1;
  };
  on_a_thread([] {
    std::vector<Block> blocks(4000);
    uint64_t state = 1;
    for (int step = 0; step < 60000; ++step) {
      const size_t index = draw(state) % blocks.size();
      Block& block = blocks[index];
      const auto mark = static_cast<uint8_t>(index);
      const size_t size = draw(state) % (size_t{2} << (draw(state) % 14));
      if (draw(state) % 2 == 0) {
        native::heap_free(block.bytes);
        block = {.align = size_t{1} << (draw(state) % 8)};
      }
      block.bytes = native::heap_reallocate(block.bytes, block.size, size, block.align, somewhere);
      const size_t kept = std::min(block.size, size);
      ASSERT_EQ(reinterpret_cast<uintptr_t>(block.bytes) % block.align, 0U);
      ASSERT_EQ(std::count(block.bytes, block.bytes + kept, mark), static_cast<ptrdiff_t>(kept));
      std::fill_n(block.bytes, block.size = size, mark);
    }
    for (const Block& block : blocks) native::heap_free(block.bytes);
  });
}

// Each round below takes 64 pages.
constexpr size_t round_bytes = size_t{4} << 20U;
constexpr size_t most_pages = 200;

TEST(Heap, PagesThatAreFreedServeOtherSizes) {
  std::set<uintptr_t> pages;
  on_a_thread([&] {
    for (size_t size = 64; size <= 1024; size += 64) {
      const Blocks blocks = allocate_many(round_bytes / size, size);
      note_pages(blocks, pages);
      free_all(blocks);
    }
  });
  EXPECT_LT(pages.size(), most_pages);
}

TEST(Heap, BlocksThatAnotherThreadFreesAreUsedAgain) {
  std::set<uintptr_t> pages;
  on_a_thread([&] {
    for (int round = 0; round < 16; ++round) {
      const Blocks blocks = allocate_many(round_bytes / 128, 128);
      note_pages(blocks, pages);
      std::thread([&] { free_all(blocks); }).join();
    }
  });
  EXPECT_LT(pages.size(), most_pages);
}

TEST(Heap, BlocksOutliveTheirThreadAndAreThenUsedAgain) {
  std::set<uintptr_t> pages;
  for (int round = 0; round < 16; ++round) {
    Blocks blocks;
    on_a_thread([&] { blocks = allocate_many(round_bytes / 128, 128); });
    note_pages(blocks, pages);
    free_all(blocks);
  }
  EXPECT_LT(pages.size(), most_pages);
}

}  // namespace
}  // namespace dz::testing
