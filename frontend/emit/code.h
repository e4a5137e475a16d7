// A C++ expression that has been written but not yet placed in a statement.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "frontend/emit/concat.h"

namespace dz::emit {

// What evaluating something does, as far as its order among its neighbours matters.
using Effects = uint8_t;
namespace effect {
inline constexpr Effects reads_locals = 1;  // that only an assignment can change
inline constexpr Effects reads_memory = 2;
inline constexpr Effects traps = 4;
inline constexpr Effects writes = 8;
inline constexpr Effects moves = 16;
inline constexpr Effects owns = 32;     // it makes a value that must be dropped if the rest is abandoned
inline constexpr Effects diverts = 64;  // it assigns to a local, or jumps
inline constexpr Effects calls = reads_memory | traps | writes;
}  // namespace effect

// Whether a program could tell if `later` ran before `earlier`.
constexpr bool conflicts(Effects earlier, Effects later) {
  using namespace effect;
  const auto pair = [&](Effects a, Effects b) { return (earlier & a) != 0 && (later & b) != 0; };
  return pair(0xFF, diverts) || pair(writes, calls | moves) || pair(traps, traps | writes) ||
         pair(reads_memory, writes | moves);
}

// From tightest to loosest. `bitwise` covers the shifts too, since both always get parentheses inside other operators.
enum class Precedence : uint8_t {
  postfix,
  prefix,
  product,
  sum,
  bitwise,
  comparison,
  logical_and,
  logical_or,
  conditional
};

struct Code {
  // A place is often `*pointer`, and a pointer `&place`. The operator is put off, so that the two can cancel.
  enum class Pending : uint8_t { none, deref, address };

  std::string text;
  Effects effects = 0;
  Precedence precedence = Precedence::postfix;
  Pending pending = Pending::none;
  Effects read = 0;         // for a place: the further effect of reading it
  bool is_loose = false;    // a literal whose C++ type is not its own: `5` for a `u8`, or `nullptr`
  bool names_type = false;  // it starts with its type, as `Point{1, 2}` does
  bool is_xvalue = false;   // `dz::move(x)`, which moves nothing until something is built from it

  // Applies the pending operator.
  Code& settle();
  // The text, in parentheses if it is looser than `limit`.
  std::string within(Precedence limit) &&;
  std::string str() && { return std::move(settle().text); }
};

Code deref(Code pointer);
Code address(Code place);
Code member(Code base, llvm::StringRef name);
// `function<type>(code)`
Code wrapped(llvm::StringRef function, llvm::StringRef type, Code code);

}  // namespace dz::emit
