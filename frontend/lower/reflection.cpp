// The entries of the type table, and the three functions that reach it.
//
// An entry names other types' indices as symbols, which only the table defines. So neither it nor the code that asks
// for an id changes when the set of types does, and C++ works out every size and offset.
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::Nominal;
using declare::TypeKind;
using declare::Visibility;

// `std`'s `TypeKind`. It starts as declare::TypeId does, from `void` to `f64`.
enum class Kind : uint8_t {
  str = 15,
  cstr,
  pointer,
  slice,
  array,
  optional,
  tuple,
  function,
  trait_object,
  struct_,
  union_,
  enum_
};
static_assert(index_of(TypeId::f64) - index_of(TypeId::void_) + 1 == static_cast<uint32_t>(Kind::str));

// The fields of `std`'s `TypeInfo`.
enum Slot : uint8_t {
  name_slot,
  module_slot,
  size_slot,
  align_slot,
  kind_slot,
  fields_slot,
  variants_slot,
  element_slot,
  length_slot,
  mutable_slot,
  tag_offset_slot
};

TypeId lang_type(const Builder& b, declare::NominalId id) { return b.program.nominals[id].self_type; }

NodeId id_of(Builder& b, TypeId type) {
  const NodeId index = b.add(Op::type_index, TypeId::u32, {}, b.uses.add(Item::of_type(ItemKind::type_entry, type)));
  b.definition.nodes[index].is_constant = false;  // outside the table's own unit
  return b.add(Op::build, lang_type(b, b.program.lang.type_id), index);
}

class EntryWriter {
 public:
  EntryWriter(Builder& b, TypeId type)
      : b_(b),
        program_(b.program),
        type_(type),
        shape_(b.types[type]),
        info_(lang_type(b, program_.lang.type_info)),
        whole_(b.add(Op::zero, type)) {}

  NodeId write() {
    entry_.add(name_slot, text(type_name(program_, type_)));
    entry_.add(size_slot, type_query(b_, hir::TypeQuery::Of::size, type_));
    entry_.add(align_slot, type_query(b_, hir::TypeQuery::Of::align, type_));
    const Kind kind = describe();
    entry_.add(kind_slot, b_.scalar(field_type(program_, info_, kind_slot), static_cast<uint64_t>(kind)));
    if (!fields_.empty()) entry_.add(fields_slot, slice_of(fields_));
    return build_struct(b_, info_, std::move(entry_));
  }

 private:
  NodeId text(llvm::StringRef text) {
    return text.empty() ? b_.add(Op::zero, TypeId::const_text)
                        : b_.text(TypeId::const_text, program_.names.intern(text));
  }

  NodeId offset_of(NodeId place) {
    const NodeId whole = b_.definition.operand(place);
    if (b_[whole].op != Op::base_part) return b_.add(Op::offset_of, TypeId::usize, place);
    // An inherited field is found in its own struct, since in C++ the name of a derived one could hide it.
    const TypeId owner = b_.type_of(whole);
    const NodeId inside = offset_of(b_.field(b_.add(Op::zero, owner), b_[place].data));
    if (nominal_of(program_, owner)->is_polymorphic || !nominal_of(program_, type_)->is_polymorphic) return inside;
    return b_.binary(BinaryOp::add, after_table_pointer(), inside);
  }

  // Where the bases that have no `virtual` method start: at their alignment, rounded up to a whole pointer.
  NodeId after_table_pointer() {
    TypeId base = type_;
    while (nominal_of(program_, base)->is_polymorphic) base = base_of(program_, base);
    const NodeId word = b_.scalar(TypeId::usize, program_.input.pointer_bits / 8);
    const NodeId less_one =
        b_.binary(BinaryOp::subtract, type_query(b_, hir::TypeQuery::Of::align, base), b_.scalar(TypeId::usize, 1));
    return b_.binary(BinaryOp::add, b_.binary(BinaryOp::multiply, b_.binary(BinaryOp::divide, less_one, word), word),
                     word);
  }

  NodeId slice_of(llvm::ArrayRef<NodeId> items) {
    const TypeId item = b_.type_of(items.front());
    const NodeId array =
        b_.temporary(b_.add(Op::build, b_.types.array(item, items.size()), items), ir::Extent::forever);
    return to_slice(b_, b_.address(array, false), b_.types.const_reference(b_.types.slice(item)));
  }

  void add_field(llvm::StringRef name, NodeId place) {
    add_field(name, b_.type_of(place), offset_of(place), {.span = {}, .visibility = Visibility::public_});
  }

  void add_field(llvm::StringRef name, TypeId type, NodeId offset, const declare::Field& field) {
    constexpr uint32_t visibility_slot = 3;
    const TypeId info = lang_type(b_, program_.lang.field_info);
    const NodeId visibility =
        b_.scalar(field_type(program_, info, visibility_slot), static_cast<uint64_t>(field.visibility));
    fields_.push_back(b_.add(
        Op::build, info,
        {text(name), id_of(b_, type), offset, visibility, b_.boolean(field.is_own), text(program_.names[field.tag])}));
  }

  // C++17 has no `offsetof` for the fields of every class, so these are the offsets that the import found.
  void add_imported_fields(const Nominal& nominal, uint64_t start) {
    for (const auto [index, base] : llvm::enumerate(nominal.imported->bases)) {
      const Nominal& inner = *nominal_of(program_, index == 0 ? nominal.base : nominal.other_bases[index - 1]);
      add_imported_fields(inner, start + base.offset);
    }
    for (const declare::Field& field : nominal.fields) {
      if (field.imported->is_bit_field) continue;
      add_field(program_.names[field.name], field.type, b_.scalar(TypeId::usize, start + field.imported->offset),
                field);
    }
  }

