// Tells the user which diagnostics are about code that a template or a `#[derive]` made.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/syntax/tree.h"

namespace dz::expand {

// Whether `span` is that of code from a template or a `#[derive]`. Its text is then only the invocation's name.
bool is_template_code(const syntax::Tree& tree, Span span);

// An error in a template's code gets a note that names the macro, and one in derived code becomes DZ0320 at the field.
// Warnings that the caller can do nothing about are dropped, and no fix edits an expansion unasked. A warning gets no
// span of another file. Call it before the diagnostics are first sorted; calling it again does no harm.
void place_diagnostics(Diagnostics& diagnostics, const Sources& sources, const Store<FileId, syntax::Tree>& trees,
                       const Names& names);

}  // namespace dz::expand
