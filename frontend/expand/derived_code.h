// Writes the method of one derived trait.
#pragma once

#include "frontend/expand/derive.h"
#include "frontend/expand/token_writer.h"

namespace dz::expand {

enum class Derivable : uint8_t { eq, ord, hash, format };

struct DerivedTrait {
  Derivable trait;
  syntax::Ident written;
};

// Adds `impl Trait for Type { … }`.
void write_impl(const Deriving& deriving, DerivedTrait asked, Names& names, TokenWriter& out);

}  // namespace dz::expand
