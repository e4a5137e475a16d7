#include "toolchain/commands/typing.h"

namespace dz::tool {
namespace {

// An `r` that nothing follows for this long was typed alone, to a terminal that does not wait for the line's end.
constexpr std::chrono::milliseconds longest_gap(100);

}  // namespace

int Typing::descriptor() const { return has_ended_ || !unsent_.empty() ? -1 : host::own_input; }

// Stops after an `r`, since what follows is for the next run.
bool Typing::take_lines() {
  while (!held_.empty()) {
    const size_t end = held_.find('\n');
    const size_t length = end == std::string::npos ? held_.size() : end + 1;
    if (starts_line_ && llvm::StringRef(held_).take_front(length).rtrim("\r\n") == "r") {
      if (end == std::string::npos && !has_ended_ && std::chrono::steady_clock::now() - read_at_ < longest_gap)
        return false;
      held_.erase(0, length);
      return true;
    }
    unsent_.append(held_, 0, length);
    held_.erase(0, length);
    starts_line_ = end != std::string::npos;
  }
  return false;
}

bool Typing::pass_on(host::Child& program) {
  if (host::has_input(descriptor())) {
    const std::optional<std::string> bytes = host::read_own_input();
    has_ended_ = !bytes;
    held_ += bytes.value_or("");
    read_at_ = std::chrono::steady_clock::now();
  }
  const bool restarts = take_lines();
  if (!unsent_.empty()) unsent_.erase(0, program.feed(unsent_));
  if (has_ended_ && !is_behind() && !restarts) program.end_input();
  return restarts;
}

}  // namespace dz::tool
