// What a signature alone must satisfy: which clauses it may have, and where a view that it returns can be.
#pragma once

#include "frontend/declare/program.h"

namespace dz::declare {

// A view or a pointer.
bool can_point(const Program& program, TypeId type);

// A view, a pointer, or a tuple, optional or array that holds one of those.
bool holds_address(const Program& program, TypeId type);

// Whether something can be written through a value of this type.
bool can_write_through(const Program& program, TypeId type);

// Whether a function returns a pointer that safe code may not follow, whatever its inputs.
bool has_untied_result(const Program& program, const Function& function);

// The visibility that every field and static in the function's paths must have.
Visibility least_visibility(const Program& program, const Function& function);

struct Callable {
  llvm::ArrayRef<TypeId> parameters;
  TypeId result;
  Span span;
};

// Whether the clauses break none of the rules below, so that a body can be compared with them.
bool is_well_formed(const Program& program, const Function& function);

// Reports DZ0564, DZ0565, DZ0570, DZ0571, DZ0582 and DZ0583.
void check_clause_rules(const Program& program, const Function& function, Diagnostics& diagnostics);
void check_clause_rules(const Program& program, const Callable& type, const Clauses& clauses, Diagnostics& diagnostics);

}  // namespace dz::declare
