// Clauses as upper bounds: those of a trait's method, a `virtual` method and a function type.
#pragma once

#include "frontend/ties/analysis.h"

namespace dz::ties {

// DZ0573 and DZ0436 for a method against the one that it implements or overrides.
void check_against_bound(const TypeFacts& facts, const declare::Function& method, Diagnostics& diagnostics);

// DZ0568, DZ0572, DZ0584 and DZ0436 for each function that a body gives another function type.
void check_function_conversions(const TypeFacts& facts, const hir::Body& body, Diagnostics& diagnostics);

// An edit by which the written type that `value` is given as would allow these kills and flows too, if there is one.
std::optional<Fix> widen_wanted_type(Analysis& a, ExprId value, const Interface& interface, llvm::ArrayRef<Kill> kills,
                                     const declare::Clauses& flows);

// Whether `clauses` declares each `sends` pair and `@home` of `flows`. They are compared by their roots.
bool has_flows(const declare::Clauses& clauses, const declare::Clauses& flows);
// Adds those that it lacks.
void add_flows(declare::Clauses& clauses, const declare::Clauses& flows);

}  // namespace dz::ties
