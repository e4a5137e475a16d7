// A file's text after expansion, for `dz expand`.
#pragma once

#include "frontend/syntax/hygiene.h"

namespace dz::expand {

// An invocation, and what took its place.
struct Replacement {
  syntax::TokenRange replaced;
  syntax::Tokens tokens{};
  std::vector<Replacement> inner{};
  llvm::StringRef brackets{};  // the pair that must surround it, if any
};

// The text outside invocations stays as it is. A template's local, parameter or label gets `·N` after its name.
std::string list(const SourceFile& file, const syntax::Tokens& tokens, llvm::ArrayRef<Replacement> replacements,
                 const syntax::Hygiene& hygiene);

}  // namespace dz::expand
