// Makes the stack trace of a panic or a crash readable.
//
// A program prints `stack trace:`, then a line `  <module>+0x<address>` for each frame, where its own module is
// `program`, and last `  build <id>`.
#pragma once

#include <llvm/Support/Error.h>

#include "clang-driver/symboliser.h"

namespace dz::tool {

bool is_frame(llvm::StringRef text);

class TraceReader {
 public:
  // `program` is an executable with debug information, a file of symbols, or an executable with one beside it.
  static llvm::Expected<TraceReader> open(const std::string& program);

  // A line for each frame, without those of the runtime and those below the first Dazzle function.
  std::string describe(llvm::ArrayRef<llvm::StringRef> frames);
  // The report with each trace described. It is an error if one is from another build.
  llvm::Expected<std::string> rewrite(llvm::StringRef report);

 private:
  TraceReader(std::string symbols, std::string build_id)
      : symbols_(std::move(symbols)), build_id_(std::move(build_id)) {}

  std::string symbols_;
  std::string build_id_;
  std::unique_ptr<driver::Symboliser> symboliser_ = std::make_unique<driver::Symboliser>();
};

}  // namespace dz::tool
