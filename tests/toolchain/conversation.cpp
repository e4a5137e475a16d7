#include "tests/toolchain/conversation.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

namespace dz::test {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Conversation::Conversation(const Sandbox& sandbox, const Words& arguments) {
  Words command = {install_folder() / "bin/dz"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Words variables;
  for (const auto& [name, value] : sandbox.environment)
    variables.push_back(std::string(name).append("=").append(value));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, sandbox.path().c_str());
  std::array<std::array<int, 2>, 3> ends{};
  for (int stream = 0; stream < 3; ++stream) {
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends[stream].data());
    posix_spawn_file_actions_adddup2(&actions, ends[stream][1], stream);
  }
  posix_spawn(&process_, command.front().c_str(), &actions, nullptr, pointers_to(command).data(),
              pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  for (const std::array<int, 2>& pair : ends) close(pair[1]);
  input_ = ends[0][0];
  output_.descriptor = ends[1][0];
  errors_.descriptor = ends[2][0];
}

Conversation::~Conversation() {
  if (process_ != 0) {
    kill(process_, SIGTERM);
    waitpid(process_, nullptr, 0);
  }
  for (const int descriptor : {input_, output_.descriptor, errors_.descriptor}) close(descriptor);
}

void Conversation::type(const std::string& text) const { send(input_, text.data(), text.size(), MSG_NOSIGNAL); }

// Both streams are read, so that neither fills up.
std::optional<std::string> Conversation::next_line(Stream& stream, std::chrono::milliseconds within) {
  while (stream.text.find('\n', stream.used) == std::string::npos) {
    std::array<pollfd, 2> events = {{{output_.descriptor, POLLIN, 0}, {errors_.descriptor, POLLIN, 0}}};
    if (stream.descriptor < 0 || poll(events.data(), events.size(), static_cast<int>(within.count())) <= 0) return {};
    for (Stream* each : {&output_, &errors_}) {
      std::array<char, 4096> buffer{};
      const ssize_t size = recv(each->descriptor, buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (size > 0) each->text.append(buffer.data(), size);
      if (size == 0) close(std::exchange(each->descriptor, -1));
    }
  }
  const size_t start = std::exchange(stream.used, stream.text.find('\n', stream.used) + 1);
  return stream.text.substr(start, stream.used - start - 1);
}

std::string Conversation::line() { return next_line(output_, patience).value_or(""); }

std::string Conversation::ask() {
  type("\n");
  return line();
}

std::optional<std::string> Conversation::outcome(std::chrono::milliseconds within) {
  while (std::optional<std::string> line = next_line(errors_, within)) {
    if (line->starts_with("reloaded") || line->starts_with("not re") || line->starts_with("restarted")) return line;
  }
  return std::nullopt;
}

std::string Conversation::ask_until_outcome() {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (std::chrono::steady_clock::now() < deadline && !ask().empty()) {
    if (const std::optional<std::string> line = outcome(std::chrono::milliseconds(2))) return *line;
  }
  outcome(std::chrono::seconds(1));
  return "";
}

void Conversation::at_once(llvm::function_ref<void()> save) const {
  kill(process_, SIGSTOP);
  siginfo_t status{};
  waitid(P_PID, process_, &status, WSTOPPED | WEXITED | WNOWAIT);
  save();
  kill(process_, SIGCONT);
}

void Conversation::restart() {
  type("r\n");
  while (outcome().value_or("restarted") != "restarted") {
  }
}

int Conversation::finish() {
  shutdown(input_, SHUT_WR);
  while (next_line(errors_, patience)) {
  }
  int status = 0;
  if (errors_.descriptor >= 0) return -1;
  waitpid(std::exchange(process_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace dz::test
