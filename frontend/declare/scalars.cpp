#include "frontend/declare/scalars.h"

#include <llvm/Support/MathExtras.h>

#include <cmath>

#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// The names of the built-in types and their ids are in one order.
constexpr uint32_t primitive_offset = index_of(NameId::void_) - index_of(TypeId::void_);
static_assert(index_of(NameId::cstr) - index_of(TypeId::cstr) == primitive_offset &&
              index_of(NameId::usize) - index_of(TypeId::usize) == primitive_offset);

constexpr uint64_t replacement_character = 0xFFFD;

uint32_t width_of(const Program& program, TypeId type) { return bit_width(type, program.input.pointer_bits); }

Constant wrapped(const Program& program, TypeId type, uint64_t bits) {
  const uint32_t width = width_of(program, type);
  return {type,
          is_signed(type) ? static_cast<uint64_t>(llvm::SignExtend64(bits, width)) : bits & llvm::maxUIntN(width)};
}

// A sum, difference, product or quotient of two floats is the same whether or not it passes through a double.
Constant rounded(TypeId type, double value) {
  return {type, std::bit_cast<uint64_t>(type == TypeId::f32 ? double{static_cast<float>(value)} : value)};
}

Constant truth(bool value) { return {TypeId::bool_, uint64_t{value}}; }

// The integer type that an integer, enum, `char` or `bool` is held as; else none.
TypeId held_as(const Program& program, TypeId type) {
  if (is_integer(type)) return type;
  if (type == TypeId::char_ || type == TypeId::bool_) return TypeId::u32;
  return is_enum(program, type) ? nominal_of(program, type)->backing : TypeId::none;
}

template <class T>
Constant compare(BinaryOp op, T left, T right) {
  switch (op) {
    case BinaryOp::equal: return truth(left == right);
    case BinaryOp::not_equal: return truth(left != right);
    case BinaryOp::less: return truth(left < right);
    case BinaryOp::less_equal: return truth(left <= right);
    case BinaryOp::greater: return truth(left > right);
    default: return truth(left >= right);
  }
}

std::optional<Constant> fold_comparison(const Program& program, BinaryOp op, Constant left, Constant right) {
  if (is_float(left.type)) return compare(op, float_value(left), float_value(right));
  if (left.type == TypeId::const_text || left.type == TypeId::text) {
    return compare(op, program.names[static_cast<NameId>(left.bits)], program.names[static_cast<NameId>(right.bits)]);
  }
  if (left.type == TypeId::bool_ && op != BinaryOp::equal && op != BinaryOp::not_equal) return std::nullopt;
  if (!is_signed(held_as(program, left.type))) return compare(op, left.bits, right.bits);
  return compare(op, static_cast<int64_t>(left.bits), static_cast<int64_t>(right.bits));
}

std::optional<Constant> fold_floats(BinaryOp op, TypeId type, double left, double right) {
  switch (op) {
    case BinaryOp::add: return rounded(type, left + right);
    case BinaryOp::subtract: return rounded(type, left - right);
    case BinaryOp::multiply: return rounded(type, left * right);
    case BinaryOp::divide: return rounded(type, left / right);
    default: return std::nullopt;
  }
}

std::optional<Constant> fold_bools(BinaryOp op, bool left, bool right) {
  switch (op) {
    case BinaryOp::logical_and:
    case BinaryOp::bit_and: return truth(left && right);
    case BinaryOp::logical_or:
    case BinaryOp::bit_or: return truth(left || right);
    case BinaryOp::bit_xor: return truth(left != right);
    default: return std::nullopt;
  }
}

uint64_t divided(bool wants_remainder, bool has_sign, uint64_t left, uint64_t right) {
  if (!has_sign) return wants_remainder ? left % right : left / right;
  const auto dividend = static_cast<int64_t>(left);
  const auto divisor = static_cast<int64_t>(right);
  if (divisor == -1) return wants_remainder ? 0 : 0 - left;
  return wants_remainder ? dividend % divisor : dividend / divisor;
}

std::optional<uint64_t> fold_integers(BinaryOp op, bool has_sign, uint64_t left, uint64_t right) {
  switch (op) {
    case BinaryOp::add: return left + right;
    case BinaryOp::subtract: return left - right;
    case BinaryOp::multiply: return left * right;
    case BinaryOp::divide:
    case BinaryOp::remainder:
      return right == 0 ? std::nullopt : std::optional(divided(op == BinaryOp::remainder, has_sign, left, right));
    case BinaryOp::bit_and: return left & right;
    case BinaryOp::bit_or: return left | right;
    case BinaryOp::bit_xor: return left ^ right;
    default: return std::nullopt;
  }
}

Constant shifted(const Program& program, BinaryOp op, Constant value, uint64_t count) {
  count %= width_of(program, value.type);
  if (op == BinaryOp::shift_left) return wrapped(program, value.type, value.bits << count);
  return {value.type, is_signed(value.type) ? static_cast<int64_t>(value.bits) >> count : value.bits >> count};
}

// Rounded once, straight to the target's width.
template <class Integer>
Constant integer_to_float(Integer value, TypeId target) {
  return rounded(target, target == TypeId::f32 ? double{static_cast<float>(value)} : static_cast<double>(value));
}

