// Recognises an edit that leaves every declaration as it was: one inside a function's braces, or inside a comment.
#pragma once

#include "frontend/ide/shift.h"
#include "frontend/syntax/tree.h"

namespace dz::ide {

// Pairs what the two trees have outside the edit.
struct LocalEdit {
  Store<syntax::NodeId, syntax::NodeId> nodes;  // none for what has no counterpart
  llvm::DenseMap<NameId, NameId> aliases;
  bool is_in_drop = false;  // whose body is read wherever its type's values die

  LocalEdit reversed(const syntax::Tree& after) const;
};

std::optional<LocalEdit> match_trees(const syntax::Tree& before, const syntax::Tree& after, const Shift& shift);

// Whether one of these syntax errors may have cost the file a declaration. `tree` need not be expanded.
bool damages_declarations(const syntax::Tree& tree, const SourceFile& file, llvm::ArrayRef<Diagnostic> diagnostics);

}  // namespace dz::ide
