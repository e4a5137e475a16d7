#include "frontend/declare/long_types.h"

namespace dz::declare {
namespace {

constexpr uint32_t max_parts = 65'536;

bool fits(const Program& program, TypeId type, uint32_t& room) {
  const Type& shape = program.types[type];
  if (room-- == 0) return false;
  if (shape.kind == TypeKind::nominal || shape.kind == TypeKind::tuple) return true;
  return llvm::all_of(shape.args, [&](TypeId arg) { return fits(program, arg, room); });
}

}  // namespace

bool is_too_long(const Program& program, TypeId type) {
  uint32_t room = max_parts;
  return program.types[type].depth > 1 && !fits(program, type, room);
}

void report_too_long(Span span, Diagnostics& diagnostics) {
  diagnostics.error(Code::NestingTooDeep, span, "a function type here has more than {0} parts", max_parts)
      .note("those of the function types inside it count each time that they occur")
      .help("wrap an inner function type in a struct");
}

}  // namespace dz::declare
