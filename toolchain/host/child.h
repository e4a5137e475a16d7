// A program that runs while `dz` goes on working.
#pragma once

#include <memory>

#include "toolchain/host/descriptor.h"
#include "toolchain/host/process.h"
#include "toolchain/host/unfinished.h"

namespace dz::host {

class Child {
 public:
  // It has this process's output streams and the `inherited` descriptors. Without `is_fed` it has its input too.
  static llvm::ErrorOr<std::unique_ptr<Child>> start(llvm::ArrayRef<std::string> command,
                                                     const Environment& environment, llvm::ArrayRef<int> inherited,
                                                     bool is_fed);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Asks it to end, and after a while makes it.
  ~Child();

  // Has input once some child may have ended.
  static int alarm();
  // Nothing while it runs.
  std::optional<Ending> ending();

  // Gives its input as much as that takes now, and says how much.
  size_t feed(llvm::StringRef bytes) const;
  void end_input() { input_ = Descriptor(); }

 private:
  explicit Child(int process) : process_(process), running_(std::in_place, process) {}

  const int process_;
  std::optional<RunningChild> running_;
  std::optional<Ending> ending_;
  Descriptor input_;
  Descriptor unread_input_;  // while this is open, feeding a child that has ended raises no signal
};

inline constexpr int own_input = 0;
// What `dz`'s own input has now. Nothing at its end.
std::optional<std::string> read_own_input();

}  // namespace dz::host
