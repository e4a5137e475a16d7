#include "frontend/declare/packing.h"

#include "frontend/declare/declarer.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// Such a field would be dropped, moved or called where it lies, through a reference.
const char* why_not_packable(const Program& program, const Field& field) {
  if (field.alignment != 0) return "it has an `#[align]` of its own";
  if (!is_plain(program, field.type)) return "it is not plain data";
  return structure_of(program, field.type).has_virtual ? "it holds a struct with `virtual` methods" : nullptr;
}

void check_packed(Declarer& declarer, const Nominal& nominal) {
  if (nominal.base != TypeId::none || nominal.is_polymorphic || nominal.allocator != ImplId::none) {
    declarer.diagnostics.error(Code::MisplacedAttribute, nominal.span,
                               "a `#[packed]` struct cannot have a base or `virtual` methods, or be an `Allocator`");
    return;
  }
  for (const Field& field : nominal.fields) {
    const char* reason = why_not_packable(declarer.program, field);
    if (reason == nullptr) continue;
    declarer.diagnostics
        .error(Code::MisplacedAttribute, field.span, "`{0}` cannot be a field of a `#[packed]` struct",
               declarer.text(field.name))
        .label(reason);
  }
}

}  // namespace

bool is_byte_aligned(const Program& program, TypeId type) { return structure_of(program, type).is_byte_aligned; }

void check_packed_structs(Declarer& declarer) {
  for (const Nominal& nominal : declarer.program.nominals) {
    if (nominal.is_packed && nominal.imported == nullptr) check_packed(declarer, nominal);
  }
}

}  // namespace dz::declare
