// Starting other programs. Arguments are passed as they are: no shell is involved.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/ErrorOr.h>

#include "toolchain/host/environment.h"

namespace dz::host {

struct Ending {
  int status = 0;
  int signal = 0;  // the one that ended the program, if one did

  bool succeeded() const { return status == 0 && signal == 0; }
  // "exit status 2", "Segmentation fault"
  std::string text() const;
  // Whether a signal ended the program and neither the program nor the user has had a reason to expect it.
  bool is_unexplained() const;
};

struct Captured {
  Ending ending;
  std::string output;  // both streams
};

// `command` starts with the program's path.
llvm::ErrorOr<Captured> run_captured(llvm::ArrayRef<std::string> command, const Environment& environment);

// The program inherits the three streams and gets the signals that are meant for it.
// `started` is called once its file is no longer needed.
llvm::ErrorOr<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const Environment& environment,
                                        llvm::function_ref<void()> started);

}  // namespace dz::host
