#include "frontend/check/alignment.h"

#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/declare/packing.h"

namespace dz::check {
namespace {

// The packed struct in whose bytes a place lies at an address that may not suit its type; else null.
const Nominal* misaligning_struct(const Context& c, ExprId expr) {
  for (ExprId place = expr;;) {
    if (const auto part = c.try_as<hir::BasePart>(place)) {
      place = part->derived;
      continue;
    }
    const auto field = c.try_as<hir::Field>(place);
    if (!field) return nullptr;  // an array that is indexed is aligned
    place = field->base;
    const Nominal* owner = nominal_of(c.program, c.type_of(place));
    if (owner != nullptr && owner->is_packed) {
      return c.is_poisoned(expr) || is_byte_aligned(c.program, c.type_of(expr)) ? nullptr : owner;
    }
  }
}

bool is_bit_field(const Context& c, ExprId expr) {
  const foreign::Field* field = imported_field(c, expr);
  return field != nullptr && field->is_bit_field;
}

}  // namespace

bool require_aligned(const Context& c, ExprId expr) {
  if (is_bit_field(c, expr)) {
    c.error(Code::BitFieldReference, c.span_of(expr), "cannot refer to {0}, which is a bit-field", quoted(c, expr))
        .help("copy it into a local, use that, and assign it back if it changes");
    return false;
  }
  const Nominal* packed = misaligning_struct(c, expr);
  if (packed == nullptr) return true;
  c.error(Code::MisalignedReference, c.span_of(expr), "cannot refer to {0}, which may be misaligned", quoted(c, expr))
      .also(packed->span, c.words("`{0}` is `#[packed]`", packed->name))
      .help("copy the field into a local, use that, and assign it back if it changes");
  return false;
}

ExprId aligned(Context& c, ExprId expr) {
  if (misaligning_struct(c, expr) == nullptr && !is_bit_field(c, expr)) return expr;
  return c.add(hir::Temporary{expr, false}, c.type_of(expr), c.span_of(expr));
}

}  // namespace dz::check
