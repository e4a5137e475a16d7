// Where a program asks for memory. All of it comes from the heap.
#pragma once

#include "frontend/check/bodies.h"

namespace dz::check {

// Tells `found` of each place outside `std` where `std` makes a value that owns memory, in no fixed order.
void for_each_allocation(const declare::Program& program, const Bodies& bodies,
                         llvm::function_ref<void(Span, std::string callee)> found);
// The same for one body.
void for_each_allocation(const declare::Program& program, const hir::Body& body,
                         llvm::function_ref<void(Span, std::string callee)> found);

}  // namespace dz::check