  void add_struct_fields(NodeId place) {
    for (const declare::FieldPlace each : all_fields(program_, b_.type_of(place))) {
      const declare::Field& field = nominal_of(program_, each.owner)->fields[each.index];
      add_field(program_.names[field.name], field_type(program_, each.owner, each.index),
                offset_of(b_.field(place, each)), field);
    }
  }

  void add_view_fields(TypeId element) {
    add_field("ptr", b_.part(whole_, Part::ptr, b_.types.pointer(element, shape_.is_mut)));
    add_field("len", b_.part(whole_, Part::len, TypeId::usize));
  }

  Kind describe_address() {
    const declare::Type& target = b_.types[shape_.inner()];
    if (target.kind == TypeKind::cstr) return Kind::cstr;
    if (target.kind == TypeKind::trait) return Kind::trait_object;
    if (target.kind == TypeKind::str) {
      add_view_fields(TypeId::u8);
      return Kind::str;
    }
    const bool is_slice = target.kind == TypeKind::slice;
    if (is_slice) add_view_fields(target.inner());
    entry_.add(element_slot, id_of(b_, is_slice ? target.inner() : shape_.inner()));
    entry_.add(mutable_slot, b_.boolean(shape_.is_mut));
    return is_slice ? Kind::slice : Kind::pointer;
  }

  // The fields of a union's variant. It has none if this is an enum.
  NodeId payload_fields(const declare::Variant& variant, uint32_t index) {
    if (variant.payload != TypeId::none) {
      const NodeId payload = b_.payload(whole_, index);
      if (nominal_of(program_, variant.payload)->parent_union == declare::NominalId::none) {
        add_field(program_.names[variant.name], payload);
      } else {
        add_struct_fields(payload);
      }
    }
    return fields_.empty() ? b_.add(Op::zero, field_type(program_, info_, fields_slot))
                           : slice_of(std::exchange(fields_, {}));
  }

  Kind describe_nominal(const Nominal& nominal) {
    entry_.add(module_slot, text(program_.input.modules[nominal.module].name));
    if (imported_class(program_, type_) != nullptr) {
      add_imported_fields(nominal, 0);
      return Kind::struct_;
    }
    if (nominal.kind == Nominal::Kind::struct_) {
      add_struct_fields(whole_);
      return Kind::struct_;
    }
    Nodes variants;
    for (const auto [index, variant] : llvm::enumerate(nominal.variants)) {
      variants.push_back(b_.add(
          Op::build, lang_type(b_, program_.lang.variant_info),
          {text(program_.names[variant.name]), b_.scalar(TypeId::i64, variant.value), payload_fields(variant, index)}));
    }
    if (!variants.empty()) entry_.add(variants_slot, slice_of(variants));
    if (nominal.kind == Nominal::Kind::enum_) {
      entry_.add(element_slot, id_of(b_, nominal.backing));
      return Kind::enum_;
    }
    entry_.add(tag_offset_slot, offset_of(b_.part(whole_, Part::kind, TypeId::u32)));
    return Kind::union_;
  }

  Kind describe() {
    switch (shape_.kind) {
      case TypeKind::reference:
      case TypeKind::pointer: return describe_address();
      case TypeKind::nominal: return describe_nominal(*nominal_of(program_, type_));
      case TypeKind::function: return Kind::function;
      case TypeKind::array:
        entry_.add(element_slot, id_of(b_, shape_.inner()));
        entry_.add(length_slot, b_.scalar(TypeId::usize, shape_.length));
        return Kind::array;
      case TypeKind::optional:
        entry_.add(element_slot, id_of(b_, shape_.inner()));
        add_field("value", b_.part(whole_, Part::value, shape_.inner()));
        add_field("has", b_.part(whole_, Part::has, TypeId::bool_));
        return Kind::optional;
      case TypeKind::tuple:
        for (uint32_t index = 0; index < shape_.args.size(); ++index)
          add_field(std::to_string(index), b_.field(whole_, index));
        return Kind::tuple;
      case TypeKind::range:
        add_field("from", b_.part(whole_, Part::from, shape_.inner()));
        add_field("to", b_.part(whole_, Part::to, shape_.inner()));
        add_field("inclusive", b_.part(whole_, Part::inclusive, TypeId::bool_));
        return Kind::struct_;
      default: return static_cast<Kind>(index_of(type_) - index_of(TypeId::void_));
    }
  }

  Builder& b_;
  const Program& program_;
  const TypeId type_;
  const declare::Type& shape_;
  const TypeId info_;
  const NodeId whole_;  // stands for a value of the type, in the places that offsets are taken of
  Operands entry_;
  Nodes fields_;
};

}  // namespace

NodeId call_reflection(Builder& b, FunctionId id, llvm::ArrayRef<TypeId> args, const Operands& arguments) {
  if (id == b.program.lang.typeid_of) return id_of(b, args.front());
  const TypeId entry = b.types.reference(lang_type(b, b.program.lang.type_info), false);
  if (id == b.program.lang.typeinfo_of) return b.item_address(Item::of_type(ItemKind::type_entry, args.front()), entry);
  if (b.type_of(arguments.values.front()) == TypeId::never) return arguments.values.front();
  const NodeId table = b.add(Op::global, b.types.const_reference(b.types.slice(entry)), {},
                             b.uses.add({.kind = ItemKind::type_table_name}));
  return b.deref(
      b.helper(Helper::index_slice, b.types.reference(entry, false), {table, b.field(arguments.values.front(), 0)}));
}

void define_type_entry(Builder& b) {
  b.is_data = true;
  b.uses.add(Item::of_type(ItemKind::type_entry, TypeId::void_));
  b.definition.root = EntryWriter(b, b.definition.item.type).write();
}

}  // namespace dz::lower
