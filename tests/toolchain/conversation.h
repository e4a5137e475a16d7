// A `dz` that stays running, with a test at the other end of its three streams.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <sys/types.h>

#include <chrono>
#include <optional>

#include "tests/harness/sandbox.h"

namespace dz::test {

class Conversation {
 public:
  // How long a test waits for what must come.
  static constexpr std::chrono::milliseconds patience = std::chrono::minutes(3);

  Conversation(const Sandbox& sandbox, const Words& arguments);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  pid_t process() const { return process_; }
  void type(const std::string& text) const;
  // The next line of standard output; empty if none comes.
  std::string line();
  // Types an empty line, and gives that.
  std::string ask();
  // The next line of standard error that tells of a reload or a restart, if one comes in time.
  std::optional<std::string> outcome(std::chrono::milliseconds within = patience);
  // The same, while the program is asked again and again.
  std::string ask_until_outcome();
  // Stops `dz` meanwhile, so that it sees one whole save however busy the machine is.
  void at_once(llvm::function_ref<void()> save) const;
  // Types `r`, and waits for the new run.
  void restart();
  // Ends the input, and gives the exit status.
  int finish();
  // All of standard error so far.
  const std::string& errors() const { return errors_.text; }

 private:
  struct Stream {
    int descriptor = -1;
    std::string text;
    size_t used = 0;
  };

  std::optional<std::string> next_line(Stream& stream, std::chrono::milliseconds within);

  pid_t process_ = 0;
  int input_ = -1;
  Stream output_;
  Stream errors_;
};

}  // namespace dz::test
