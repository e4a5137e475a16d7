// The built-in operators, as the syntax tree and the typed tree both name them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>

namespace dz {

enum class UnaryOp : uint8_t { negate, logical_not, bit_not };

enum class BinaryOp : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_xor,
  bit_or,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
};

// As Dazzle writes it.
inline llvm::StringRef spelling(UnaryOp op) {
  static constexpr std::array spellings{"-", "!", "~"};
  return spellings[static_cast<size_t>(op)];
}

// As Dazzle writes it: `bit_xor` is `^^`.
inline llvm::StringRef spelling(BinaryOp op) {
  static constexpr std::array spellings{"+", "-",  "*",  "/", "%",  "<<", ">>", "&",  "^^",
                                        "|", "==", "!=", "<", "<=", ">",  ">=", "&&", "||"};
  return spellings[static_cast<size_t>(op)];
}

constexpr bool is_shift(BinaryOp op) { return op == BinaryOp::shift_left || op == BinaryOp::shift_right; }
constexpr bool is_comparison(BinaryOp op) { return op >= BinaryOp::equal && op <= BinaryOp::greater_equal; }

}  // namespace dz
