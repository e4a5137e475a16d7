// Which of a check's fixes can be applied together, and the text that they give.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "frontend/base/diagnostics.h"

namespace dz::tool {

struct ChosenFixes {
  std::vector<const Diagnostic*> applied;  // one for each distinct fix
  std::vector<TextEdit> edits;             // of all of them, in the order of their positions
  size_t not_fixed = 0;                    // diagnostics
};

// Takes each certain fix, unless it overlaps an earlier one or touches a file that `may_edit` refuses. A fix that
// several diagnostics carry is taken once, and mends them all.
ChosenFixes choose_fixes(const Diagnostics& diagnostics, const Sources& sources,
                         llvm::function_ref<bool(FileId)> may_edit);

// `bytes` is what `file` was made from, and `edits` are some of those that were chosen, all in that file.
std::string apply_edits(llvm::StringRef bytes, const SourceFile& file, llvm::ArrayRef<TextEdit> edits);

}  // namespace dz::tool
