// The rule for each kind of expression and statement, grouped by the file that has it.
//
// `wanted` is the type that the context would like: none if it has no wish, and `void` if it does not use the value.
// It only gives a type to what has none of its own. The result may have any type and may be a place, so the caller
// goes on to `convert` it, take its `value_of` or use it in place. Each node is checked exactly once.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

struct Branches;

using Statements = llvm::SmallVector<ExprId, 16>;

// expressions.cpp
ExprId check_expr(Context& c, NodeId node, TypeId wanted = TypeId::none);
// A value of exactly this type.
ExprId check_as(Context& c, NodeId node, TypeId type);
// With references looked through.
ExprId check_operand(Context& c, NodeId node, TypeId wanted = TypeId::none);
// For an expression whose context has been reported: finds only the faults that are its own.
void check_unusable(Context& c, NodeId node);

// literals.cpp
// The value of an unsuffixed literal or untyped constant, together with a `-` directly before it.
std::optional<declare::UntypedNumber> untyped_value(const Context& c, NodeId node);
ExprId check_untyped(Context& c, const declare::UntypedNumber& number, TypeId wanted, Span span);
// `minus` is the Unary node that negates it, or none.
ExprId check_number(Context& c, NodeId node, TypeId wanted, NodeId minus = NodeId::none);
ExprId check_string(Context& c, NodeId node, TypeId wanted);
ExprId check_none(Context& c, NodeId node, TypeId wanted);
ExprId check_null(Context& c, NodeId node, TypeId wanted);
ExprId check_tuple(Context& c, NodeId node, TypeId wanted);
ExprId check_array(Context& c, NodeId node, TypeId wanted);
ExprId check_range(Context& c, NodeId node, TypeId wanted);
ExprId make_aggregate(Context& c, llvm::ArrayRef<ExprId> parts, TypeId type, Span span);
ExprId default_value(Context& c, TypeId type, Span span);
bool is_handle(const Context& c, TypeId type);

// struct_literals.cpp
ExprId check_struct_literal(Context& c, NodeId node, TypeId wanted);
ExprId check_dot_name(Context& c, NodeId node, TypeId wanted);
// A variant without braces. `type` is none if the union's arguments are left to inference.
ExprId check_bare_variant(Context& c, NominalId owner, TypeId type, uint32_t variant, TypeId wanted, Span span);

// fields.cpp
ExprId check_member(Context& c, NodeId node);
ExprId check_tuple_index(Context& c, NodeId node);
ExprId check_borrow(Context& c, NodeId node, TypeId wanted);
ExprId check_deref(Context& c, NodeId node);
// What stands before a `.`, with references and one pointer looked through.
ExprId check_object(Context& c, NodeId node);
ExprId field_of(Context& c, ExprId object, Ident name, Span span);

// indexing.cpp
ExprId check_index(Context& c, NodeId node);

// operators.cpp, comparisons.cpp and casts.cpp
ExprId check_unary(Context& c, NodeId node, TypeId wanted);
ExprId check_binary(Context& c, NodeId node, TypeId wanted);
ExprId check_compound_assign(Context& c, NodeId node, ExprId place);
ExprId check_comparison(Context& c, NodeId node);
ExprId check_cast(Context& c, NodeId node);

// closures.cpp
// In the function type `wanted`, `never` stands for a parameter or result that is not known.
ExprId check_closure(Context& c, NodeId node, TypeId wanted, Frame::ResultSolver solve_result = nullptr);

// formatting.cpp
ExprId check_format(Context& c, NodeId node);
ExprId check_write(Context& c, NodeId node);
ExprId check_error_call(Context& c, NodeId node);

// intrinsics.cpp
ExprId check_intrinsic(Context& c, NodeId node);
bool is_type_query(NameId name);
// Nothing if `name` is no type query.
std::optional<ExprId> type_query(Context& c, TypeId type, NameId name, Span span);
bool is_built_in_function(const Context& c, NameId name);
ExprId check_built_in_call(Context& c, NodeId node, TypeId wanted);

// statements.cpp
void check_statement(Context& c, NodeId node, Statements& out);
// `opening` are statements that come before the written ones.
ExprId check_block(Context& c, NodeId node, TypeId wanted, Statements opening = {});
// Of type `void`, or `never` if one of the statements is.
ExprId make_block(Context& c, llvm::ArrayRef<ExprId> statements, Span span);
// Makes `expr` fit to stand as a statement.
ExprId as_statement(Context& c, ExprId expr);

// constructors.cpp
void check_base_initialiser(Context& c, const declare::Function& constructor);
void require_fields_to_start(Context& c, const declare::Function& clone);
void find_fields_to_bind(Context& c, const declare::Function& constructor);
// Checks the assignments that a constructor opens with, which bind its reference fields, and returns what follows.
llvm::ArrayRef<NodeId> check_opening_statements(Context& c, llvm::ArrayRef<NodeId> nodes, Statements& out);
// For a use of `self`, or of an unbound field, that comes too early.
void report_unbound_fields(const Context& c, Span span);

// branches.cpp and switch.cpp
ExprId check_condition(Context& c, NodeId node);
ExprId check_if(Context& c, NodeId node, TypeId wanted);
ExprId check_switch(Context& c, NodeId node, TypeId wanted);

// loops.cpp
ExprId check_while(Context& c, NodeId node);
ExprId check_for(Context& c, NodeId node);
ExprId check_jump(Context& c, NodeId node);

// returns.cpp
ExprId check_return(Context& c, NodeId node);
// The clause of a bare `or return`.
ExprId check_propagation(Context& c, Span span, bool after_fallible_call);

// failure.cpp
ExprId check_or(Context& c, NodeId node, TypeId wanted);
ExprId check_if_let(Context& c, NodeId node, TypeId wanted);
// What `if let` and `while let` share. `check_arms` is handed the way to check a block that has the binding in scope.
using BoundBlock = llvm::function_ref<ExprId(NodeId block, TypeId wanted)>;
ExprId check_binding_test(Context& c, NodeId binding_node, NodeId subject_node, llvm::StringRef construct, Span span,
                          llvm::function_ref<Branches(BoundBlock)> check_arms);
// Reports DZ0510 if `call` is fallible.
ExprId require_infallible(Context& c, ExprId call);

}  // namespace dz::check
