// Code that a program lacks, written out for completion and for quick fixes.
#pragma once

#include "frontend/ide/live_program.h"

namespace dz::ide {

struct MissingMember {
  std::string name;
  std::string head;  // `fn area(&self) -> f32`, or `type Item =`
  bool is_function = true;
  bool is_required = true;
};
// Those of its trait that an `impl` does not have.
std::vector<MissingMember> missing_members(const LiveProgram& live, declare::ImplId id);

// The variants of `subject` that no label of the Switch names.
std::vector<uint32_t> missing_variants(const declare::Program& program, const syntax::Tree& tree, syntax::NodeId node,
                                       declare::TypeId subject);

}  // namespace dz::ide
