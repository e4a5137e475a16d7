// Recognises the syntax of C++, Rust and their kin where the parser has failed, and gives the Dazzle spelling.
//
// It runs only at an error, so it changes the meaning of no program, and a macro's pattern may use `->` or `=>` freely.
#pragma once

#include "frontend/syntax/cursor.h"

namespace dz::syntax {

enum class Habit : uint8_t {
  none,
  spoils_entry,  // the rest of the statement or declaration is not worth reading
  spoils_body,   // nor are the others between the same braces
};

// Rewrites `error`, which the parser met at the cursor, if a habit explains it. Its code stays.
Habit explain_habit(const Cursor& cursor, Diagnostic& error);

// The rest is for the files that do so.

// Whether the tokens from `index` on are those of `pattern`, which has a space between each two. A token stands for
// itself, `a|b` for either, NAME for any name, VALUE for a token that can start an operand, ENDED for one that can end
// one, and ANY for any. END takes no token and matches where a statement can end. `~` before a token asks that it touch
// the one before. The result is the index after them, or `no_index`.
uint32_t match_tokens(const Cursor& cursor, uint32_t index, llvm::StringRef pattern);

// `int x = 1`, `void f(int n)` and the like.
bool explain_c_declaration(const Cursor& cursor, Diagnostic& error);

}  // namespace dz::syntax
