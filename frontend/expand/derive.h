// `#[derive(Eq, Ord, Hash, Format)]`: the tokens of the `impl`s that it stands for.
#pragma once

#include "frontend/expand/splices.h"

namespace dz::expand {

struct Deriving {
  syntax::Tree& tree;
  const syntax::Unexpanded& type;
  const syntax::Tokens& tokens;  // that the type was parsed from
  const SourceFile& file;
  const Splices& splices;
  syntax::MarkId mark;  // its home is in `std`, so the traits are found whatever the module can name
  bool skips_bodies;
};

// Also takes the attribute off the type, and lists in the tree what the code was made for.
syntax::Tokens derive(const Deriving& deriving, Names& names, Diagnostics& diagnostics);

// The tokens of each `#[derive]` on a type.
llvm::SmallVector<syntax::TokenRange, 1> derive_attributes(const syntax::Tokens& tokens,
                                                           const syntax::Unexpanded& type);

}  // namespace dz::expand
