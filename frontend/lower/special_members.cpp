// What C++ runs by itself for a type: its destructor, and its move and copy constructors.
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::InitializerId;
using declare::Nominal;
using declare::TypeKind;

NodeId self_of(Builder& b) { return b.deref(b.local(ir::LocalId{0})); }
NodeId other_of(Builder& b) { return b.deref(b.local(ir::LocalId{1})); }

NodeId kind_of(Builder& b, NodeId place) {
  const Nominal& nominal = *nominal_of(b.program, b.type_of(place));
  return b.part(place, Part::kind, b.program.nominals[nominal.kind_enum].self_type);
}

// A `switch` with an arm for each variant for which `action` gives a statement.
NodeId for_each_variant(Builder& b, NodeId place, llvm::function_ref<NodeId(uint32_t variant)> action) {
  Nodes operands{kind_of(b, place)};
  for (uint32_t variant = 0; variant < nominal_of(b.program, b.type_of(place))->variants.size(); ++variant) {
    const NodeId statement = action(variant);
    if (statement == NodeId::none) continue;
    operands.push_back(b.add(Op::arm, TypeId::void_, {b.scalar(b.type_of(operands[0]), variant), statement}));
  }
  operands.push_back(b.add(Op::arm, TypeId::void_, b.sequence({})));
  return b.add(Op::switch_, TypeId::void_, operands, 0, true);
}

// The body of a struct's `drop` or `clone`.
NodeId lower_impl_body(Builder& b, const declare::ImplMatch& match) {
  const FunctionId id = b.program.impls[match.impl].methods.front();
  const hir::Body& body = b.lowering.bodies[id];
  b.definition.position = b.position = b.program.functions[id].span.begin;
  Frame frame(b, body, match.args);
  for (uint32_t i = 0; i < body.parameter_count; ++i) {
    frame.alias(hir::LocalId{i}, ir::LocalId{i});
    b.definition.locals[ir::LocalId{i}].name = body.locals[hir::LocalId{i}].name;
  }
  return lower_function_block(frame, body.root);
}

// Too many to reset one by one: nesting can double their number at each level.
bool has_many_parts(const Builder& b, TypeId type) {
  constexpr size_t most_parts = 64;
  TypeList parts{type};
  for (size_t next = 0; next < parts.size() && parts.size() <= most_parts; ++next) {
    llvm::append_range(parts, generated_parts_of(b.program, parts[next]));
  }
  return parts.size() > most_parts;
}

bool is_in_packed(const Builder& b, NodeId place) {
  const Nominal* owner =
      b[place].op == Op::field ? nominal_of(b.program, b.type_of(b.definition.operand(place))) : nullptr;
  return owner != nullptr && owner->is_packed;
}

// Text, a slice, a trivial optional, or an array of them.
bool is_empty_by_default(Builder& b, TypeId type) {
  const declare::Type& shape = b.types[type];
  if (shape.kind == TypeKind::array) return is_empty_by_default(b, shape.inner());
  if (shape.kind != TypeKind::reference) return shape.kind == TypeKind::optional && b.shapes.is_trivial(type);
  return shape.inner() == TypeId::cstr ||
         llvm::is_contained({AddressForm::text, AddressForm::slice}, address_form(b.program, type));
}

void reset_fields(Builder& b, NodeId place, Nodes& statements);

// Leaves a moved-from place at its default. A managed value with a mover of its own has seen to that already, and a
// reference has no default.
void reset(Builder& b, NodeId place, Nodes& statements) {
  const TypeId type = b.type_of(place);
  const declare::Type& shape = b.types[type];
  const bool is_whole = b.shapes.is_trivial(type) && !is_view(b.program, type);
  const bool is_composite = shape.kind == TypeKind::tuple || (is_struct(b.program, type) && !b.shapes.has_mover(type) &&
                                                              imported_class(b.program, type) == nullptr);
  const bool is_reset_in_place = is_whole ? is_large(b, type) && !is_in_packed(b, place)
                                          : is_composite && has_many_parts(b, type) && !is_view(b.program, type) &&
                                                is_relocatable(b.program, type);
  if (is_reset_in_place) {
    emplace_parts(b, place, default_value(b, type, Defaults::constant), statements);
  } else if (is_whole || is_empty_by_default(b, type)) {
    statements.push_back(b.assign(place, default_value(b, type, Defaults::constant)));
  } else if (shape.kind == TypeKind::tuple) {
    for (uint32_t i = 0; i < shape.args.size(); ++i) reset(b, b.field(place, i), statements);
  } else if (is_composite) {
    reset_fields(b, place, statements);
  }
}

void reset_fields(Builder& b, NodeId place, Nodes& statements) {
  const TypeId type = b.type_of(place);
  const Nominal& nominal = *nominal_of(b.program, type);
  if (const TypeId base = base_of(b.program, type); base != TypeId::none && !b.shapes.has_mover(base)) {
    reset_fields(b, b.add(Op::base_part, base, place), statements);
  }
  for (uint32_t i = 0; i < nominal.fields.size(); ++i) {
    const NodeId field = b.field(place, i);
    const InitializerId initializer = nominal.fields[i].default_value;
    if (initializer == InitializerId::none || !is_constant(b, initializer, b.types[type].args, false)) {
      reset(b, field, statements);
      continue;
    }
    // The husk that this replaces owns nothing.
    statements.push_back(b.emplace(field, initial_value(b, initializer, b.types[type].args)));
  }
}

