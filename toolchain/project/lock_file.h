// `dazzle.lock`: the commit that each git source of a program stands for.
#pragma once

#include <map>

#include "toolchain/project/manifest.h"

namespace dz::tool {

inline constexpr llvm::StringLiteral lock_name = "dazzle.lock";

struct GitSource {
  std::string url;
  Pin pin;

  // "version 2.1.0 of `https://example.org/csv.git`"
  std::string text() const { return pin.key().str() + " " + pin.text + " of `" + url + "`"; }
  friend auto operator<=>(const GitSource&, const GitSource&) = default;
};

// A commit is a full hash, in lower case.
using LockedCommits = std::map<GitSource, std::string>;

// Malformed entries are left out. Reports a file of a later format, and two commits for one source.
LockedCommits parse_lock(const SourceFile& file, Diagnostics& diagnostics);

std::string print_lock(const LockedCommits& commits);

}  // namespace dz::tool
