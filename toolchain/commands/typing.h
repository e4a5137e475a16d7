// What is typed to `dz run --hot`. A line that is only `r` is for `dz`, and all else for the program.
#pragma once

#include "toolchain/host/child.h"

namespace dz::tool {

class Typing {
 public:
  // To wait on. Negative while there is no reason to.
  int descriptor() const;
  // Whether `pass_on` has work that no input will announce.
  bool is_behind() const { return !held_.empty() || !unsent_.empty(); }
  // True for an `r`.
  bool pass_on(host::Child& program);

 private:
  bool take_lines();

  std::string held_;    // read, and not yet known to be the program's
  std::string unsent_;  // the program's
  std::chrono::steady_clock::time_point read_at_;
  bool starts_line_ = true;
  bool has_ended_ = false;
};

}  // namespace dz::tool
