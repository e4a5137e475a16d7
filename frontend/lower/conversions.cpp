// Implicit conversions, `as` and cuts.
#include <llvm/Support/ErrorHandling.h>

#include "frontend/declare/crossing.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::TypeKind;
using Step = hir::Convert::Step;

TypeId target_of(const Builder& b, TypeId address) { return b.types[address].inner(); }

NodeId erase(Builder& b, NodeId address, TypeId type) {
  const NodeId erased = b.add(Op::cast, type, address);
  b.definition.nodes[erased].is_constant = b[address].is_constant;
  return erased;
}

NodeId to_object(Builder& b, NodeId address, TypeId type) {
  const TypeId trait = target_of(b, type);
  const TypeId self = target_of(b, b.type_of(address));
  if (address_form(b.program, type) == AddressForm::allocator) {
    return erase(b, to_base(b, address, allocator_root(b.program, self)), type);
  }
  return b.add(Op::build, type,
               {erase(b, address, b.types.pointer(TypeId::void_, true)), table_address(b, self, trait)});
}

NodeId to_supertrait(Builder& b, NodeId object, TypeId type) {
  const TypeId wanted = target_of(b, type);
  for (TypeId trait = target_of(b, b.type_of(object)); trait != wanted;) {
    b.uses.add(Item::of_type(ItemKind::type, trait));
    const TypeList supertraits = supertraits_of(b.program, target_of(b, b.type_of(object)), trait);
    const auto* next = llvm::find_if(
        supertraits, [&](TypeId super) { return llvm::is_contained(bounds_of(b.program, super), wanted); });
    trait = *next;
    object = b.add(Op::upcast, b.types.pointer(trait, true), object, next - supertraits.begin());
  }
  return b.retype(object, type);
}

NodeId handle_to_base(Frame& f, NodeId handle, TypeId type) {
  const declare::LangItems& lang = f.b.program.lang;
  const declare::Type& wanted = f.b.types[type];
  // The checker has refused this wherever no type parameter stood in its way.
  if (hides_counted(f.b.program, f.b.type_of(handle), type)) {
    return f.b.sequence(handle,
                        f.b.helper(Helper::panic, TypeId::never,
                                   f.b.c_string("a `Box` that may go to another thread holds an `Rc` or a `Weak`")));
  }
  const FunctionId convert = wanted.nominal() == lang.box  ? lang.box_to_base
                             : wanted.nominal() == lang.rc ? lang.rc_to_base
                                                           : lang.weak_to_base;
  return call(f.b, f.site(), convert, {f.b.types[f.b.type_of(handle)].inner(), wanted.inner()}, {handle});
}

NodeId optional_to_pointer(Builder& b, NodeId value, TypeId type) {
  Nodes statements;
  const NodeId optional = b.keep(value, statements);
  const NodeId target = weaken(b, b.part(optional, Part::value, b.types[b.type_of(optional)].inner()), type);
  return b.sequence(statements,
                    b.branch(type, b.part(optional, Part::has, TypeId::bool_), target, b.add(Op::zero, type)));
}

// The plain address inside any reference or pointer.
NodeId thin_address(Builder& b, NodeId address) {
  const AddressForm form = address_form(b.program, b.type_of(address));
  if (form == AddressForm::thin || form == AddressForm::allocator) return address;
  return b.part(address, form == AddressForm::object ? Part::object : Part::ptr, b.types.pointer(TypeId::void_, false));
}

// `number as Enum?`
NodeId to_optional_enum(Builder& b, NodeId number, TypeId type) {
  const TypeId enumeration = b.types[type].inner();
  const declare::Nominal& nominal = *nominal_of(b.program, enumeration);
  Nodes statements;
  number = b.keep(number, statements);
  Nodes found;
  llvm::SmallDenseSet<std::pair<uint64_t, uint32_t>, 16>
      seen;  // the pair keeps every value clear of the keys that the set reserves
  for (const declare::Variant& variant : nominal.variants) {
    const bool is_negative = is_signed(nominal.backing) && static_cast<int64_t>(variant.value) < 0;
    const declare::UntypedNumber value{.is_negative = is_negative,
                                       .magnitude = is_negative ? 0 - variant.value : variant.value};
    const std::optional<declare::Constant> label = typed_as(b.program, value, b.type_of(number));
    if (label && seen.insert({label->bits, 0}).second) found.push_back(b.scalar(label->type, label->bits));
  }
  const NodeId absent = b.add(Op::zero, type);
  if (found.empty()) return b.sequence(statements, absent);
  found.push_back(b.add(Op::build, type, b.add(Op::cast, enumeration, number)));
  const Nodes arms{number, b.add(Op::arm, TypeId::void_, found), b.add(Op::arm, TypeId::void_, absent)};
  return b.sequence(statements, b.add(Op::switch_, type, arms, 0, true));
}

