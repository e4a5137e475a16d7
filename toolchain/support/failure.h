// Why a command cannot go on. An llvm::Error is either a Failure, which has a code, or a plain message.
#pragma once

#include <llvm/Support/Error.h>

#include "frontend/base/diagnostics.h"

namespace dz::tool {

class Failure : public llvm::ErrorInfo<Failure> {
 public:
  static inline char ID = 0;  // the name that llvm::ErrorInfo looks for

  explicit Failure(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}

  const Diagnostic& diagnostic() const { return diagnostic_; }
  void log(llvm::raw_ostream& out) const override { out << diagnostic_.message; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  Diagnostic diagnostic_;
};

// Notes that are empty are left out.
inline llvm::Error failure(Code code, std::string message, llvm::ArrayRef<std::string> notes = {}) {
  Diagnostic diagnostic{code, Severity::error, std::move(message), {}, {}, {}, {}, {}};
  for (const std::string& note : notes) {
    if (!note.empty()) diagnostic.note(note);
  }
  return llvm::make_error<Failure>(std::move(diagnostic));
}

// "cannot write `path`: No space left on device"
inline llvm::Error file_error(llvm::StringRef verb, llvm::StringRef path, std::error_code cause) {
  return llvm::createStringError("cannot " + verb + " `" + path + "`: " + cause.message());
}

}  // namespace dz::tool
