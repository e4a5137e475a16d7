// What a thread is working on, for the report of a crash.
#pragma once

#include <llvm/Support/PrettyStackTrace.h>

#include "frontend/base/source.h"

namespace dz {

// Holds for as long as it lives. The frontend never reads one, so it has no effect on any result.
class Activity final : llvm::PrettyStackTraceEntry {
 public:
  // `doing` is such as "checking". `place` need not be valid.
  Activity(const char* doing, const Sources& sources, Span place) : doing_(doing), sources_(sources), place_(place) {}

 private:
  // A signal handler calls it, so it must not allocate, as finding a line does.
  void print(llvm::raw_ostream& out) const override {
    out << doing_ << " ";
    if (!place_.valid()) {
      out << "the program";
      return;
    }
    const SourceFile& file = sources_.file_of(place_);
    out << file.paths().shown;
    if (place_.end != place_.begin) out << ":" << 1 + file.text().take_front(place_.begin - file.base()).count('\n');
  }

  const char* doing_;
  const Sources& sources_;
  Span place_;  // if it is empty, only its file is meant
};

}  // namespace dz