NodeId cast_to_view(Builder& b, NodeId value, TypeId type) {
  const TypeId from = b.type_of(value);
  const AddressForm to = address_form(b.program, type);
  if (b.types[from].is_address()) {
    const TypeId target = target_of(b, from);
    if (target == target_of(b, type)) {
      // An `unsafe` cast may gain `mut`.
      if (to != AddressForm::slice || b.types[from].is_mut || !b.types[type].is_mut) return weaken(b, value, type);
    } else if (to == AddressForm::text && target == TypeId::cstr) {
      return b.helper(Helper::measure, type, value);
    } else if (to == AddressForm::text && b.types[target].kind == TypeKind::slice) {
      return b.helper(Helper::text_of, type, weaken(b, value, b.types.reference(target, false)));
    } else if (target == TypeId::str && b.types[type].kind == TypeKind::reference) {
      return b.helper(Helper::bytes_of, type, value);
    } else if (to == AddressForm::object || to == AddressForm::allocator) {
      return b.types[target].kind == TypeKind::trait ? to_supertrait(b, value, type) : to_object(b, value, type);
    } else if (b.types[target].kind == TypeKind::array && to == AddressForm::slice) {
      return to_slice(b, value, type);
    }
  }
  // One slice or text read as another keeps its length.
  Nodes statements;
  value = b.keep(value, statements);
  const TypeId element = to == AddressForm::text ? TypeId::u8 : b.types[target_of(b, type)].inner();
  const NodeId data = b.add(Op::cast, b.types.pointer(element, b.types[type].is_mut), thin_address(b, value));
  return b.sequence(statements, b.add(Op::build, type, {data, b.part(value, Part::len, TypeId::usize)}));
}

}  // namespace

NodeId weaken(Builder& b, NodeId address, TypeId type) {
  const declare::Type& from = b.types[b.type_of(address)];
  const declare::Type& to = b.types[type];
  if (!from.is_address()) return address;
  const AddressForm form = address_form(b.program, type);
  if (form == AddressForm::slice && from.is_mut && !to.is_mut) address = b.helper(Helper::read_only, type, address);
  const bool may_look_null = (form == AddressForm::slice || form == AddressForm::text) && b[address].op != Op::text;
  if (may_look_null && from.kind == TypeKind::reference && to.kind == TypeKind::pointer) {
    return b.helper(Helper::present, type, address);
  }
  return b.retype(address, type);
}

NodeId to_base(Builder& b, NodeId address, TypeId base) {
  const declare::Type& from = b.types[b.type_of(address)];
  if (from.inner() == base) return address;
  b.uses.handle(from.inner());
  b.uses.handle(base);
  const TypeId type =
      from.kind == TypeKind::pointer ? b.types.pointer(base, from.is_mut) : b.types.reference(base, from.is_mut);
  return b.add(Op::to_base, type, address);
}

NodeId to_slice(Builder& b, NodeId address, TypeId type) {
  const TypeId array = target_of(b, b.type_of(address));
  b.uses.handle(array);
  const TypeId data = b.types.pointer(b.types[array].inner(), b.types[type].is_mut);
  const NodeId slice =
      b.add(Op::build, type, {b.add(Op::array_data, data, address), b.scalar(TypeId::usize, b.types[array].length)});
  const bool looks_null = b.types[array].length == 0 && b.types[type].kind == TypeKind::pointer;
  return looks_null ? b.helper(Helper::present, type, slice) : slice;
}

