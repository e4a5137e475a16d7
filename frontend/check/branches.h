// The two arms of an `if` or `if let`.
#pragma once

#include "frontend/check/expressions.h"

namespace dz::check {

struct Branches {
  ExprId then;
  ExprId otherwise;  // or none
  TypeId type;
};

Branches check_branches(Context& c, syntax::If node, TypeId wanted,
                        llvm::function_ref<ExprId(TypeId wanted)> check_then);

}  // namespace dz::check
