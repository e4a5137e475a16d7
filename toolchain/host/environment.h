// What `dz` was started with.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace dz::host {

class Environment {
 public:
  // Moves the variables out of the process, so that Clang and lld can read none. Call it before any thread starts.
  static Environment take();

  // Empty when the variable is not set.
  llvm::StringRef get(llvm::StringRef name) const;
  // Each as `NAME=value`, for the programs that `dz` starts.
  llvm::ArrayRef<std::string> entries() const { return entries_; }

  // For a program that must be started with other variables.
  void set(llvm::StringRef name, llvm::StringRef value);
  void unset(llvm::StringRef name);

  // Puts one variable back into the process, for Clang to read. No other thread may be running.
  void restore(llvm::StringRef name) const;

  // The file that a shell would run for `name`, or nothing.
  std::string find_program(llvm::StringRef name) const;
  // The per-user cache, or nothing if the user has no home.
  std::string cache_folder() const;
  // Whether standard error is a terminal that takes escape sequences.
  bool stderr_is_terminal() const;
  bool stderr_shows_colour() const { return get("NO_COLOR").empty() && stderr_is_terminal(); }

 private:
  std::vector<std::string> entries_;
};

// The real path of the running `dz`, or nothing.
std::string own_executable();

}  // namespace dz::host
