// Fills a template with what its pattern captured.
#pragma once

#include "frontend/expand/matching.h"

namespace dz::expand {

struct Filling {
  const Definition& macro;
  const syntax::Tokens& invocation;
  const Capture& captures;
  Span site;  // the macro's name in the invocation
  syntax::MarkId mark;
};

// Nothing if it reached an `#error`, or if the budget is spent.
std::optional<syntax::Tokens> fill(const Filling& filling, const Names& names, Budget& budget,
                                   Diagnostics& diagnostics);

}  // namespace dz::expand
