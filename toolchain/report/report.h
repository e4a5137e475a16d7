// Diagnostics as text: for people, and as JSON for tools.
#pragma once

#include <string>

#include "frontend/base/diagnostics.h"

namespace dz::tool {

// With source excerpts, and a count of the errors at the end. The length is bounded, whatever the input.
std::string render_for_people(const Diagnostics& diagnostics, const Sources& sources, bool colour);

// One document, with one diagnostic to a line.
std::string render_json(const Diagnostics& diagnostics, const Sources& sources);

// With U+FFFD for each stray byte. Neither a user's text nor a path need be UTF-8.
std::string as_utf8(llvm::StringRef text);

// "src/main.dz:12:24"
std::string place_text(const Sources& sources, Span span);

// "1 file", "2 files"
inline std::string counted(size_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

inline llvm::StringRef severity_text(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

}  // namespace dz::tool
