// Finds what a misspelt word may have meant.
#pragma once

#include "frontend/base/diagnostics.h"

namespace dz {

// Ties go by text, so the order of the candidates is no matter.
class Nearest {
 public:
  explicit Nearest(llvm::StringRef written) : written_(written) {}

  // The text must outlive this.
  void offer(llvm::StringRef candidate);
  // Adds "did you mean" and an uncertain fix, if a candidate was close.
  bool suggest(Diagnostic& diagnostic, Span written) const;

 private:
  llvm::StringRef written_;
  std::optional<std::pair<unsigned, llvm::StringRef>> best_;
};

}  // namespace dz
