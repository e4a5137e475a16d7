#include "frontend/ties/tangles.h"

#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

// One of `std` is trusted to keep its fields apart.
const declare::Nominal* lending_struct(const Analysis& a, TypeId type) {
  const declare::Nominal* nominal = nominal_of(a.program, type);
  return nominal != nullptr && nominal->is_view && nominal->module != ModuleId::std && a.facts.lends(type) ? nominal
                                                                                                           : nullptr;
}

bool can_kill(const Places& places, llvm::ArrayRef<Origin> lent, llvm::ArrayRef<Origin> others) {
  return llvm::any_of(lent, [&](const Origin& through) {
    if (!through.points() || !through.is_mut || through.fit == Origin::Fit::inside ||
        !places[through.place].contents.has_leaves)
      return false;
    return llvm::any_of(others, [&](const Origin& other) { return undermines(places, {through.place}, other); });
  });
}

bool any_two_tangle(const Places& places, llvm::ArrayRef<Origins> fields) {
  for (const Origins& lent : fields) {
    if (llvm::any_of(fields, [&](const Origins& other) { return &other != &lent && can_kill(places, lent, other); }))
      return true;
  }
  return false;
}

bool store_tangles(Analysis& a, const Op& op, const hir::Field& stored) {
  const TypeId owner = a.body[stored.base].type;
  const llvm::ArrayRef<Origin> value = a.trace.origins(a.trace.operands(op)[2]);
  const auto name = static_cast<Part>(index_of(nominal_of(a.program, owner)->fields[stored.index].name));
  for (Origin address : a.trace.origins(a.trace.operands(op)[0])) {
    if (address.fit != Origin::Fit::exact) return !value.empty();
    address.place = a.places()[address.place].parent;
    Origins siblings;
    if (const Cell* cell = a.memory.cell(address.place)) siblings = cell->stored;
    llvm::erase_if(siblings,
                   [&](const Origin& origin) { return origin.part == name || origin.part == Part::reaimable; });
    for (const declare::FieldPlace field : all_fields(a.program, a.places()[address.place].type)) {
      const TypeId type = field_type(a.program, field.owner, field.index);
      const bool is_sibling = is_view(a.program, type) && (field.owner != owner || field.index != stored.index);
      if (is_sibling && a.places().root_kind(address.place) == Step::Kind::input)
        a.memory.read(a.memory.field(address, field.owner, field.index), type, nullptr, siblings);
    }
    if (can_kill(a.places(), siblings, value) || can_kill(a.places(), value, siblings)) return true;
  }
  return false;
}

}  // namespace

const declare::Nominal* tangled_struct(Analysis& a, const Op& op) {
  if (op.kind == Op::Kind::write) {
    const auto field = a.body[op.expr].node.try_as<hir::Field>();
    const declare::Nominal* nominal =
        field && is_view(a.program, a.body[op.expr].type) ? lending_struct(a, a.body[field->base].type) : nullptr;
    return nominal != nullptr && store_tangles(a, op, *field) ? nominal : nullptr;
  }
  const bool is_made =
      op.kind == Op::Kind::call || (op.kind == Op::Kind::derive && a.body[op.expr].node.is<hir::Aggregate>());
  const declare::Nominal* nominal = is_made ? lending_struct(a, a.body[op.expr].type) : nullptr;
  if (nominal == nullptr) return nullptr;
  llvm::SmallVector<Origins, 4> parts;
  for (const auto [index, value] : llvm::enumerate(a.trace.operands(op))) {
    if (value == ValueId::none || (op.kind == Op::Kind::call && index % 2 == 1)) continue;
    const TypeKind kind = a.program.types[a.trace.values[value].type].kind;
    if (kind != TypeKind::tuple && kind != TypeKind::array) {
      parts.push_back(a.reach(value));
      continue;
    }
    for (const Origin& origin : a.reach(value)) parts.push_back({origin});
  }
  return any_two_tangle(a.places(), parts) ? nominal : nullptr;
}

void for_each_struct_killed_through(const Analysis& a, OpId id,
                                    llvm::function_ref<void(const declare::Nominal&)> visit) {
  for (const Kill& kill : a.kills(id)) {
    if (!kill.ends_views()) continue;
    for (ValueId link : a.killer(a.trace.ops[id], kill)) {
      for (; link != ValueId::none; link = a.trace.values[link].source) {
        TypeId type = a.trace.values[link].type;
        if (a.program.types[type].is_address()) type = a.program.types[type].inner();
        if (a.program.types[type].is_address() || !a.facts.lends(type)) continue;
        // What a struct owns is not killed through its views.
        const bool is_own = a.places().root_kind(kill.place) == Step::Kind::input &&
                            a.places()[kill.place].pointee_depth == 0 && !a.places()[kill.place].contents.lends &&
                            a.places()[a.places()[kill.place].root].contents.lends;
        if (is_own) continue;
        a.facts.reaches(type, true, [&](TypeId part) {
          if (const declare::Nominal* nominal = lending_struct(a, part)) visit(*nominal);
          return false;
        });
      }
    }
  }
}

}  // namespace dz::ties
