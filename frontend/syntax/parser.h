// Source text in, syntax tree out.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/syntax/token.h"

namespace dz::syntax {

// Past either limit the parser reports DZ0290 and gives an empty tree, so later stages may recurse freely.
inline constexpr uint32_t max_nesting = 256;      // brackets, blocks, types and prefix operators
inline constexpr uint32_t max_tree_depth = 2000;  // those, plus the links of chains such as `a + b + c` and `else if`

// Always gives a tree: what cannot be read is reported, and left out or replaced by an Error node.
// The blocks at the `skipped` offsets into the file, which are in order, are left empty without being read.
Tree parse(const Sources& sources, FileId file, Names& names, Diagnostics& diagnostics,
           llvm::ArrayRef<Span> skipped = {});

struct ParsedFile {
  Tokens tokens;
  Tree tree;
};
ParsedFile parse_with_tokens(const Sources& sources, FileId file, Names& names, Diagnostics& diagnostics,
                             llvm::ArrayRef<Span> skipped = {});

}  // namespace dz::syntax
