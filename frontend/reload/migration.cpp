#include <llvm/Support/FormatVariadic.h>

#include "frontend/declare/foreign.h"
#include "frontend/declare/members.h"
#include "frontend/declare/persistence.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/concat.h"
#include "frontend/reload/planner.h"

namespace dz::reload {
namespace {

using declare::FieldPlace;
using declare::FunctionId;
using declare::Nominal;
using declare::Program;
using declare::TypeKind;
using emit::concat;
using hot::Kind;
using lower::ItemKind;

const declare::Field& field_at(const Program& program, FieldPlace place) {
  return nominal_of(program, place.owner)->fields[place.index];
}

declare::Persistence persistence_at(const Program& program, FieldPlace place) {
  return persistence_of(program, *nominal_of(program, place.owner), field_at(program, place));
}

llvm::StringRef former_name(const Program& program, FieldPlace place) {
  const NameId name = persistence_at(program, place).former_name;
  return name == NameId::none ? "" : program.names[name];
}

// For each new field, the old one that it takes its value from. A `was` that the running version had too is spent.
std::vector<std::optional<size_t>> match_fields(const Program& before, llvm::ArrayRef<FieldPlace> old_fields,
                                                const Program& after, llvm::ArrayRef<FieldPlace> new_fields) {
  llvm::StringMap<size_t> unclaimed;
  for (const auto [i, field] : llvm::enumerate(old_fields)) unclaimed[before.names[field_at(before, field).name]] = i;
  const llvm::StringMap<size_t> all = unclaimed;
  std::vector<std::optional<size_t>> sources(new_fields.size());
  const auto claim = [&](size_t index, llvm::StringRef name) {
    const auto found = unclaimed.find(name);
    if (sources[index] || found == unclaimed.end()) return;
    sources[index] = found->second;
    unclaimed.erase(found);
  };
  for (const auto [i, field] : llvm::enumerate(new_fields)) {
    const llvm::StringRef was = former_name(after, field);
    const auto own = all.find(after.names[field_at(after, field).name]);
    if (!was.empty() && (own == all.end() || former_name(before, old_fields[own->second]) != was)) claim(i, was);
  }
  for (const auto [i, field] : llvm::enumerate(new_fields)) claim(i, after.names[field_at(after, field).name]);
  return sources;
}

std::optional<size_t> variant_named(const Program& program, TypeId type, llvm::StringRef name) {
  for (const auto [i, variant] : llvm::enumerate(nominal_of(program, type)->variants)) {
    if (program.names[variant.name] == name) return i;
  }
  return std::nullopt;
}

std::string built_at_to(llvm::StringRef type, llvm::StringRef value) {
  return concat({"new (dz::raw_at(to)) ", type, "(", value, ");"});
}

std::string value_at_from(llvm::StringRef type) { return concat({"dz::obj<", type, ">(from)"}); }

// A static that needs code lies at the start of its holder.
std::string place_of(Side& side, declare::StaticId id, bool is_filled) {
  const std::string name = side.item(Item::of(side.program, ItemKind::static_storage, id));
  if (side.graph.emission.lowering.static_is_data[id] != 0) return concat({"return &", name, ";"});
  const bool is_shared = side.program.statics[id].is_synchronised;
  const std::string state = name + (is_shared ? ".inner.state" : ".state");
  const std::string ready = concat({"decltype(", state, ")::ready"});
  if (!is_filled) return concat({"return ", state, " == ", ready, " ? &", name, " : nullptr;"});
  return concat({state, " = ", ready, "; return &", name, ";"});
}

}  // namespace

Planner::Planner(const Running& running, const Breaks& breaks, Side& before, Side& after)
    : running_(running), breaks_(breaks), before_(before), after_(after) {
  for (const auto& [key, piece] : running.pieces()) {
    if (!piece->subject.empty()) subjects_.push_back(piece.get());
  }
  std::ranges::sort(subjects_, {}, &Known::key);
}

Migration Planner::plan() && {
  llvm::DenseMap<PieceKey, declare::StaticId> new_statics;
  for (const declare::StaticId id : after_.program.statics.ids())
    new_statics[after_.speller.mangler.key_of(Item::of(after_.program, ItemKind::static_storage, id))] = id;
  for (const declare::StaticId id : before_.program.statics.ids()) {
    if (before_.program.statics[id].module != ModuleId::std) add_static(id, new_statics);
  }
  add_states();
  const auto moves = [](const Root& root) { return !root.place.after.empty(); };
  if (migration_.states.empty() && llvm::none_of(migration_.statics, moves)) return {};
  while (!pending_.empty()) {
    const Pending next = std::move(pending_.back());
    pending_.pop_back();
    Shape shape = describe(next.types, next.holder);
    Shape& slot = migration_.shapes[next.shape];
    shape.type = std::move(slot.type);
    shape.is_kept = slot.is_kept;
    shape.hook.before = std::move(slot.hook.before);
    slot = std::move(shape);
  }
  return std::move(migration_);
}

void Planner::add_static(declare::StaticId id, const llvm::DenseMap<PieceKey, declare::StaticId>& new_statics) {
  const TypeId type = before_.program.statics[id].type;
  const PieceKey key = before_.speller.mangler.key_of(Item::of(before_.program, ItemKind::static_storage, id));
  const bool moves = breaks_.renewed.contains(key);
  if (!moves && !has_pointers(type)) return;
  Root root{.place = {place_of(before_, id, false), ""}};
  if (const auto found = new_statics.find(key); found == new_statics.end()) {
    root.shape = discarded(type);
    root.place.after = "return nullptr;";
  } else {
    const declare::Static& declared = after_.program.statics[found->second];
    const Holder holder{concat({"the static `", after_.program.names[declared.name], "`"}), declared.span};
    root.shape = changed_shape({type, declared.type}, FunctionId::none, holder);
    if (moves) root.place.after = place_of(after_, found->second, true);
  }
  migration_.statics.push_back(std::move(root));
}

void Planner::add_states() {
  for (const Known* piece : subjects_) {
    if (!piece->is_sync) continue;
    const std::optional<TypeId> before = before_.decoder.decode(piece->subject);
    const std::optional<TypeId> after = after_.decoder.decode(piece->subject);
    if (before && !is_affected(*before) && !has_pointers(*before)) continue;
    const Holder holder{"the value that `Hot::sync_with` is given", {}};
    const auto box = [](const Program& program, TypeId value) {
      return program.types.nominal(program.lang.box, value);
    };
    const ShapeId shape = before && after
                              ? shape_of({box(before_.program, *before), box(after_.program, *after)}, holder)
                              : refused(holder, "has a type that is gone");
    migration_.states.emplace_back(piece->subject, Root{shape});
  }
}

bool Planner::is_affected(TypeId before) {
  emit::Keys keys;
  add_reached_keys(before_.program, before_.speller.mangler, before, keys);
  return llvm::any_of(keys, [&](PieceKey key) { return breaks_.affected.contains(key); });
}

bool Planner::is_same(Pair types) {
  const Nominal* before = nominal_of(before_.program, types.before);
  const Nominal* after = nominal_of(after_.program, types.after);
  return before_.speller.mangler.words_of(types.before) == after_.speller.mangler.words_of(types.after) &&
         before_.program.types[types.before].kind == after_.program.types[types.after].kind &&
         (before == nullptr || before->kind == after->kind);
}

// Whether a value could lead to a pointer that the program aims. That may point into one that moves.
bool Planner::has_pointers(TypeId before) {
  if (const auto known = pointers_.find(before); known != pointers_.end()) return known->second;
  constexpr size_t most_visits = 4096;
  const Program& program = before_.program;
  llvm::SmallSetVector<TypeId, 16> reached;
  reached.insert(before);
  for (size_t next = 0; next < reached.size(); ++next) {
    const declare::Type& shape = program.types[reached[next]];
    const Nominal* nominal = nominal_of(program, reached[next]);
    const bool is_open = shape.kind == TypeKind::trait || (nominal != nullptr && nominal->is_polymorphic) ||
                         (nominal != nullptr && shape.nominal() == program.lang.type_map);
    if (next == most_visits || shape.kind == TypeKind::pointer || is_open) return pointers_[before] = true;
    if (shape.kind == TypeKind::function || shape.kind == TypeKind::reference) continue;
    const bool is_of_std = nominal != nullptr && nominal->module == ModuleId::std;
    reached.insert_range(is_of_std ? declare::TypeList(shape.args) : lower::generated_parts_of(program, reached[next]));
  }
  return pointers_[before] = false;
}

ShapeId Planner::shape_of(Pair types, const Holder& holder) {
  const bool is_kept = !is_affected(types.before);
  if (!is_kept && !is_same(types)) return refused(holder, "has become another kind of type");
  // A pointer's message names its own holder.
  const bool is_shared = !before_.program.types[types.before].is_address();
  if (const auto known = shapes_.find(types.before); known != shapes_.end() && is_shared) return known->second;
  Shape shape{.is_kept = is_kept, .type = {before_.type(types.before), after_.type(types.after)}};
  if (is_kept && !is_relocatable(before_.program, types.before))
    shape.hook.before =
        built_at_to(shape.type.before, concat({"dz::move_out(", value_at_from(shape.type.before), ")"}));
  const ShapeId id = shapes_[types.before] = migration_.shapes.add(std::move(shape));
  if (!is_kept || has_pointers(types.before)) pending_.push_back({id, types, holder});
  return id;
}

ShapeId Planner::changed_shape(Pair types, FunctionId converter, const Holder& holder) {
  if (is_same(types)) return shape_of(types, holder);
  const Program& program = after_.program;
  Shape shape{.kind = Kind::converted, .type = {before_.type(types.before), after_.type(types.after)}};
  if (converter != FunctionId::none) {
    const TypeId parameter = program.functions[converter].parameters.front().type;
    const bool borrows = !is_same({types.before, parameter}) && program.types[parameter].kind == TypeKind::reference;
    const TypeId from = borrows ? program.types[parameter].inner() : parameter;
    if (is_same({types.before, from})) {
      if (is_affected(types.before)) return refused(holder, "is converted from a type that has itself changed");
      const Item function = Item::of(program, ItemKind::function, converter);
      const std::string old = value_at_from(after_.type(from));
      const std::string call =
          concat({after_.item(function), borrows ? "(&" : "(dz::move_out(", old, borrows ? ")" : "))"});
      shape.hook.after = built_at_to(shape.type.after, call) + (borrows ? " dz::destroy(" + old + ");" : "");
      return with_hook(std::move(shape), function, holder);
    }
  }
  if (!is_number(types.before) || !is_number(types.after)) {
    return refused(holder, llvm::formatv("was `{0}` and is now `{1}`, and nothing converts it",
                                         type_name(before_.program, types.before), type_name(program, types.after)));
  }
  const bool saturates = is_float(types.before) && is_integer(types.after);
  shape.hook.after =
      built_at_to(shape.type.after, concat({saturates ? "dz::to_integer<" : "static_cast<", shape.type.after, ">(",
                                            value_at_from(shape.type.before), ")"}));
  return migration_.shapes.add(std::move(shape));
}

ShapeId Planner::discarded(TypeId before) {
  Shape shape{.kind = Kind::discarded, .type = {before_.type(before), ""}};
  if (!before_.speller.shapes.is_trivial(before)) {
    shape.hook.before =
        built_at_to(shape.type.before, concat({"dz::move_out(", value_at_from(shape.type.before), ")"}));
    shape.address.before = concat({"&dz::destroy_at<", shape.type.before, ">"});
  }
  return migration_.shapes.add(std::move(shape));
}

ShapeId Planner::made(FieldPlace field, const Holder& holder) {
  const Program& program = after_.program;
  const TypeId type = field_type(program, field.owner, field.index);
  const declare::InitializerId initializer = field_at(program, field).default_value;
  if (initializer == declare::InitializerId::none && why_no_default(program, type))
    return refused(holder, "is new, and has no default");
  const Item maker = initializer != declare::InitializerId::none
                         ? Item::of(program, ItemKind::initializer, initializer, program.types[field.owner].args)
                         : Item::of_type(ItemKind::default_value, type);
  Shape shape{.kind = Kind::made, .type = {"", after_.type(type)}};
  shape.hook.after = built_at_to(shape.type.after, after_.item(maker) + "()");
  return with_hook(std::move(shape), maker, holder);
}

ShapeId Planner::with_hook(Shape shape, Item runs, const Holder& holder) {
  if (const Known* moving = moving_static_of(runs))
    return refused(holder,
                   "gets its value from code that uses the static `" + moving->name + "`, which is being rebuilt");
  return migration_.shapes.add(std::move(shape));
}

// Code that runs while values are on their way must not see them.
const Known* Planner::moving_static_of(Item runs) {
  const emit::Graph needed(after_.graph.emission, Host(), after_.graph, {}, runs);
  std::vector<PieceKey> pending;
  pending.reserve(needed.pieces.size());
  for (const emit::PieceId id : needed.pieces) pending.push_back(needed[id].piece.key);
  for (KeySet seen; !pending.empty();) {
    const PieceKey key = pending.back();
    pending.pop_back();
    if (!seen.insert(key).second) continue;
    const Known* known = running_.find(key);
    if (known != nullptr && known->kind == ItemKind::static_storage && breaks_.renewed.contains(key)) return known;
    llvm::append_range(pending, running_.links().run_by(key));
    const emit::PieceId id = after_.graph.find(key);
    if (id == emit::PieceId::none) continue;
    for (const emit::PieceId use : after_.graph.uses(id)) pending.push_back(after_.graph[use].piece.key);
    for (const Need& need : emit::Notes::read(after_.graph[id].piece.notes).needs) pending.push_back(need.key);
  }
  return nullptr;
}

ShapeId Planner::refused(const Holder& holder, const llvm::Twine& reason) {
  return migration_.shapes.add(refusal(holder, reason));
}

Shape Planner::refusal(const Holder& holder, const llvm::Twine& reason) {
  std::string place;
  if (holder.span.valid()) {
    const SourceFile& file = after_.program.sources.file_of(holder.span);
    place = concat({file.paths().shown, ":", std::to_string(file.line(holder.span.begin)), ": "});
  }
  migration_.refusals.push_back(concat({place, holder.name, " ", reason.str()}));
  return {.kind = Kind::refused, .refusal = static_cast<uint32_t>(migration_.refusals.size() - 1)};
}

Part Planner::member(Pair owner, llvm::StringRef name, ShapeId shape) {
  return {shape, {before_.offset(owner.before, name), after_.offset(owner.after, name)}};
}

Shape Planner::describe(Pair types, const Holder& holder) {
  const declare::Type& before = before_.program.types[types.before];
  const declare::Type& after = after_.program.types[types.after];
  const auto argument = [&](size_t index) { return shape_of({before.args[index], after.args[index]}, holder); };
  switch (before.kind) {
    case TypeKind::reference:
    case TypeKind::pointer:
      if (!is_affected(types.before))
        return {.kind = Kind::inner_pointer,
                .parts = {{refused(holder, "is a raw pointer into a value that would move")}}};
      return {.kind = Kind::pointer,
              .parts = {{refused(holder, "is a raw pointer to `" + type_name(before_.program, before.inner()) +
                                             "`, which changed or leads to a type that did")}}};
    case TypeKind::array: {
      const std::string length = std::to_string(before.length);
      return {.kind = Kind::array, .parts = {{.shape = argument(0), .value = {length, length}}}};
    }
    case TypeKind::optional:
      return {.kind = Kind::optional, .parts = {member(types, "value", argument(0)), member(types, "has")}};
    case TypeKind::tuple: {
      Shape tuple{.kind = Kind::record};
      for (uint32_t i = 0; i < before.args.size(); ++i)
        tuple.parts.push_back(member(types, before_.speller.field(types.before, i), argument(i)));
      return tuple;
    }
    default: break;
  }
  if (std::optional<Shape> container = describe_container(types, holder)) return *container;
  if (is_enum(before_.program, types.before)) return describe_enum(types);
  return is_union(before_.program, types.before) ? describe_union(types) : describe_struct(types, holder);
}

Shape Planner::describe_struct(Pair types, const Holder& outer) {
  const Program& before = before_.program;
  const Program& after = after_.program;
  const auto old_fields = all_fields(before, types.before);
  const auto new_fields = all_fields(after, types.after);
  const std::vector<std::optional<size_t>> sources = match_fields(before, old_fields, after, new_fields);
  const auto offset = [](Side& side, TypeId type, FieldPlace field) {
    return side.offset(type, side.speller.field(field.owner, field.index));
  };
  const auto type_of = [](const Program& program, FieldPlace field) {
    return field_type(program, field.owner, field.index);
  };

  const Nominal& nominal = *nominal_of(after, types.after);
  if (nominal.is_abstract && !nominal_of(before, types.before)->is_abstract && is_affected(types.before))
    return refusal(outer, "holds a value of `" + type_name(after, types.after) + "`, which has become abstract");
  Shape record{.kind = Kind::record};
  if (nominal.is_polymorphic) record.address.after = after_.vtable(types.after);
  if (lower::allocator_root(after, types.after) != TypeId::none) {
    if (lower::allocator_root(before, types.before) == TypeId::none)
      return refusal(outer,
                     "holds a value of `" + type_name(after, types.after) + "`, which has become an `Allocator`");
    record.parts.push_back(member(types, "dz_table", shape_of({TypeId::usize, TypeId::usize}, outer)));
  }
  for (const auto [field, source] : llvm::zip_equal(new_fields, sources)) {
    const declare::Field& declared = field_at(after, field);
    // `std`'s insides mean nothing to the user.
    const Holder holder =
        nominal.module == ModuleId::std
            ? outer
            : Holder{concat({"the field `", type_name(after, types.after), ".", after.names[declared.name], "`"}),
                     declared.span};
    if (!source) {
      record.parts.push_back({made(field, holder), {"", offset(after_, types.after, field)}});
      continue;
    }
    const Pair field_types{type_of(before, old_fields[*source]), type_of(after, field)};
    record.parts.push_back({changed_shape(field_types, persistence_at(after, field).converter, holder),
                            {offset(before_, types.before, old_fields[*source]), offset(after_, types.after, field)}});
  }
  for (const auto [i, field] : llvm::enumerate(old_fields)) {
    if (!llvm::is_contained(sources, i))
      record.parts.push_back({discarded(type_of(before, field)), {offset(before_, types.before, field), ""}});
  }
  return record;
}

Shape Planner::describe_enum(Pair types) {
  const Nominal& after = *nominal_of(after_.program, types.after);
  Shape shape{.kind = Kind::enumeration};
  for (const declare::Variant& variant : nominal_of(before_.program, types.before)->variants) {
    const llvm::StringRef name = before_.program.names[variant.name];
    Part& part = shape.parts.emplace_back(Part{.value = {std::to_string(variant.value) + "u", ""}});
    if (const std::optional<size_t> index = variant_named(after_.program, types.after, name)) {
      part.value.after = std::to_string(after.variants[*index].value) + "u";
    } else {
      part.shape = lost_variant(types.after, name);
    }
  }
  return shape;
}

Shape Planner::describe_union(Pair types) {
  Shape shape{.kind = Kind::choice, .parts = {member(types, "kind")}};
  for (const auto [i, variant] : llvm::enumerate(nominal_of(before_.program, types.before)->variants)) {
    const llvm::StringRef name = before_.program.names[variant.name];
    const std::optional<size_t> index = variant_named(after_.program, types.after, name);
    if (!index) {
      shape.parts.push_back({lost_variant(types.after, name)});
      continue;
    }
    const Holder holder{concat({"the variant `", type_name(after_.program, types.after), "::", name, "`"}),
                        nominal_of(after_.program, types.after)->variants[*index].span};
    const Pair payloads{payload_type(before_.program, types.before, i),
                        payload_type(after_.program, types.after, *index)};
    shape.parts.push_back({changed_shape(payloads, FunctionId::none, holder),
                           {before_.offset(types.before, before_.speller.variant(types.before, i)),
                            after_.offset(types.after, after_.speller.variant(types.after, *index))},
                           {"", std::to_string(*index)}});
  }
  return shape;
}

ShapeId Planner::lost_variant(TypeId after, llvm::StringRef name) {
  return refused({"`" + type_name(after_.program, after) + "`", nominal_of(after_.program, after)->span},
                 "no longer has the variant `" + name + "`, but a value still does");
}

Migration plan_migration(const Running& running, const Breaks& breaks, Side& before, Side& after) {
  return Planner(running, breaks, before, after).plan();
}

}  // namespace dz::reload