// The optimiser would otherwise split the copy just after the tag, and move the payload in misaligned words.
void copy_union(Builder& b, NodeId to, NodeId from, Nodes& statements) {
  if (b.lowering.is_debug) {
    statements.push_back(b.helper(Helper::relocate, TypeId::void_, {b.address(to, true), b.address(from, true)}));
    return;
  }
  const TypeId type = b.type_of(to);
  const NodeId size = b.binary(BinaryOp::subtract, type_query(b, hir::TypeQuery::Of::size, type),
                               b.add(Op::offset_of, TypeId::usize, b.payload(b.add(Op::zero, type), 0)));
  statements.push_back(b.assign(kind_of(b, to), kind_of(b, from)));
  statements.push_back(b.helper(Helper::copy_bytes, TypeId::void_,
                                {b.address(b.payload(to, 0), true), b.address(b.payload(from, 0), true), size}));
}

void add_allocator_table(Builder& b, TypeId type) {
  if (nominal_of(b.program, type)->allocator == declare::ImplId::none) return;
  b.definition.field_initializers.push_back(table_address(b, type, b.types.trait(b.program.lang.allocator)));
}

void define_table_type(Builder& b, TypeId trait) {
  for (const TypeId super : supertraits_of(b.program, trait, trait)) b.uses.name(super);
  for (const FunctionId method : table_methods(b.program, trait)) {
    for (const Item item :
         declaration_uses(b.program, signature_of(b.program, table_thunk(b.program, method, trait, trait)))) {
      b.uses.add(item);
    }
  }
}

}  // namespace

void initialize_members(Builder& b, TypeId type, NodeId base) {
  if (const TypeId base_type = base_of(b.program, type); base_type != TypeId::none) {
    b.definition.base_initializer = base != NodeId::none ? base : build_struct(b, base_type, {});
  }
  add_allocator_table(b, type);
  for (uint32_t i = 0; i < nominal_of(b.program, type)->fields.size(); ++i) {
    b.definition.field_initializers.push_back(field_default(b, type, i, Defaults::all));
  }
}

void define_type(Builder& b) {
  const TypeId type = b.definition.item.type;
  if (b.types[type].kind == TypeKind::trait) {
    define_table_type(b, type);
    return;
  }
  for (const TypeId part : generated_parts_of(b.program, type)) b.uses.hold(part);
  const Nominal* nominal = nominal_of(b.program, type);
  if (nominal == nullptr) return;
  const bool is_made_up = nominal->kind == Nominal::Kind::struct_ && nominal->parent_union != declare::NominalId::none;
  if (b.program.input.type_info == TypeInfo::all && !is_made_up) b.uses.add(Item::of_type(ItemKind::type_entry, type));
  if (nominal->kind == Nominal::Kind::union_) b.uses.hold(b.program.nominals[nominal->kind_enum].self_type);
  if (b.shapes.has_destructor(type)) b.uses.add(Item::of_type(ItemKind::destructor, type));
  if (b.shapes.has_mover(type)) b.uses.add(Item::of_type(ItemKind::mover, type));
  for (const FunctionId id : nominal->functions) {
    if (b.program.functions[id].is_virtual) b.uses.add(Item::of(b.program, ItemKind::function, id, b.types[type].args));
  }
}

void define_destructor(Builder& b) {
  const TypeId type = b.definition.item.type;
  if (is_union(b.program, type)) {
    b.definition.root = b.block(for_each_variant(b, self_of(b), [&](uint32_t variant) {
      const NodeId payload = b.payload(self_of(b), variant);
      if (b.shapes.is_trivial(b.type_of(payload))) return NodeId::none;
      return b.helper(Helper::destroy, TypeId::void_, b.address(payload, true));
    }));
  } else if (const auto match = own_impl(b.program, type, nominal_of(b.program, type)->drop)) {
    b.definition.root = lower_impl_body(b, *match);
  } else {
    b.definition.root = b.block({});
  }
}

void define_mover(Builder& b) {
  const TypeId type = b.definition.item.type;
  const NodeId other = other_of(b);
  Nodes statements;
  if (is_union(b.program, type) && !is_relocatable(b.program, type)) {
    statements.push_back(b.assign(kind_of(b, self_of(b)), kind_of(b, other)));
    statements.push_back(for_each_variant(b, other, [&](uint32_t variant) {
      return b.emplace(b.payload(self_of(b), variant), b.move(b.payload(other, variant)));
    }));
  } else if (is_union(b.program, type)) {
    // Every payload can move as bytes, and then the source's is forgotten.
    copy_union(b, self_of(b), other, statements);
    statements.push_back(b.emplace(other, default_value(b, type, Defaults::constant)));
  } else {
    if (const TypeId base = base_of(b.program, type); base != TypeId::none) {
      b.definition.base_initializer = b.move(b.add(Op::base_part, base, other));
    }
    add_allocator_table(b, type);
    for (uint32_t i = 0; i < nominal_of(b.program, type)->fields.size(); ++i) {
      b.definition.field_initializers.push_back(b.move(b.field(other, i)));
    }
    reset_fields(b, other, statements);
  }
  b.definition.root = b.block(statements);
}

void define_copier(Builder& b) {
  const TypeId type = b.definition.item.type;
  if (!b.shapes.has_copier(type)) {
    for (const TypeId part : generated_parts_of(b.program, type)) {
      if (!b.shapes.is_trivial(part)) b.uses.add(Item::of_type(ItemKind::copier, part));
    }
  } else if (is_union(b.program, type)) {
    const NodeId kind = b.assign(kind_of(b, self_of(b)), kind_of(b, other_of(b)));
    const NodeId payload = for_each_variant(b, other_of(b), [&](uint32_t variant) {
      return b.emplace(b.payload(self_of(b), variant), b.read(b.payload(other_of(b), variant)));
    });
    b.definition.root = b.block({kind, payload});
  } else {
    b.definition.root = lower_impl_body(b, *own_impl(b.program, type, nominal_of(b.program, type)->clone));
    initialize_members(b, type, NodeId::none);
  }
}

}  // namespace dz::lower
