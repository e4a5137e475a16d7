// The traits that primitives and enums have without an `impl`.
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// Sets of types, as bits.
constexpr uint32_t signed_integers = 1U << 0U;
constexpr uint32_t unsigned_integers = 1U << 1U;
constexpr uint32_t floats = 1U << 2U;
constexpr uint32_t chars_and_enums = 1U << 3U;
constexpr uint32_t bools = 1U << 4U;
constexpr uint32_t text = 1U << 5U;
constexpr uint32_t integers = signed_integers | unsigned_integers;
constexpr uint32_t numbers = integers | floats;

struct BuiltIn {
  TraitId LangItems::* trait;
  uint32_t types;
  bool has_right_operand = false;  // of the type itself
};

constexpr std::array built_ins{
    BuiltIn{&LangItems::eq, numbers | chars_and_enums | bools | text},
    BuiltIn{&LangItems::ord, numbers | chars_and_enums},
    BuiltIn{&LangItems::hash, integers | chars_and_enums | bools},
    BuiltIn{&LangItems::add, numbers, true},
    BuiltIn{&LangItems::sub, numbers, true},
    BuiltIn{&LangItems::mul, numbers, true},
    BuiltIn{&LangItems::div, numbers, true},
    BuiltIn{&LangItems::rem, integers, true},
    BuiltIn{&LangItems::neg, signed_integers | floats},
    BuiltIn{&LangItems::number, numbers},
    BuiltIn{&LangItems::float_, floats},
    BuiltIn{&LangItems::integer, integers},
};

uint32_t set_of(const Program& program, TypeId type) {
  if (is_integer(type)) return is_signed(type) ? signed_integers : unsigned_integers;
  if (is_float(type)) return floats;
  if (type == TypeId::bool_) return bools;
  if (type == TypeId::text) return text;
  return type == TypeId::char_ || is_enum(program, type) ? chars_and_enums : 0;
}

}  // namespace

bool has_built_in_impl(const Program& program, TypeId type, TypeId trait) {
  const Type& wanted = program.types[trait];
  const auto* row =
      llvm::find_if(built_ins, [&](const BuiltIn& it) { return program.lang.*it.trait == wanted.trait(); });
  return row != built_ins.end() && (row->types & set_of(program, type)) != 0 &&
         (!row->has_right_operand || wanted.inner() == type);
}

TypeList built_in_traits(const Program& program, TypeId type) {
  const uint32_t set = set_of(program, type);
  TypeList traits;
  for (const BuiltIn& row : built_ins) {
    const TraitId trait = program.lang.*row.trait;
    if ((row.types & set) == 0 || trait == TraitId::none) continue;
    traits.push_back(row.has_right_operand ? program.types.trait(trait, type) : program.types.trait(trait));
  }
  return traits;
}

}  // namespace dz::declare
