// `#[persist(…)]`: how a field finds its value when a hot reload changes its struct.
#pragma once

#include "frontend/declare/program.h"

namespace dz::declare {

struct Declarer;

struct Persistence {
  NameId former_name = NameId::none;
  FunctionId converter = FunctionId::none;  // from the field's former type, or a reference to it, to its present one
};

// For a program without errors.
Persistence persistence_of(const Program& program, const Nominal& owner, const Field& field);

void check_persistence(Declarer& declarer);

}  // namespace dz::declare
