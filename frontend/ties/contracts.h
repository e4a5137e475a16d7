// What a signature promises, bound to the places of a call's arguments or of the function's own parameters.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/ties/paths.h"

namespace dz::ties {

struct Contract {
  const declare::Clauses* clauses;
  const declare::Function* function = nullptr;  // whose clauses they are; null for a function value
  TypeId result = TypeId::void_;                // at this call
  Keys keys{};
  declare::FunctionId called = declare::FunctionId::none;
};

// That of the implementation, if the type is concrete enough to have one.
Contract contract_of(const Program& program, declare::FunctionId id, llvm::ArrayRef<TypeId> type_args, TypeId result);
Contract contract_of_value(const Program& program, TypeId function_type);
Contract contract_of_call(const Program& program, const hir::Body& body, hir::ExprId call);

// `main`, a test or a benchmark: it runs on the main thread, and need not name the statics that it kills.
inline bool is_entry(const Program& program, declare::FunctionId function) {
  return function == program.main || program.functions[function].is_test || program.functions[function].is_bench;
}

using Arguments = llvm::SmallVector<Argument, 4>;

// Parameters as they are on entry, labelled from `first_label`.
Arguments entry_arguments(Memory& memory, llvm::ArrayRef<TypeId> types, uint32_t first_label);

// Where the result may point. `sources` gets a bit for each of the first 64 arguments that it may come from.
Origins result_views(Memory& memory, const Contract& contract, llvm::ArrayRef<Argument> arguments,
                     uint64_t* sources = nullptr);

// Where the `in` of a parameter lets its argument lie.
Origins tied_places(Memory& memory, const Contract& contract, const declare::TiePath& path,
                    llvm::ArrayRef<Argument> arguments);

// Whether every kill that ends `origin`, of a value of `type`, also ends one of `promised`.
bool keeps_promise(Memory& memory, Origin origin, TypeId type, llvm::ArrayRef<Origin> promised);

}  // namespace dz::ties
