// Source text in, tokens out, with their brackets matched.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/syntax/token.h"

namespace dz::syntax {

// A file that is not UTF-8, or whose brackets nest past `max_nesting`, gives only `end_of_file`.
// A bracket without a partner is marked as such, and left for the parser to report.
Tokens lex(const SourceFile& file, Names& names, Diagnostics& diagnostics, llvm::ArrayRef<Span> skipped = {});

// Whether all of `text` is one name, and not a keyword or a reserved word.
bool is_name(llvm::StringRef text);

// The keyword or punctuation that is written so; otherwise `name`.
TokenKind kind_of_spelling(llvm::StringRef text);

void report_deep_nesting(Span span, Diagnostics& diagnostics);

}  // namespace dz::syntax
