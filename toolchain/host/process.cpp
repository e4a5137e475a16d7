#include "toolchain/host/process.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

namespace dz::host {
namespace {

std::atomic<pid_t> foreground_child;

std::vector<char*> null_terminated(llvm::ArrayRef<std::string> strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

llvm::ErrorOr<pid_t> spawn(llvm::ArrayRef<std::string> command, const Environment& environment,
                           const posix_spawn_file_actions_t* actions) {
  std::signal(SIGCHLD, SIG_DFL);  // while it is ignored, a child's status is thrown away
  pid_t child = 0;
  const int error = posix_spawn(&child, command.front().c_str(), actions, nullptr, null_terminated(command).data(),
                                null_terminated(environment.entries()).data());
  if (error != 0) return std::error_code(error, std::generic_category());
  return child;
}

Ending wait_for(pid_t child) {
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
}

// The terminal signals the child itself. What another process sends to `dz` is passed on.
void forward_signal(int number, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_KERNEL) kill(foreground_child, number);
}

}  // namespace

std::string Ending::text() const { return signal != 0 ? strsignal(signal) : "exit status " + std::to_string(status); }

bool Ending::is_unexplained() const { return !llvm::is_contained({0, SIGABRT, SIGINT, SIGPIPE, SIGTERM}, signal); }

llvm::ErrorOr<Captured> run_captured(llvm::ArrayRef<std::string> command, const Environment& environment) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return llvm::errnoAsErrorCode();
  const llvm::scope_exit close_pipe([&] { close(ends[0]); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  const llvm::ErrorOr<pid_t> child = spawn(command, environment, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (!child) return child.getError();

  Captured captured;
  std::array<char, 4096> buffer{};
  ssize_t count = 0;
  while ((count = llvm::sys::RetryAfterSignal(-1, read, ends[0], buffer.data(), buffer.size())) > 0) {
    captured.output.append(buffer.data(), count);
  }
  captured.ending = wait_for(*child);
  return captured;
}

llvm::ErrorOr<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const Environment& environment,
                                        llvm::function_ref<void()> started) {
  const llvm::ErrorOr<pid_t> child = spawn(command, environment, nullptr);
  if (!child) return child.getError();
  foreground_child = *child;
  struct sigaction action{};
  action.sa_sigaction = forward_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
  started();
  return wait_for(*child);
}

}  // namespace dz::host
