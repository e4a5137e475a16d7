// A TOML document as a plain tree that knows where each part was written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/base/diagnostics.h"

namespace dz::tool {

struct TomlValue {
  enum class Kind : uint8_t { string, boolean, array, table, integer, other };

  Kind kind = Kind::other;
  Span span;
  std::string key;  // of a table's member
  Span key_span;

  std::string string;
  bool boolean = false;
  int64_t integer = 0;
  bool is_inline = false;        // a table that is written `{ … }`
  std::vector<TomlValue> items;  // of an array or a table, as they were written

  const TomlValue* find(llvm::StringRef member) const;
};

// Reports what is wrong with a manifest's TOML, and gives nothing if the rest cannot be read.
std::optional<TomlValue> parse_toml(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace dz::tool
