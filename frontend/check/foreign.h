// The rules that only imported functions, operators and types have.
#pragma once

#include "frontend/check/calls.h"
#include "frontend/declare/foreign.h"

namespace dz::check {

// foreign_calls.cpp
// The overloads that start at `first` and suit the receiver. With none, it has reported.
Candidates imported_candidates(const Context& c, FunctionId first, const CallSite& site);
// Keeps those that `@(types)` names. False if it reported.
bool apply_pick(const Context& c, Candidates& candidates, const CallSite& site);
// DZ0503, for `@(types)` after anything else.
void report_misplaced_pick(const Context& c, Span span);
// An overloaded name as a value: the overload that has the wanted parameters. None if it reported.
FunctionId overload_for(const Context& c, FunctionId first, TypeId wanted, const CallSite& site);
// Whether it is a pointer to references to C strings, where C wants one to pointers.
bool is_list_of_c_strings(const Context& c, ExprId argument, TypeId parameter);
void require_unsafe_import(const Context& c, const declare::Function& function, Span span);
// Nothing if the constant is to be used as any other is.
std::optional<ExprId> use_imported_constant(Context& c, const declare::Const& constant, TypeId wanted, Span span);

// foreign_operators.cpp
// `op` is as C++ spells it. Nothing if no imported operator takes these operands, whose references have been looked
// through.
std::optional<ExprId> call_imported_operator(Context& c, llvm::StringRef op, llvm::MutableArrayRef<Argument> operands,
                                             Span span);
llvm::StringRef cpp_operator(BinaryOp op);
// The number types that may stand on the left of `op` when `right` is on its right.
TypeList numbers_before(const Context& c, BinaryOp op, TypeId right);

// foreign_types.cpp
// Null unless the place is a field of an imported class.
const foreign::Field* imported_field(const Context& c, ExprId place);
// These report, and then give false.
bool check_imported_literal(const Context& c, TypeId type, llvm::ArrayRef<Argument> entries, Span span);
bool require_whole_value(const Context& c, ExprId place);
// Reports each value of the finished body that cannot move and is not built straight into a local.
void check_pinned_values(const Context& c);

}  // namespace dz::check
