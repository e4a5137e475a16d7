// Finds the written function type that a value is given as, so that a fix can widen it.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/ties/type_facts.h"

namespace dz::ties {

struct WantedType {
  declare::ScopeId scope;
  syntax::NodeId node;  // a FunctionType
  TypeId type;          // as it is declared, with its own type parameters
};

// That of the parameter, field, static, local or result that `value` goes to, or the one function type inside it.
std::optional<WantedType> wanted_function_type(const Program& program, const hir::Body& body, hir::ExprId value);

}  // namespace dz::ties
