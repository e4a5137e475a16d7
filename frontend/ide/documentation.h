// What the text of a declaration says beside its code.
#pragma once

#include "frontend/syntax/tree.h"

namespace dz::ide {

// The `///` lines above it, as Markdown.
std::string documentation_text(const syntax::Tree& tree, const Sources& sources, syntax::NodeId declaration);

// The `syntax` rules and the pattern among a macro's braces: the lines before its template.
std::string pattern_of(llvm::StringRef braces);

}  // namespace dz::ide
