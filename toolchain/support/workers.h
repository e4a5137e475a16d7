// The one thread pool, which the frontend and the C++ compiler share.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/ThreadPool.h>

namespace dz::tool {

class Workers {
 public:
  // `jobs` is how many tasks may run at once; 0 means one for each processor.
  explicit Workers(unsigned jobs) : pool_(llvm::hardware_concurrency(jobs)) {}

  unsigned jobs() const { return pool_.getMaxConcurrency(); }
  // Runs the two at once, unless only one job is allowed. `main` may itself use these workers.
  llvm::Error beside(llvm::function_ref<llvm::Error()> main, llvm::function_ref<llvm::Error()> side);
  // Calls `task` for each index below `count`, starting them in order, and returns when all are done.
  // The caller works too, so a single task starts no thread.
  void for_each(size_t count, llvm::function_ref<void(size_t)> task);
  // The same, but no task starts after one has failed. The error is that of the lowest index.
  llvm::Error try_for_each(size_t count, llvm::function_ref<llvm::Error(size_t)> task);

 private:
  llvm::StdThreadPool pool_;
};

}  // namespace dz::tool
