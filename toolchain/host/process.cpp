#include "toolchain/host/process.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

#include "toolchain/host/unfinished.h"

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

// Nothing only under WNOHANG, while the child runs.
std::optional<Ending> wait_for(pid_t child, int options = 0) {
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, options) == 0) return std::nullopt;
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
}

class Pipe {
 public:
  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_reader();
    close_writer();
  }

  bool open() { return pipe2(ends_.data(), O_CLOEXEC) == 0; }
  // Negative once closed.
  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_reader() { close_end(ends_[0]); }
  void close_writer() { close_end(ends_[1]); }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_ = {-1, -1};
};

// One of a child's streams, of which the last `max_bytes` are kept.
struct Stream {
  size_t max_bytes;
  Pipe pipe{};
  std::string text{};

  void read_some() {
    std::array<char, 65536> buffer;  // a whole pipe
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, pipe.reader(), buffer.data(), buffer.size());
    if (count <= 0) {
      pipe.close_reader();
      return;
    }
    text.append(buffer.data(), count);
    if (text.size() > 2 * max_bytes) text.erase(0, text.size() - max_bytes - 1);
  }

  std::string take() {
    if (text.size() > max_bytes) text.replace(0, text.size() - max_bytes, "[earlier output is left out]\n");
    return std::move(text);
  }
};

// Reads what either stream has, or gets within the time.
void read_streams(Stream& first, Stream& second, std::chrono::milliseconds patience) {
  std::array<pollfd, 2> events = {{{first.pipe.reader(), POLLIN, 0}, {second.pipe.reader(), POLLIN, 0}}};
  if (poll(events.data(), events.size(), static_cast<int>(patience.count())) <= 0) return;
  if (events[0].revents != 0) first.read_some();
  if (events[1].revents != 0) second.read_some();
}

// The child may close its streams and run on, or end and leave them open in a process of its own. So both are watched.
Captured supervise(pid_t child, Stream& output, Stream& errors, std::optional<std::chrono::milliseconds> time_limit) {
  using namespace std::chrono_literals;
  const RunningChild running(child);
  const auto start = std::chrono::steady_clock::now();
  Captured captured;
  std::optional<Ending> ending;
  for (std::chrono::microseconds nap = 20us; !ending;) {
    if (output.pipe.reader() >= 0 || errors.pipe.reader() >= 0) {
      read_streams(output, errors, 20ms);
    } else {
      std::this_thread::sleep_for(nap);
      nap = std::min<std::chrono::microseconds>(2 * nap, 20ms);
    }
    ending = wait_for(child, WNOHANG);
    if (!ending && time_limit && std::chrono::steady_clock::now() - start > *time_limit) {
      captured.is_timed_out = true;
      kill(child, SIGKILL);
      ending = wait_for(child);
    }
  }
  read_streams(output, errors, 0ms);
  captured.ending = *ending;
  captured.output = output.take();
  captured.errors = errors.take();
  return captured;
}

// The terminal signals the child itself. What another process sends to `dz` is passed on.
void forward_signal(int number, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_KERNEL) kill(foreground_child, number);
}

}  // namespace

std::string Ending::text() const { return signal != 0 ? strsignal(signal) : "exit status " + std::to_string(status); }

bool Ending::is_abort() const { return signal == SIGABRT; }

bool Ending::is_unexplained() const { return !llvm::is_contained({0, SIGABRT, SIGINT, SIGPIPE, SIGTERM}, signal); }

llvm::ErrorOr<Captured> run_captured(llvm::ArrayRef<std::string> command, const Environment& environment,
                                     const CaptureOptions& options) {
  Pipe input;  // stands in for /dev/null, which a bare system lacks
  Stream output{options.max_bytes};
  Stream errors{options.max_bytes};
  if (!input.open() || !output.pipe.open() || !errors.pipe.open()) return llvm::errnoAsErrorCode();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.reader(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.pipe.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, (options.keeps_streams_apart ? errors : output).pipe.writer(),
                                   STDERR_FILENO);
  const llvm::ErrorOr<pid_t> child = spawn(command, environment, &actions);
  posix_spawn_file_actions_destroy(&actions);
  for (Pipe* pipe : {&input, &output.pipe, &errors.pipe}) pipe->close_writer();
  if (!child) return child.getError();
  return supervise(*child, output, errors, options.time_limit);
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
  return *wait_for(*child);
}

}  // namespace dz::host
