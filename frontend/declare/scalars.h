// Arithmetic on constants, with exactly the results that the same operations have at run time.
#pragma once

#include <optional>

#include "frontend/base/operators.h"
#include "frontend/declare/program.h"

namespace dz::declare {

// The number type that a suffix or a built-in name stands for, `bool`, `char`, `void`, `str` and `cstr` too; else none.
TypeId primitive_named(NameId name);
// The other way round, for one of those types.
NameId primitive_name(TypeId type);

UntypedNumber untyped_number(const syntax::IntLiteral& literal);
UntypedNumber untyped_number(const syntax::FloatLiteral& literal);
UntypedNumber negated(UntypedNumber number);

// The number in a number type. Nothing if it does not fit (DZ0502), or if a float is asked to be an integer.
std::optional<Constant> typed_as(const Program& program, const UntypedNumber& number, TypeId type);

// The type of a number that is the operand of `as`: `f64`, or the first of `i32`, `i64` and `u64` that holds it.
TypeId type_under_cast(const UntypedNumber& number);

// Each gives nothing if the operation does not take these operands, or if it is an integer division by zero.
std::optional<Constant> fold_unary(const Program& program, UnaryOp op, Constant operand);
std::optional<Constant> fold_binary(const Program& program, BinaryOp op, Constant left, Constant right);
std::optional<Constant> fold_cast(const Program& program, Constant value, TypeId target);

// Of a float constant.
double float_value(Constant value);

}  // namespace dz::declare
