// Tokens and trees as text, for people and for tests. The formats are not stable.
#pragma once

#include <string>

#include "frontend/syntax/token.h"

namespace dz::syntax {

// A line for each token.
std::string dump(const Tokens& tokens, const Sources& sources);

// An S-expression: `(Binary + a (Call f 1))`. Declarations, statements and arms each start a line.
std::string dump(const Tree& tree, const Sources& sources);

}  // namespace dz::syntax
