// Why a command cannot go on. An llvm::Error is either a Failure, which has a code, or a plain message.
#pragma once

#include <llvm/Support/Error.h>

#include "frontend/base/diagnostics.h"

namespace dz::tool {

class Failure : public llvm::ErrorInfo<Failure> {
 public:
  static inline char ID = 0;  // the name that llvm::ErrorInfo looks for

  // There is at least one.
  explicit Failure(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {}

  llvm::ArrayRef<Diagnostic> diagnostics() const { return diagnostics_; }
  void add_to(Diagnostics& others) const {
    for (const Diagnostic& each : diagnostics_) others.add(each.code, each.severity, {}, {}) = each;
  }
  void log(llvm::raw_ostream& out) const override { out << diagnostics_.front().message; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  std::vector<Diagnostic> diagnostics_;
};

// One that has a position must be printed with the sources that the position is in.
inline llvm::Error failure(const Diagnostic& diagnostic) { return llvm::make_error<Failure>(std::vector{diagnostic}); }

// Notes that are empty are left out.
inline llvm::Error failure(Code code, std::string message, llvm::ArrayRef<std::string> notes = {}) {
  Diagnostic diagnostic{code, Severity::error, std::move(message), {}, {}, {}, {}, {}};
  for (const std::string& note : notes) {
    if (!note.empty()) diagnostic.note(note);
  }
  return failure(diagnostic);
}

// "cannot write `path`: No space left on device"
inline llvm::Error file_error(llvm::StringRef verb, llvm::StringRef path, std::error_code cause) {
  return llvm::createStringError("cannot " + verb + " `" + path + "`: " + cause.message());
}

}  // namespace dz::tool
