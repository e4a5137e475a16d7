#include "toolchain/host/unfinished.h"

#include <unistd.h>

#include <array>
#include <csignal>

namespace dz::host {
namespace {

// A signal handler can take no lock. With more files than this at once, the next build removes those that are left.
std::array<std::atomic<const char*>, 1024> paths;
std::array<std::atomic<int>, 1024> children;
std::atomic<bool> is_interrupted = false;

// Puts `value` in a free slot. Null if there is none.
template <class T, size_t Count>
std::atomic<T>* occupy(std::array<std::atomic<T>, Count>& slots, T value) {
  for (std::atomic<T>& slot : slots) {
    if (T free{}; slot.compare_exchange_strong(free, value)) return &slot;
  }
  return nullptr;
}

void on_interrupt(int number) {
  is_interrupted = true;
  for (const std::atomic<const char*>& slot : paths) {
    if (const char* path = slot.load()) unlink(path);
  }
  for (const std::atomic<int>& slot : children) {
    if (const int child = slot.load()) kill(child, SIGTERM);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Once the handler has started, no thread may make another file or free a path that it is reading.
void stop_if_interrupted() {
  while (is_interrupted) pause();
}

}  // namespace

Unfinished::Unfinished(std::string path) : path_(std::move(path)), slot_(occupy(paths, path_.c_str())) {
  stop_if_interrupted();
}

Unfinished::~Unfinished() {
  if (slot_ != nullptr) *slot_ = nullptr;
  stop_if_interrupted();
}

RunningChild::RunningChild(int process) : slot_(occupy(children, process)) {
  if (is_interrupted) kill(process, SIGTERM);
  stop_if_interrupted();
}

RunningChild::~RunningChild() {
  if (slot_ != nullptr) *slot_ = 0;
  stop_if_interrupted();
}

void clean_up_on_interrupt() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that the caller ignores, as `nohup` does, stays ignored.
    if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

}  // namespace dz::host
