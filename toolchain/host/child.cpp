#include "toolchain/host/child.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace dz::host {
namespace {

std::atomic<int> alarm_descriptor = -1;

void sound_alarm(int /*signal*/) {
  const int error = errno;
  eventfd_write(alarm_descriptor, 1);
  errno = error;
}

// Starting any other program puts the signal back as it was, so this is done before each look.
void listen_for_endings() {
  if (alarm_descriptor < 0) alarm_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action{};
  action.sa_handler = sound_alarm;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  sigaction(SIGCHLD, &action, nullptr);
}

std::vector<char*> as_c_strings(llvm::ArrayRef<std::string> strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

llvm::ErrorOr<std::unique_ptr<Child>> Child::start(llvm::ArrayRef<std::string> command, const Environment& environment,
                                                   llvm::ArrayRef<int> inherited, bool is_fed) {
  std::array<int, 2> ends = {-1, -1};
  if (is_fed && pipe2(ends.data(), O_CLOEXEC) != 0) return llvm::errnoAsErrorCode();
  Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  listen_for_endings();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (is_fed) posix_spawn_file_actions_adddup2(&actions, reader.number(), STDIN_FILENO);
  for (const int descriptor : inherited) posix_spawn_file_actions_adddup2(&actions, descriptor, descriptor);
  pid_t process = 0;
  const int error = posix_spawn(&process, command.front().c_str(), &actions, nullptr, as_c_strings(command).data(),
                                as_c_strings(environment.entries()).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::error_code(error, std::generic_category());

  std::unique_ptr<Child> child(new Child(process));
  if (is_fed) fcntl(writer.number(), F_SETFL, O_NONBLOCK);
  child->input_ = std::move(writer);
  child->unread_input_ = std::move(reader);
  return child;
}

Child::~Child() {
  if (ending()) return;
  kill(process_, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (!ending() && std::chrono::steady_clock::now() < deadline)
    wait_for_input(alarm(), std::chrono::milliseconds(20));
  if (ending_) return;
  kill(process_, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, process_, nullptr, 0);
}

int Child::alarm() { return alarm_descriptor; }

std::optional<Ending> Child::ending() {
  listen_for_endings();
  eventfd_t count = 0;
  eventfd_read(alarm_descriptor, &count);
  if (int status = 0; !ending_ && waitpid(process_, &status, WNOHANG) == process_) {
    ending_ = WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
    running_.reset();
  }
  return ending_;
}

size_t Child::feed(llvm::StringRef bytes) const {
  return std::max<ssize_t>(write(input_.number(), bytes.data(), bytes.size()), 0);
}

std::optional<std::string> read_own_input() {
  std::array<char, 4096> buffer;
  const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0 && errno == EAGAIN) return "";
  return count > 0 ? std::optional(std::string(buffer.data(), count)) : std::nullopt;
}

}  // namespace dz::host
