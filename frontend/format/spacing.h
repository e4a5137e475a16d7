// Whether two tokens on one line have a space between them.
#pragma once

#include "frontend/syntax/token.h"

namespace dz::format {

// For the token at `index`, which is not the first, and the one before it. Both have been parsed.
bool needs_space(llvm::ArrayRef<syntax::Token> tokens, uint32_t index, const SourceFile& file);

}  // namespace dz::format
