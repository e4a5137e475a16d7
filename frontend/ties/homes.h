// Which inputs' memory a value may own, and where it is handed on.
#pragma once

#include "frontend/ties/analysis.h"

namespace dz::ties {

// Memory of the input or static at `source` goes to the one at `target`, or to the result if that is none.
struct Flow {
  PlaceId source;
  PlaceId target;
  bool is_optional;
  OpId op;
};

Origins homes_of_result(Analysis& a, const Contract& contract, llvm::ArrayRef<Argument> arguments);

// Applies a call's `sends` to the variables that receive them.
void send_to_variables(Analysis& a, const Contract& contract, llvm::ArrayRef<Argument> arguments);

// In the order of the source.
std::vector<Flow> find_flows(Analysis& a);

}  // namespace dz::ties
