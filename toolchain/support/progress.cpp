#include "toolchain/support/progress.h"

#include <llvm/Support/raw_ostream.h>

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral erase_line = "\r\x1b[K";

}  // namespace

void Progress::show(std::string status) {
  if (!is_terminal_) return;
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
  if (!drawer_.joinable()) drawer_ = std::jthread([this](const std::stop_token& stop) { draw(stop); });
  changed_.notify_all();
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  status_.clear();
  if (!std::exchange(drawn_, "").empty()) llvm::errs() << erase_line;
}

void Progress::explain(const std::string& line) {
  if (!is_verbose_) return;
  clear();
  const std::scoped_lock lock(mutex_);
  llvm::errs() << line + "\n";
}

void Progress::draw(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop, first_shown_, [] { return false; });
  while (changed_.wait(lock, stop, [&] { return status_ != drawn_; }) && !stop.stop_requested()) {
    drawn_ = status_;
    llvm::errs() << erase_line.str() + drawn_;
  }
}

}  // namespace dz::tool
