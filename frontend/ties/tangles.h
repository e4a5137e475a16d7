// A view struct is *tangled* if one of its fields views memory that can be killed through another. Its methods take
// their fields as separate, and a kill through it spares it, so no program may both tangle a struct and kill through
// it.
#pragma once

#include "frontend/ties/analysis.h"

namespace dz::ties {

// The struct that the operation tangles, or null.
const declare::Nominal* tangled_struct(Analysis& a, const Op& op);

void for_each_struct_killed_through(const Analysis& a, OpId id,
                                    llvm::function_ref<void(const declare::Nominal&)> visit);

}  // namespace dz::ties
