// Starting other programs. Arguments are passed as they are: no shell is involved.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/ErrorOr.h>

#include <chrono>
#include <optional>

#include "toolchain/host/environment.h"

namespace dz::host {

struct Ending {
  int status = 0;
  int signal = 0;  // the one that ended the program, if one did

  bool succeeded() const { return status == 0 && signal == 0; }
  // As a panic ends a program.
  bool is_abort() const;
  // "exit status 2", "Segmentation fault"
  std::string text() const;
  // Whether a signal ended the program and neither the program nor the user has had a reason to expect it.
  bool is_unexplained() const;
};

struct CaptureOptions {
  bool keeps_streams_apart = false;
  size_t max_bytes = SIZE_MAX / 2;  // of each stream; it is the start that is left out
  std::optional<std::chrono::milliseconds> time_limit = std::nullopt;
};

struct Captured {
  Ending ending;
  bool is_timed_out = false;  // and so killed
  std::string output;         // both streams, unless they are kept apart
  std::string errors;
};

// `command` starts with the program's path. Its standard input is empty. May be called from several threads at once.
llvm::ErrorOr<Captured> run_captured(llvm::ArrayRef<std::string> command, const Environment& environment,
                                     const CaptureOptions& options = {});

// The program inherits the three streams and gets the signals that are meant for it.
// `started` is called once its file is no longer needed.
llvm::ErrorOr<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const Environment& environment,
                                        llvm::function_ref<void()> started);

}  // namespace dz::host
