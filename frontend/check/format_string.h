// Splits a format string into its text and placeholders.
#pragma once

#include <string>

#include "frontend/check/hir.h"

namespace dz::check {

struct FormatString {
  llvm::SmallVector<hir::FormatPiece, 4> pieces;  // without their arguments
  uint32_t placeholders = 0;                      // the first pieces have one each
  std::string fault;                              // empty if it is well formed
};

FormatString parse_format_string(Names& names, NameId text);

}  // namespace dz::check
