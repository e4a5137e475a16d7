// Default values, and the initializers of fields, parameters and constants, which are lowered where they are used.
#include <llvm/ADT/SmallBitVector.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::InitializerId;
using declare::Nominal;
using declare::TypeKind;

// Past these a default is a call of a function that gives it, so that the code stays in proportion to the source.
constexpr int most_spelled_parts = 32;
constexpr size_t deepest_splice = 4;

Item default_item(TypeId type, Defaults which) {
  return Item::of_type(which == Defaults::all ? ItemKind::default_value : ItemKind::husk_value, type);
}

bool is_small(Builder& b, TypeId type, int& budget) {
  if (--budget < 0) return false;
  if (b.shapes.is_zero_by_default(type)) return true;
  TypeList parts = parts_of(b.program, type);
  if (is_union(b.program, type)) parts.truncate(1);
  return llvm::all_of(parts, [&](TypeId part) { return is_small(b, part, budget); });
}

FunctionId constructor_for(const Builder& b, TypeId type, Defaults which) {
  const Nominal* nominal = nominal_of(b.program, type);
  return nominal != nullptr && which == Defaults::all ? default_constructor(b.program, *nominal) : FunctionId::none;
}

NodeId splice(Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args, std::optional<Site> call_site) {
  const hir::Body& body = b.lowering.bodies[initializer];
  Frame frame(b, body, args);
  frame.call_site = call_site;
  const auto of = b.program.initializers[initializer].of;
  const bool is_of_constant =
      of == declare::Initializer::Of::constant || of == declare::Initializer::Of::associated_constant;
  if (is_of_constant && is_view(b.program, b.program.initializers[initializer].type))
    frame.temporary_extent = constant_extent(b, initializer, args);
  b.spliced.push_back(initializer);
  const NodeId value = lower_value(frame, body.root);
  b.spliced.pop_back();
  return value;
}

}  // namespace

NodeId initial_value(Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args,
                     std::optional<Site> call_site) {
  const bool is_leaf = b.lowering.bodies[initializer].exprs.size() == 1;
  if (!llvm::is_contained(b.spliced, initializer) && (is_leaf || b.spliced.size() < deepest_splice)) {
    return splice(b, initializer, args, call_site);
  }
  return b.call_item(Item::of(b.program, ItemKind::initializer, initializer, args),
                     substitute(b.program, b.program.initializers[initializer].type, args));
}

bool is_constant(const Builder& b, InitializerId initializer, llvm::ArrayRef<TypeId> args, bool is_data) {
  Builder trial(b.lowering, b.shapes, b.definition.item);
  trial.is_data = is_data;
  trial.spliced = b.spliced;
  return trial[initial_value(trial, initializer, args)].is_constant;
}

NodeId field_default(Builder& b, TypeId owner, uint32_t index, Defaults which) {
  const InitializerId initializer = nominal_of(b.program, owner)->fields[index].default_value;
  const llvm::ArrayRef<TypeId> args = b.types[owner].args;
  if (initializer != InitializerId::none && (which == Defaults::all || is_constant(b, initializer, args, false))) {
    return initial_value(b, initializer, args);
  }
  return default_value(b, field_type(b.program, owner, index), which);
}

NodeId build_struct(Builder& b, TypeId type, Operands fields, Defaults which) {
  const auto places = all_fields(b.program, type);
  llvm::SmallBitVector given(places.size());
  for (const uint32_t slot : fields.slots) given.set(slot);
  for (const auto [slot, place] : llvm::enumerate(places)) {
    if (!given[slot]) fields.add(slot, field_default(b, place.owner, place.index, which));
  }
  if (const TypeId root = allocator_root(b.program, type); root != TypeId::none) {
    for (uint32_t& slot : fields.slots) ++slot;
    fields.add(0, table_address(b, root, b.types.trait(b.program.lang.allocator)));
  }
  return b.add_slotted(Op::build, type, fields);
}

NodeId spelled_default(Builder& b, TypeId type, Defaults which) {
  if (b.shapes.is_zero_by_default(type)) return b.add(Op::zero, type);
  const declare::Type& shape = b.types[type];
  if (shape.kind == TypeKind::reference) return b.text(type, NameId::empty);
  if (shape.kind == TypeKind::array) {
    const TypeId maker = b.types.function({}, shape.inner(), false, false);
    return b.helper(Helper::filled, type, b.item_address(default_item(shape.inner(), which), maker));
  }
  if (shape.kind == TypeKind::tuple) {
    Nodes parts;
    for (const TypeId part : shape.args) parts.push_back(default_value(b, part, which));
    return b.add(Op::build, type, parts);
  }
  const Nominal& nominal = *nominal_of(b.program, type);
  if (nominal.kind == Nominal::Kind::enum_) return b.scalar(type, nominal.variants.front().value);
  if (nominal.kind == Nominal::Kind::union_) {
    return b.add(Op::build, type, default_value(b, payload_type(b.program, type, 0), which));
  }
  if (const FunctionId constructor = constructor_for(b, type, which); constructor != FunctionId::none) {
    return call(b, {b.position}, constructor, shape.args, {});
  }
  return build_struct(b, type, {}, which);
}

NodeId default_value(Builder& b, TypeId type, Defaults which) {
  int budget = most_spelled_parts;
  if (constructor_for(b, type, which) != FunctionId::none || is_small(b, type, budget))
    return spelled_default(b, type, which);
  return b.call_item(default_item(type, which), type);
}

}  // namespace dz::lower
