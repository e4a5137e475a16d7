// Matches an invocation against its macro's pattern, without backtracking.
#pragma once

#include "frontend/expand/definition.h"

namespace dz::expand {

struct Capture {
  enum class Form : uint8_t {
    absent,
    tokens,
    type,      // one that is more than a path, so that what follows it could join its last part
    operand,   // an expression that needs no parentheses to stay whole, when it is printed
    compound,  // one that does
    entries,   // statements or a declaration
    repetition,
  };

  Form form = Form::absent;
  syntax::TokenRange tokens{};
  std::vector<Capture> parts{};  // the elements of a repetition, or the captures of a rule by slot
};

// Whether an operator beside this expression's text could take a part of it.
bool needs_parentheses(syntax::NodeKind kind);

// The parser reads each fragment into `scratch`. Nothing if it reported a fault, or if the budget is spent.
// `spelling` is the macro's name with its sigil.
std::optional<Capture> match(const Definition& macro, llvm::StringRef spelling, syntax::Tokens& invocation,
                             const SourceFile& file, syntax::Tree& scratch, Names& names, Budget& budget,
                             Diagnostics& diagnostics);

}  // namespace dz::expand
