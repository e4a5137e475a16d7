// Where the positions of one version of a file lie in another.
#pragma once

#include "frontend/base/diagnostics.h"

namespace dz::ide {

// A cursor touches a span at either end too.
inline bool touches(Span span, uint32_t position) { return span.begin <= position && position <= span.end; }
inline bool contains(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }
inline Span whole_of(const SourceFile& file) {
  return {file.base(), file.base() + static_cast<uint32_t>(file.text().size())};
}

// Two versions are taken to differ in one run of text, between what they start with and what they end with.
struct Shift {
  Shift() = default;
  Shift(const SourceFile& before, const SourceFile& after);

  Span old_file;
  Span new_file;
  Span removed;  // in the old file
  Span added;    // in the new

  Shift reversed() const;
  // What lies in another file stays as it is.
  uint32_t operator()(uint32_t position) const;
  Span operator()(Span span) const { return {(*this)(span.begin), (*this)(span.end)}; }
  void apply(llvm::MutableArrayRef<Diagnostic> diagnostics) const;
};

}  // namespace dz::ide
