// The pool of workers, and the locks and signals beneath it.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>
#include <vector>

#include "tests/unit/runtime/support.h"

namespace dz::testing {
namespace {

constexpr size_t thread_count = 4;

class Pool : public ::testing::Test {
 protected:
  static void SetUpTestSuite() { setenv("DZ_THREADS", std::to_string(thread_count).c_str(), 1); }

  template <class Pass>
  static void for_each(size_t count, Pass pass) {
    const auto run = [](void* captures, size_t start, size_t end) {
      for (size_t i = start; i < end; ++i) obj<Pass>(captures)(i);
    };
    native::run_on_pool(count, {run, &pass});
  }

  static uint64_t fibonacci(uint64_t n) {
    if (n < 2) return n;
    uint64_t halves[2] = {};
    for_each(2, [&](size_t i) { halves[i] = fibonacci(n - 1 - i); });
    return halves[0] + halves[1];
  }
};

TEST_F(Pool, RunsEachPassOnce) {
  for (const size_t count : {0, 1, 2, 3, 255, 513, 100003}) {
    std::vector<int> visits(count);
    for_each(count, [&](size_t i) { ++visits[i]; });
    EXPECT_EQ(visits, std::vector<int>(count, 1)) << count;
  }
}

// Each of the first passes waits for all the others, so this ends only if no thread has claimed two of them.
TEST_F(Pool, SharesOutDearPassesThatComeFirst) {
  std::atomic<size_t> begun = 0;
  for_each(100000, [&](size_t i) {
    if (i >= thread_count) return;
    ++begun;
    while (begun < thread_count) std::this_thread::yield();
  });
  EXPECT_EQ(begun, thread_count);
}

TEST_F(Pool, JobsNest) { EXPECT_EQ(fibonacci(21), 10946U); }

// An owner that took up another pass of the outer loop while it waited would lock twice, and never end.
TEST_F(Pool, AnOwnerMayHoldALockWhileItWaits) {
  uint32_t lock = 0;
  size_t total = 0;
  for_each(200, [&](size_t) {
    native::acquire_lock(&lock);
    std::atomic<size_t> inner = 0;
    for_each(8, [&](size_t) {
      std::this_thread::yield();
      ++inner;
    });
    total += inner;
    native::release_lock(&lock);
  });
  EXPECT_EQ(total, 1600U);
}

TEST_F(Pool, SeveralThreadsOwnJobsAtOnce) {
  std::vector<uint64_t> results(3);
  {
    std::vector<std::jthread> owners;
    owners.reserve(results.size());
    for (uint64_t& result : results) owners.emplace_back([&result] { result = fibonacci(16); });
  }
  EXPECT_EQ(results, std::vector<uint64_t>(3, 987));
}

TEST(Signals, TwoThreadsTakeTurns) {
  uint32_t lock = 0;
  uint32_t signal[2] = {};
  size_t turn = 0;
  const auto play = [&](size_t side) {
    native::acquire_lock(&lock);
    for (int round = 0; round < 500; ++round) {
      while (turn % 2 != side) native::await_signal(signal, &lock);
      ++turn;
      native::raise_signal(signal, false);
    }
    native::release_lock(&lock);
  };
  std::thread other(play, 1);
  play(0);
  other.join();
  EXPECT_EQ(turn, 1000U);
}

}  // namespace
}  // namespace dz::testing