Constant float_to_integer(const Program& program, double value, TypeId target) {
  const uint32_t width = width_of(program, target);
  if (std::isnan(value)) return {target, 0};
  if (!is_signed(target)) {
    if (value >= std::ldexp(1.0, static_cast<int>(width))) return {target, llvm::maxUIntN(width)};
    return {target, value <= 0 ? 0 : static_cast<uint64_t>(value)};
  }
  const double limit = std::ldexp(1.0, static_cast<int>(width - 1));
  if (value >= limit) return {target, static_cast<uint64_t>(llvm::maxIntN(width))};
  return {target, static_cast<uint64_t>(static_cast<int64_t>(std::max(value, -limit)))};
}

bool fits(const UntypedNumber& number, bool has_sign, uint32_t width) {
  if (number.overflows) return false;
  if (!has_sign) return number.magnitude <= (number.is_negative ? 0 : llvm::maxUIntN(width));
  return number.magnitude <= llvm::maxUIntN(width - 1) + uint64_t{number.is_negative};
}

}  // namespace

TypeId primitive_named(NameId name) {
  if (name < NameId::void_ || name > NameId::cstr) return TypeId::none;
  return static_cast<TypeId>(index_of(name) - primitive_offset);
}

NameId primitive_name(TypeId type) { return static_cast<NameId>(index_of(type) + primitive_offset); }

double float_value(Constant value) { return std::bit_cast<double>(value.bits); }

UntypedNumber untyped_number(const syntax::IntLiteral& literal) {
  return {.overflows = literal.overflows, .magnitude = literal.magnitude};
}

UntypedNumber untyped_number(const syntax::FloatLiteral& literal) {
  return {.is_float = true, .as_f64 = literal.as_f64, .as_f32 = literal.as_f32};
}

UntypedNumber negated(UntypedNumber number) {
  number.is_negative = !number.is_negative;
  number.as_f64 = -number.as_f64;
  number.as_f32 = -number.as_f32;
  return number;
}

std::optional<Constant> typed_as(const Program& program, const UntypedNumber& number, TypeId type) {
  if (is_float(type)) {
    if (number.overflows) return std::nullopt;
    if (!number.is_float) {
      const Constant magnitude = integer_to_float(number.magnitude, type);
      return number.is_negative ? rounded(type, -float_value(magnitude)) : magnitude;
    }
    const double value = type == TypeId::f32 ? double{number.as_f32} : number.as_f64;
    if (std::isinf(value) && !number.is_infinite) return std::nullopt;
    return rounded(type, value);
  }
  if (number.is_float || !is_integer(type) || !fits(number, is_signed(type), width_of(program, type))) {
    return std::nullopt;
  }
  return Constant{type, number.is_negative ? 0 - number.magnitude : number.magnitude};
}

TypeId type_under_cast(const UntypedNumber& number) {
  if (number.is_float) return TypeId::f64;
  if (fits(number, true, 32)) return TypeId::i32;
  return number.is_negative || fits(number, true, 64) ? TypeId::i64 : TypeId::u64;
}

std::optional<Constant> fold_unary(const Program& program, UnaryOp op, Constant operand) {
  if (op == UnaryOp::logical_not) {
    return operand.type == TypeId::bool_ ? std::optional(truth(operand.bits == 0)) : std::nullopt;
  }
  if (is_float(operand.type) && op == UnaryOp::negate) return rounded(operand.type, -float_value(operand));
  if (!is_integer(operand.type)) return std::nullopt;
  return wrapped(program, operand.type, op == UnaryOp::negate ? 0 - operand.bits : ~operand.bits);
}

std::optional<Constant> fold_binary(const Program& program, BinaryOp op, Constant left, Constant right) {
  if (is_shift(op)) {
    if (!is_integer(left.type) || !is_integer(right.type)) return std::nullopt;
    return shifted(program, op, left, right.bits);
  }
  const auto plain_form = [](TypeId type) { return type == TypeId::const_text ? TypeId::text : type; };
  if (plain_form(left.type) != plain_form(right.type)) return std::nullopt;
  if (is_comparison(op)) return fold_comparison(program, op, left, right);
  if (is_float(left.type)) return fold_floats(op, left.type, float_value(left), float_value(right));
  if (left.type == TypeId::bool_) return fold_bools(op, left.bits != 0, right.bits != 0);
  if (!is_integer(left.type)) return std::nullopt;
  const std::optional<uint64_t> bits = fold_integers(op, is_signed(left.type), left.bits, right.bits);
  return bits ? std::optional(wrapped(program, left.type, *bits)) : std::nullopt;
}

std::optional<Constant> fold_cast(const Program& program, Constant value, TypeId target) {
  if (value.type == target || (value.type == TypeId::const_text && target == TypeId::text)) return value;
  if (is_float(value.type)) {
    if (is_float(target)) return rounded(target, float_value(value));
    return is_integer(target) ? std::optional(float_to_integer(program, float_value(value), target)) : std::nullopt;
  }
  if (is_integer(target) && held_as(program, value.type) != TypeId::none) return wrapped(program, target, value.bits);
  if (!is_integer(value.type)) return std::nullopt;
  if (is_float(target)) {
    return is_signed(value.type) ? integer_to_float(static_cast<int64_t>(value.bits), target)
                                 : integer_to_float(value.bits, target);
  }
  if (target != TypeId::char_) return std::nullopt;
  const bool is_scalar_value = value.bits <= 0x10FFFF && (value.bits < 0xD800 || value.bits > 0xDFFF);
  return Constant{target, is_scalar_value ? value.bits : replacement_character};
}

}  // namespace dz::declare
