// Which types have a default value (ownership.md, "Default values").
#include "frontend/declare/foreign.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using Why = std::optional<NoDefault>;
using enum NoDefault::Reason;

// As a value or as the base of one, so it may be abstract.
Why struct_lacks_default(const Program& program, TypeId type) {
  const Nominal& nominal = *nominal_of(program, type);
  for (uint32_t index = 0; nominal.is_view && index < nominal.fields.size(); ++index) {
    if (is_true_reference(program, nominal.fields[index].type)) return NoDefault{reference, type};
  }
  if (!nominal.constructors.empty()) {
    if (default_constructor(program, nominal) != FunctionId::none) return std::nullopt;
    if (!implements(program, type, program.types.trait(program.lang.nullable))) return NoDefault{constructor, type};
  }
  if (const TypeId base = base_of(program, type); base != TypeId::none) {
    if (const Why why = struct_lacks_default(program, base)) return why;
  }
  for (uint32_t index = 0; index < nominal.fields.size(); ++index) {
    if (nominal.fields[index].default_value != InitializerId::none) continue;
    if (const Why why = why_no_default(program, field_type(program, type, index))) return why;
  }
  return std::nullopt;
}

Why lacks_default(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  switch (shape.kind) {
    case TypeKind::reference: return is_true_reference(program, type) ? Why({reference, type}) : std::nullopt;
    case TypeKind::parameter:
    case TypeKind::projection: return is_view(program, type) ? Why({reference, type}) : std::nullopt;
    case TypeKind::function: return shape.is_closure ? Why({closure, type}) : std::nullopt;
    case TypeKind::array: return shape.length == 0 ? std::nullopt : why_no_default(program, shape.inner());
    case TypeKind::tuple:
      for (const TypeId part : shape.args) {
        if (const Why why = why_no_default(program, part)) return why;
      }
      return std::nullopt;
    case TypeKind::nominal: break;
    default: return std::nullopt;
  }
  if (shape.nominal() == program.lang.error) return std::nullopt;  // reading its absent location gives an empty one
  const Nominal& nominal = program.nominals[shape.nominal()];
  if (const foreign::Type* imported = imported_class(program, type))
    return imported->default_value == foreign::Type::Default::none ? Why({constructor, type}) : std::nullopt;
  if (nominal.is_abstract) return NoDefault{abstract, type};
  if (nominal.kind == Nominal::Kind::struct_) return struct_lacks_default(program, type);
  if (nominal.kind == Nominal::Kind::enum_ || nominal.variants.empty()) return std::nullopt;
  return why_no_default(program, payload_type(program, type, 0));
}

}  // namespace

// Only successes are cached: a failure ends the whole search at once.
std::optional<NoDefault> why_no_default(const Program& program, TypeId type) {
  if (type <= TypeId::const_text || program.tables->defaults.get_flag(type)) return std::nullopt;
  if (structure_of(program, type).is_endless) return std::nullopt;
  const Why why = lacks_default(program, type);
  if (!why) program.tables->defaults.set_flag(type, true);
  return why;
}

bool has_constructor(const Program& program, TypeId type) {
  const Nominal* nominal = nominal_of(program, type);
  while (nominal != nullptr && nominal->constructors.empty()) {
    nominal = nominal->base == TypeId::none ? nullptr : nominal_of(program, nominal->base);
  }
  return nominal != nullptr;
}

}  // namespace dz::declare
