// `Send` and `Share`: which values may cross to another thread.
#pragma once

#include "frontend/declare/impls.h"

namespace dz::declare {

// Whether a type is `Send` or `Share`, as `trait` says.
inline bool crosses(const Program& program, TypeId type, TraitId trait) {
  return implements(program, type, program.types.trait(trait));
}

// Whether a value owns or views an `Rc` or a `Weak`. A type parameter and a trait object count as holding none.
bool holds_counted(const Program& program, TypeId type);

// Whether converting one handle to another of a `Send` or `Share` trait would hide an `Rc` or a `Weak` from the above.
bool hides_counted(const Program& program, TypeId from, TypeId to);

// What it takes for a type to be `Send` or `Share`, besides the bounds of an `impl` that `std` has for it.
struct CrossingRule {
  const char* refusal = nullptr;  // why it never is, to follow its name
  llvm::SmallVector<Implemented, 4> needs{};
};
CrossingRule crossing_rule(const Program& program, TypeId type, TraitId trait, bool has_impl);

// Adds to a DZ0531 the part of `type` that is at fault.
void explain_not_crossing(Diagnostic& error, const Program& program, TypeId type, TraitId trait);

}  // namespace dz::declare
