// The smallest parts of a manifest.
#pragma once

#include <string>

#include "frontend/base/input.h"

namespace dz::tool {

// A string, and where the manifest has it.
struct Written {
  std::string text;
  Span span;
};

inline std::vector<ListedName> listed_names(const std::vector<Written>& items) {
  std::vector<ListedName> names;
  names.reserve(items.size());
  for (const Written& item : items) names.push_back({item.text, item.span});
  return names;
}

// Which commit of a git repository is meant.
struct Pin {
  bool is_rev = false;  // and otherwise a version
  std::string text;

  llvm::StringRef key() const { return is_rev ? "rev" : "version"; }
  friend auto operator<=>(const Pin&, const Pin&) = default;
};

}  // namespace dz::tool
