// The errors for text that is no token.
#pragma once

#include "frontend/syntax/literals.h"

namespace dz::syntax {

void report_stray_character(const SourceText& text, const char* at, Diagnostics& diagnostics);
void report_invisible_character(Span span, uint32_t code_point, Diagnostics& diagnostics);
// For `'name`.
void report_lifetime(Span span, bool is_label, Diagnostics& diagnostics);

}  // namespace dz::syntax
