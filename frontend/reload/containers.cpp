// The types of `std` that own memory behind a pointer. The rest of its containers are structs of these.
#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/concat.h"
#include "frontend/reload/planner.h"

namespace dz::reload {
namespace {

using declare::Program;
using declare::TypeKind;
using emit::concat;
using hot::Kind;
using lower::ItemKind;

bool is_trait(const Program& program, TypeId type) { return program.types[type].kind == TypeKind::trait; }

// What a container's field points at.
TypeId pointee(Side& side, TypeId container, llvm::StringRef field) {
  const declare::Member member = find_member(side.program, container, side.program.names.intern(field));
  return side.program.types[field_type(side.program, member.owner, member.index)].inner();
}

// Whether a handle of `target` can lead to a `value`, at the very start of it.
bool can_lead_to(const Program& program, TypeId target, TypeId value) {
  const bool is_polymorphic = is_struct(program, value) && nominal_of(program, value)->is_polymorphic;
  for (TypeId type = value; type != TypeId::none;
       type = is_struct(program, type) ? base_of(program, type) : TypeId::none) {
    if (is_polymorphic && !nominal_of(program, type)->is_polymorphic) return false;
    if (type == target || (is_trait(program, target) && implements(program, type, target))) return true;
  }
  return false;
}

std::string address_of_instance(Side& side, declare::FunctionId function, TypeId argument) {
  return "&" + side.item(Item::of(side.program, ItemKind::function, function, argument));
}

}  // namespace

std::optional<Shape> Planner::describe_container(Pair types, const Holder& holder) {
  const declare::LangItems& lang = before_.program.lang;
  const declare::NominalId id = before_.program.types[types.before].nominal();
  const auto target = [&](llvm::StringRef field) {
    return Pair{pointee(before_, types.before, field), pointee(after_, types.after, field)};
  };
  if (id == lang.list || id == before_.of_std.deque) {
    Shape list{.kind = Kind::list,
               .parts = {member(types, "m_data", shape_of(target("m_data"), holder)), member(types, "m_len"),
                         member(types, "m_capacity")}};
    if (id != lang.list) list.parts.push_back(member(types, "m_front"));
    return list;
  }
  if (id == before_.of_std.hash_map) return describe_map(types, holder);
  if (id == before_.of_std.binary_heap) return describe_heap(types, holder);
  if (id == lang.channel)
    return Shape{.kind = Kind::channel, .parts = {member(types, "m_block", shape_of(target("m_block"), holder))}};
  if (id == before_.of_std.typed_value) {
    const auto is_case = [](const Known& piece) { return piece.name == "drop_typed_value"; };
    const ShapeId values = cases(Kind::cases, types.before, is_case, holder, [&](Pair value) {
      return Part{.shape = shape_of(value, holder),
                  .address = {address_of_instance(before_, before_.of_std.drop_typed_value, value.before),
                              address_of_instance(after_, after_.of_std.drop_typed_value, value.after)}};
    });
    return Shape{.kind = Kind::erased, .parts = {member(types, "value"), member(types, "drop_value", values)}};
  }
  if (!lang.is_handle(id)) return std::nullopt;
  const Pair value = target("m_value");
  if (is_trait(before_.program, value.before) && before_.program.types[value.before].trait() == lang.allocator)
    return is_affected(types.before) ? refusal(holder, "holds an `Allocator`, and one of those changed") : Shape{};
  if (id != lang.box) return describe_shared(types, value, holder);
  return Shape{.kind = Kind::box, .parts = {member(types, "m_value", target_of_box(value, holder))}};
}

bool Planner::is_out_of_order(TypeId container) {
  return is_affected(before_.program.types[container].args.front()) ||
         breaks_.reordered.contains(before_.speller.mangler.key_of(Item::of_type(ItemKind::type, container)));
}

Shape Planner::describe_heap(Pair types, const Holder& holder) {
  Shape heap = describe_struct(types, holder);
  if (!is_out_of_order(types.before)) return heap;
  const Item arrange = after_.of_std.heap_maker(after_.program, types.after);
  if (const Known* moving = moving_static_of(arrange))
    return refusal(holder, "has elements whose order uses the static `" + moving->name + "`, which is being rebuilt");
  heap.hook.after = concat({"auto& items = dz::obj<", after_.type(types.after), ">(to).m_items; ", after_.item(arrange),
                            "(items.m_data, items.m_len, {});"});
  return heap;
}

Shape Planner::describe_map(Pair types, const Holder& holder) {
  const Pair entry{pointee(before_, types.before, "m_entries"), pointee(after_, types.after, "m_entries")};
  Shape map{.kind = Kind::map,
            .parts = {member(types, "m_entries", shape_of(entry, holder)), member(types, "m_table.marks"),
                      member(types, "m_table.slots")}};
  if (!is_out_of_order(types.before)) return map;
  const Program& program = after_.program;
  const Item rehash = Item::of(program, ItemKind::function,
                               find_member(program, types.after, program.names.intern("rehash")).function(),
                               program.types[types.after].args);
  if (const Known* moving = moving_static_of(rehash))
    return refusal(holder, "has keys whose hash uses the static `" + moving->name + "`, which is being rebuilt");
  after_.uses.push_back(rehash);
  const std::string type = after_.type(types.after);
  map.hook.after = concat({"dz::obj<", type, ">(to).rehash(&dz::obj<", type, R"(>(from), {"", "", 0, 0});)"});
  map.address.after = concat({"&dz::destroy_at<", type, ">"});
  return map;
}

// The block knows its value by the function that drops it.
Shape Planner::describe_shared(Pair types, Pair target, const Holder& holder) {
  const auto is_case = [](const Known& piece) { return piece.name == "drop_rc_value"; };
  const ShapeId blocks = cases(Kind::cases, target.before, is_case, holder, [&](Pair value) -> std::optional<Part> {
    if (!can_lead_to(before_.program, target.before, value.before) ||
        !can_lead_to(after_.program, target.after, value.after))
      return std::nullopt;
    const Pair block{before_.program.types.nominal(before_.of_std.rc_block, value.before),
                     after_.program.types.nominal(after_.of_std.rc_block, value.after)};
    Part part = member(block, "value", shape_of(block, holder));
    part.address = {address_of_instance(before_, before_.of_std.drop_rc_value, value.before),
                    address_of_instance(after_, after_.of_std.drop_rc_value, value.after)};
    return part;
  });
  const Pair counts{pointee(before_, types.before, "m_counts"), pointee(after_, types.after, "m_counts")};
  return {.kind = Kind::shared,
          .parts = {member(types, "m_value",
                           is_trait(before_.program, target.before) ? tables(target, false, holder) : ShapeId::none),
                    member(types, "m_counts", blocks), member(counts, "owners"), member(counts, "drop_value")}};
}

ShapeId Planner::target_of_box(Pair target, const Holder& holder) {
  if (is_trait(before_.program, target.before)) return tables(target, true, holder);
  if (!is_struct(before_.program, target.before) || !nominal_of(before_.program, target.before)->is_polymorphic)
    return shape_of(target, holder);
  const auto is_case = [](const Known& piece) { return is_type(piece.form); };
  return cases(Kind::vtables, target.before, is_case, holder, [&](Pair value) -> std::optional<Part> {
    const bool can_drop = value.after == target.after || nominal_of(after_.program, target.after)->is_polymorphic;
    if (!can_drop || !can_lead_to(before_.program, target.before, value.before) ||
        !can_lead_to(after_.program, target.after, value.after))
      return std::nullopt;
    return Part{.shape = shape_of(value, holder), .address = {before_.vtable(value.before), ""}};
  });
}

ShapeId Planner::tables(Pair trait, bool leads_to_values, const Holder& holder) {
  const auto is_case = [](const Known& piece) { return piece.kind == ItemKind::table; };
  return cases(Kind::tables, trait.before, is_case, holder, [&](Pair pair) -> std::optional<Part> {
    const llvm::ArrayRef<TypeId> before = before_.program.types[pair.before].args;
    const llvm::ArrayRef<TypeId> after = after_.program.types[pair.after].args;
    if (before[1] != trait.before || !implements(before_.program, before[0], before[1]) ||
        !implements(after_.program, after[0], after[1]))
      return std::nullopt;
    return Part{.shape = leads_to_values ? target_of_box({before[0], after[0]}, holder) : ShapeId::none,
                .address = {"&" + before_.item(Item::of_type(ItemKind::table, pair.before)),
                            "&" + after_.item(Item::of_type(ItemKind::table, pair.after))}};
  });
}

ShapeId Planner::cases(Kind kind, TypeId open, llvm::function_ref<bool(const Known&)> is_case, const Holder& holder,
                       llvm::function_ref<std::optional<Part>(Pair)> describe_case) {
  Shape shape{.kind = kind};
  for (const Known* piece : subjects_) {
    if (!is_case(*piece)) continue;
    const std::optional<TypeId> before = before_.decoder.decode(piece->subject);
    const std::optional<TypeId> after = after_.decoder.decode(piece->subject);
    if (std::optional<Part> part = before && after ? describe_case({*before, *after}) : std::nullopt)
      shape.parts.push_back(std::move(*part));
  }
  shape.parts.push_back({is_affected(open)
                             ? refused(holder, "holds a value whose type is gone, or no longer fits there")
                             : ShapeId::none});
  return migration_.shapes.add(std::move(shape));
}

}  // namespace dz::reload
