// Enumerators of one unscoped C enum, joined by `|`, `&` or `^^`, are a value of that enum where one is wanted.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

bool joins_flags(const Context& c, NodeId node, TypeId enumeration);
// Only if `joins_flags`.
ExprId check_flags(Context& c, NodeId node, TypeId enumeration);

}  // namespace dz::check
