// Reads one number, character or string literal.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/syntax/tree.h"

namespace dz::syntax {

// A file's text as pointers. It is valid UTF-8 and a zero byte follows it, so looking one byte ahead needs no check.
struct SourceText {
  const char* begin;
  const char* end;
  uint32_t base;

  uint32_t offset(const char* at) const { return base + static_cast<uint32_t>(at - begin); }
  Span span(const char* from, const char* to) const { return {offset(from), offset(to)}; }
};

struct ScannedLiteral {
  const char* end;
  Payload payload;  // an Error if it is malformed, which has then been reported
  bool is_closed = true;
};

// Each starts at the literal's first byte.
ScannedLiteral scan_number(const SourceText& text, const char* start, Diagnostics& diagnostics);
ScannedLiteral scan_character(const SourceText& text, const char* start, Diagnostics& diagnostics);
ScannedLiteral scan_string(const SourceText& text, const char* start, Names& names, Diagnostics& diagnostics);
ScannedLiteral scan_raw_string(const SourceText& text, const char* start, Names& names, Diagnostics& diagnostics);

// Whether each character of a well-formed quoted literal is ASCII or an escape other than `\u{...}`.
bool has_only_bytes(llvm::StringRef literal);

}  // namespace dz::syntax
