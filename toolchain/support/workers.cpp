#include "toolchain/support/workers.h"

#include <atomic>

#include "toolchain/host/crash.h"
#include "toolchain/host/resources.h"

namespace dz::tool {

void Workers::for_each(size_t count, llvm::function_ref<void(size_t)> task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    host::reserve_crash_stack();
    constexpr size_t tasks_per_advice = 32;
    for (size_t done = 0, index = next++; index < count; index = next++) {
      if (done++ % tasks_per_advice == 0) host::prefer_huge_pages();
      task(index);
    }
  };
  llvm::ThreadPoolTaskGroup helpers(pool_);
  for (size_t i = 1; i < std::min<size_t>(count, pool_.getMaxConcurrency()); ++i) helpers.async(work);
  work();
  helpers.wait();
}

llvm::Error Workers::beside(llvm::function_ref<llvm::Error()> main, llvm::function_ref<llvm::Error()> side) {
  if (jobs() == 1) {
    llvm::Error error = side();
    return error ? std::move(error) : main();
  }
  std::optional<llvm::Error> side_error;
  llvm::ThreadPoolTaskGroup helper(pool_);
  helper.async([&] {
    host::reserve_crash_stack();
    side_error.emplace(side());
  });
  llvm::Error error = main();
  helper.wait();
  if (!error) return std::move(*side_error);
  llvm::consumeError(std::move(*side_error));
  return error;
}

llvm::Error Workers::try_for_each(size_t count, llvm::function_ref<llvm::Error(size_t)> task) {
  std::mutex mutex;
  std::atomic<size_t> first_failed = count;
  std::optional<llvm::Error> first_error;
  for_each(count, [&](size_t index) {
    if (index > first_failed) return;
    llvm::Error error = task(index);
    if (!error) return;
    const std::scoped_lock lock(mutex);
    if (index > first_failed) {
      llvm::consumeError(std::move(error));
      return;
    }
    if (first_error) llvm::consumeError(std::move(*first_error));
    first_error.emplace(std::move(error));
    first_failed = index;
  });
  return first_error ? std::move(*first_error) : llvm::Error::success();
}

}  // namespace dz::tool