NodeId to_base_or_trait(Builder& b, NodeId address, TypeId type) {
  if (is_sized(b.program, target_of(b, type))) return to_base(b, address, target_of(b, type));
  return is_sized(b.program, target_of(b, b.type_of(address))) ? to_object(b, address, type)
                                                               : to_supertrait(b, address, type);
}

NodeId address_bits(Builder& b, NodeId address) { return b.cast(thin_address(b, address), TypeId::usize); }

NodeId table_address(Builder& b, TypeId type, TypeId trait) {
  return b.item_address(Item::of_type(ItemKind::table, b.types.tuple({type, trait})),
                        b.types.pointer(TypeId::void_, false));
}

NodeId lower_convert(Frame& f, hir::Convert convert, TypeId type) {
  Builder& b = f.b;
  const NodeId value = lower_value(f, convert.value);
  if (b.type_of(value) == TypeId::never) return value;
  switch (convert.step) {
    case Step::weaken: return weaken(b, value, type);
    case Step::to_base: return weaken(b, to_base(b, value, target_of(b, type)), type);
    case Step::to_object: return to_object(b, value, type);
    case Step::to_supertrait: return to_supertrait(b, value, type);
    case Step::to_slice: return to_slice(b, value, type);
    case Step::to_optional: return b.add(Op::build, type, value);
    case Step::to_closure:
      return b.add(Op::build, type,
                   b[value].op == Op::item_address ? value : b.helper(Helper::callable, b.type_of(value), value));
    case Step::reclause: return b.retype(value, type);
    case Step::handle_to_base: return handle_to_base(f, value, type);
    case Step::optional_to_pointer: return optional_to_pointer(b, value, type);
  }
  llvm_unreachable("unknown conversion");
}

NodeId lower_cast(Frame& f, hir::Cast cast, TypeId type) {
  Builder& b = f.b;
  const NodeId value = lower_value(f, cast.value);
  const TypeId from = b.type_of(value);
  if (from == type || from == TypeId::never) return value;
  if (b.types[type].kind == TypeKind::optional) return to_optional_enum(b, value, type);
  if (b.types[type].is_address() && address_form(b.program, type) != AddressForm::thin)
    return cast_to_view(b, value, type);
  if (b[value].op == Op::text)
    return target_of(b, type) == TypeId::cstr ? b.text(type, static_cast<NameId>(b[value].data))
                                              : b.cast(thin_address(b, value), type);
  return b.cast(b.types[from].is_address() ? thin_address(b, value) : value, type);
}

NodeId lower_cut(Frame& f, hir::Cut cut, TypeId type) {
  Builder& b = f.b;
  Nodes statements;
  NodeId base = lower_value(f, cut.base);
  const bool is_pointer = address_form(b.program, b.type_of(base)) == AddressForm::thin;
  if (cut.from == hir::ExprId::none && cut.to == hir::ExprId::none) return weaken(b, base, type);
  const bool keeps_start = is_pointer && cut.from != hir::ExprId::none;  // it is used twice
  if (keeps_start || cut.to == hir::ExprId::none) base = b.keep(base, statements);
  NodeId from = cut.from == hir::ExprId::none ? b.scalar(TypeId::usize, 0) : lower_value(f, cut.from);
  if (keeps_start) from = b.keep(from, statements);
  NodeId to = cut.to == hir::ExprId::none ? b.part(base, Part::len, TypeId::usize) : lower_value(f, cut.to);
  if (cut.inclusive) to = b.helper(Helper::after, TypeId::usize, to);
  if (!is_pointer)
    return b.sequence(statements, weaken(b, b.helper(Helper::cut, b.type_of(base), {base, from, to}), type));

  const declare::Type& pointer = b.types[b.type_of(base)];
  const TypeId data = b.types.pointer(pointer.inner(), b.types[type].is_mut);
  if (b.scalar_of(from) != 0) {
    base = b.address(b.add(Op::element, pointer.inner(), {base, from}), pointer.is_mut);
    to = b.binary(BinaryOp::subtract, to, from);
  }
  return b.sequence(statements, b.add(Op::build, type, {b.retype(base, data), to}));
}

}  // namespace dz::lower
