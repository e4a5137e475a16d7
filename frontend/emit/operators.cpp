// Scalars, operators and casts. C++ computes in `int` at the least, so a narrower result is cast back to its own type.
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/identifiers.h"

namespace dz::emit {
namespace {

bool is_narrow(TypeId type) {
  return type == TypeId::i8 || type == TypeId::u8 || type == TypeId::i16 || type == TypeId::u16 ||
         type == TypeId::bool_;
}

Code narrowed(Body& body, TypeId type, Code code) {
  return is_narrow(type) ? wrapped("static_cast", body.speller.type(type), std::move(code)) : code;
}

Precedence precedence_of(BinaryOp op) {
  if (op == BinaryOp::add || op == BinaryOp::subtract) return Precedence::sum;
  if (op <= BinaryOp::remainder) return Precedence::product;
  return is_comparison(op) ? Precedence::comparison : Precedence::bitwise;
}

}  // namespace

llvm::StringRef cpp_spelling(BinaryOp op) { return op == BinaryOp::bit_xor ? "^" : spelling(op); }

Code integer_literal(TypeId type, uint64_t bits) {
  const auto value = static_cast<int64_t>(bits);
  if (is_signed(type) && value < 0) {
    // `-2147483648` would negate a `long`.
    const char* const suffix = value < INT32_MIN ? "ll" : "";
    if (value == INT32_MIN || value == INT64_MIN) {
      return {.text = concat({"(", std::to_string(value + 1), suffix, " - 1)"}), .is_loose = type != TypeId::i32};
    }
    return {.text = std::to_string(value) + suffix, .precedence = Precedence::prefix, .is_loose = type != TypeId::i32};
  }
  if (bits <= INT32_MAX) return {.text = std::to_string(bits), .is_loose = type != TypeId::i32};
  if (type == TypeId::u32) return {std::to_string(bits) + 'u'};
  if (is_signed(type)) return {.text = std::to_string(bits) + "ll", .is_loose = true};
  // A number this large with no trailing zeros is likelier a bit pattern than a count.
  return {.text = (bits % 1000 == 0 ? std::to_string(bits) : "0x" + llvm::utohexstr(bits)) + "ull", .is_loose = true};
}

Code scalar(Body& body, TypeId type, uint64_t bits) {
  if (type == TypeId::bool_) return {bits != 0 ? "true" : "false"};
  if (type == TypeId::char_) return {char_literal(static_cast<uint32_t>(bits))};
  if (is_integer(type)) return integer_literal(type, bits);
  if (!is_float(type)) return {body.speller.enumerator(type, bits)};
  Code code{float_literal(std::bit_cast<double>(bits), type == TypeId::f32)};
  if (code.text.front() == '-') code.precedence = Precedence::prefix;
  return code;
}

Code negation(Code condition) {
  const Effects effects = condition.effects;
  return {"!" + std::move(condition).within(Precedence::prefix), effects, Precedence::prefix};
}

Code unary(Body& body, NodeId node) {
  const auto op = body[node].detail_as<UnaryOp>();
  Code operand = exact(body, value(body, body.definition.operand(node)), body[node].type);
  if (op == UnaryOp::logical_not) return negation(std::move(operand));
  const Effects effects = operand.effects;
  return narrowed(
      body, body[node].type,
      {concat({spelling(op), std::move(operand).within(Precedence::postfix)}), effects, Precedence::prefix});
}

Code binary(Body& body, NodeId node) {
  const auto op = body[node].detail_as<BinaryOp>();
  Codes sides = operands(body, node);
  if (is_shift(op) || sides[1].is_loose)
    sides[0] = exact(body, std::move(sides[0]), body[body.definition.operand(node)].type);

  // Only sums and products go bare, since compilers warn of every other mixture, and of `!a == b`.
  const Precedence own = precedence_of(op);
  const auto side = [&](size_t i) {
    Precedence limit = own == Precedence::comparison ? Precedence::sum : Precedence::prefix;
    if (own <= Precedence::sum) limit = i == 0 ? own : static_cast<Precedence>(static_cast<uint8_t>(own) - 1);
    return std::move(sides[i]).within(sides[i].text.starts_with('!') ? Precedence::postfix : limit);
  };
  const Effects effects = sides[0].effects | sides[1].effects;
  Code result{side(0), effects, own};
  append(result.text, {" ", cpp_spelling(op), " ", side(1)});
  return is_comparison(op) ? result : narrowed(body, body[node].type, std::move(result));
}

Code cast(Body& body, NodeId node) {
  const NodeId operand = body.definition.operand(node);
  Code code = value(body, operand);
  const std::string type = body.type_of(node);
  const bool from_pointer = body.program.types[body[operand].type].is_address();
  const bool to_pointer = body.program.types[body[node].type].is_address();
  if (from_pointer != to_pointer)
    return wrapped("reinterpret_cast", type, exact(body, std::move(code), body[operand].type));
  if (!to_pointer || body[node].op == Op::to_base) return wrapped("static_cast", type, std::move(code));
  return wrapped("dz::cast", type.substr(0, type.size() - 1), std::move(code));
}

}  // namespace dz::emit
