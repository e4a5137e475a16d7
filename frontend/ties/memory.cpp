#include "frontend/ties/memory.h"

#include "frontend/base/bytes.h"
#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

using Fit = Origin::Fit;
using Kind = Step::Kind;

bool has_parts(const Program& program, TypeId type) {
  while (llvm::is_contained({TypeKind::optional, TypeKind::array}, program.types[type].kind)) {
    type = program.types[type].inner();
  }
  return program.types[type].kind == TypeKind::tuple || program.types[type].kind == TypeKind::nominal;
}

}  // namespace

// The offset marks one that is gone when its thread ends.
PlaceId Memory::static_root(declare::StaticId id) {
  const declare::Static& variable = program.statics[id];
  return child(PlaceId::none, {.kind = Kind::static_, .label = index_of(id), .offset = variable.is_thread_local},
               variable.type);
}

PlaceId Memory::shared_root(TypeId value) {
  TypeId family = value;
  while (base_of(program, family) != TypeId::none) family = base_of(program, family);
  return child(PlaceId::none, type_key(Kind::shared, family), value);
}

Step Memory::type_key(Kind kind, TypeId type) const {
  if (type == TypeId::none) return {.kind = kind};
  const Type& shape = program.types[type];
  const bool is_any = is_opaque(program, type) || shape.kind == TypeKind::trait;
  const declare::Nominal* nominal = nominal_of(program, type);
  const auto head = static_cast<uint32_t>(nominal != nullptr ? hash_of(program.names[nominal->name]) : 0) | 1U;
  return {.kind = kind,
          .key = is_any || shape.has_parameter ? Step::Key::any : Step::Key::known,
          .label = is_any ? 0 : head,
          .offset = hash_of(type_name(program, type))};
}

Step Memory::store_key(TypeId type) const {
  while (type != TypeId::none && program.types[type].kind == TypeKind::nominal && program.types[type].args.size() == 1)
    type = program.types[type].inner();
  return type_key(Kind::keyed, type);
}

bool Memory::may_be_derived(PlaceId parent, Step step, TypeId type) const {
  const declare::Nominal* nominal = nominal_of(program, type);
  if (nominal == nullptr || !nominal->is_polymorphic) return false;
  if (step.kind != Kind::element)
    return step.kind == Kind::input || step.kind == Kind::pointee || step.kind == Kind::shared;
  if (places[parent].step.kind != Kind::block) return false;
  const Type& owner = program.types[places[places[places[parent].parent].parent].type];
  return owner.kind == TypeKind::nominal && owner.nominal() == program.lang.box;
}

PlaceId Memory::child(PlaceId parent, Step step, TypeId type) {
  return places.child(parent, step, type, [&] {
    const bool is_slice = program.types[type].kind == TypeKind::slice;
    const bool is_tied = step.kind == Kind::field && (step.offset != 0);
    return Contents{step.is_anchor() || step.kind == Kind::keyed || is_tied || facts.has_leaves(type) ||
                        may_be_derived(parent, step, type),
                    facts.holds_address(is_slice ? program.types[type].inner() : type), facts.lends(type)};
  });
}

Origin Memory::step(Origin origin, Step step, TypeId type) {
  if (origin.fit != Fit::exact) return origin;
  if (places[origin.place].depth >= Places::max_depth) return widened(places, origin);
  origin.place = child(origin.place, step, type);
  return origin;
}

// The offset marks plain data or a pointer that a tie names.
Origin Memory::field(Origin origin, TypeId owner, uint32_t index) {
  if (origin.fit != Fit::exact) return origin;
  const Type& shape = program.types[owner];
  if (shape.kind == TypeKind::tuple) return step(origin, {.kind = Kind::part, .label = index}, shape.args[index]);
  const NameId name = program.nominals[shape.nominal()].fields[index].name;
  const TypeId type = field_type(program, owner, index);
  Step next = field_step(name);
  next.offset = facts.is_tied_field(owner, name) && is_plain(program, type) && !is_view(program, type) ? 1 : 0;
  return step(origin, next, type);
}

Origin Memory::inside_anchor(Origin origin, Step anchor, TypeId type, Step::Key key) {
  return step(step(origin, anchor, type), element_step(key), type);
}

Origin Memory::inside_box(Origin address, TypeId box) {
  const declare::Nominal& nominal = *nominal_of(program, box);
  const NameId pointer = nominal.ties.front().places.front().steps.front().name;
  address = field(address, box, find_member(program, box, pointer).index);
  return inside_anchor(address, {.kind = Kind::block}, program.types[box].inner());
}

Origin Memory::at_index(Origin slice, Step element) {
  if (slice.fit != Fit::exact) return slice;
  const Place place = places[slice.place];
  if (place.step.kind != Kind::element) return widened(places, slice);
  slice.place = child(place.parent, place.step.key == Step::Key::whole ? element : element_step(), place.type);
  return slice;
}

Origins Memory::entry_origins(uint32_t label, TypeId type) {
  const Type& shape = program.types[type];
  if (!facts.holds_address(type)) return {};
  Origin origin{.place = root(Kind::input, label, shape.is_address() ? shape.inner() : type),
                .fit = shape.is_address() ? Fit::exact : Fit::mirror,
                .is_mut = facts.lends(type),
                .is_untied = shape.kind == TypeKind::pointer};
  if (shape.is_address() && program.types[shape.inner()].kind == TypeKind::slice) {
    origin = step(origin, element_step(Step::Key::whole), program.types[shape.inner()].inner());
  }
  return {origin};
}

// The origin of the value of `type` that lies at an exact place of an input.
Origin Memory::mirror_of(Origin at, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::pointer) return untied_pointer();
  at.is_mut = at.is_mut && facts.lends(type);
  at.part = Part::any;
  if (at.fit != Fit::exact) return at;
  if (shape.kind != TypeKind::reference) {
    at.fit = Fit::mirror;
    return at;
  }
  at = step(at, {.kind = Kind::pointee, .label = shape.is_mut}, shape.inner());
  const Type& target = program.types[shape.inner()];
  return target.kind == TypeKind::slice ? step(at, element_step(Step::Key::whole), target.inner()) : at;
}

const Cell* Memory::cell(PlaceId place) const {
  const auto found = cells_.find(places[place].root);
  return found == cells_.end() ? nullptr : &found->second;
}

void Memory::store_in_cell(PlaceId root, llvm::ArrayRef<Origin> origins, bool is_from_afar) {
  Origins lasting;
  for (const Origin& origin : origins) lasting.push_back(carried_around(origin, [](uint32_t) { return true; }));
  // A variable's first store comes before any read of it.
  const auto [entry, is_first] = cells_.try_emplace(root);
  Cell& cell = entry->second;
  if (add_origins(places, cell.stored, lasting) && !is_first) ++cell_changes_;
  if (is_from_afar && add_origins(places, cell.stored_from_afar, lasting)) ++cell_changes_;
}

void Memory::read(Origin address, TypeId type, const Origins* version, Origins& out) {
  const bool holds_address = facts.holds_address(type);
  const bool holds_pointer = holds_address && !is_view(program, type);
  const Kind root = address.points() ? places.root_kind(address.place) : Kind::static_;
  const bool is_in_variable = root != Kind::input && root < Kind::static_ && places[address.place].pointer_depth == 0;
  if (holds_pointer && !(is_in_variable && address.fit == Fit::exact)) add_origin(places, out, untied_pointer());
  if (!address.points()) {
    if (holds_address && !holds_pointer) add_origin(places, out, {.fit = Fit::unknown, .is_mut = true});
    return;
  }
  // No static holds a view, so this is a constant that views the static.
  if (root == Kind::static_ && holds_address && !holds_pointer) add_origin(places, out, address);
  if (root == Kind::input && holds_address) {
    Origin at = address;
    if (at.fit != Fit::exact) at.fit = Fit::viewed;
    add_origin(places, out, mirror_of(at, type));
  }
  const Cell* stored = cell(address.place);
  if (version == nullptr && stored == nullptr) return;
  Origins origins = version != nullptr ? *version : stored->stored;
  if (address.fit == Fit::exact && is_in_variable) {
    const llvm::SmallVector<PlaceId, 8> path = places.path_to(address.place);
    for (const PlaceId id : llvm::drop_begin(path)) {
      const Origins whole = std::exchange(origins, {});
      project(whole, places[places[id].parent].type, places[id].step, places[id].type, origins);
    }
  } else {
    for (Origin& origin : origins) origin = widened(places, origin);
  }
  for (Origin origin : origins) {
    origin.is_mut = origin.is_mut && address.is_mut;
    add_origin(places, out, origin);
  }
}

void Memory::project(llvm::ArrayRef<Origin> whole, TypeId whole_type, Step step, TypeId type, Origins& out) {
  const bool is_labelled = step.kind == Kind::field || step.kind == Kind::part;
  const bool is_formatter = type == program.nominals[program.lang.formatter].self_type;
  const bool holds_address =
      step.kind == Kind::field ? is_view(program, type) : facts.holds_address(type) || is_formatter;
  for (Origin origin : whole) {
    if (origin.fit == Fit::home ? is_plain(program, type) : !holds_address) continue;
    const bool is_own = origin.part == static_cast<Part>(step.label) ||
                        (origin.part == Part::reaimable && !is_true_reference(program, type));
    if (origin.fit == Fit::mirror && origin.part == Part::any) {
      origin.fit = Fit::exact;
      origin = this->step(origin, step, type);
      if (step.is_anchor() && origin.fit == Fit::exact) {
        origin.fit = Fit::mirror;
      } else {
        origin = mirror_of(origin, type);
      }
    } else if (!is_labelled) {
      // A payload or an element has the origins of the whole.
    } else if (is_own || origin.part == Part::any) {
      if (!is_own) origin = widened(places, origin);
      origin.part = Part::any;
    } else if (origin.fit == Fit::home || origin.part == Part::reaimable ||
               program.types[whole_type].kind == TypeKind::tuple) {
      continue;
    } else {
      // All the views of a struct are one tie, but nothing is reached or killed through another field's.
      origin.fit = origin.fit == Fit::exact && origin.is_mut ? Fit::inside : widened(places, origin).fit;
      origin.part = Part::any;
      origin.is_mut = false;
    }
    add_origin(places, out, origin);
  }
}

// Only the outermost part is told apart, so what had parts of its own can no longer be exact.
void Memory::embed(llvm::ArrayRef<Origin> origins, TypeId type, Part part, Origins& out) const {
  const bool loses_parts = has_parts(program, type);
  for (Origin origin : origins) {
    if (loses_parts && (origin.fit != Fit::mirror || origin.part != Part::any)) origin = widened(places, origin);
    origin.part = part;
    add_origin(places, out, origin);
  }
}

void Memory::close_over_cells(Origins& origins) const {
  for (size_t next = 0; !cells_.empty() && next < origins.size(); ++next) {
    const Origin holder = origins[next];
    const Cell* held = holder.points() && places[holder.place].pointer_depth == 0 ? cell(holder.place) : nullptr;
    if (held == nullptr) continue;
    for (Origin origin : held->stored) {
      origin.is_mut = origin.is_mut && holder.is_mut;
      if (origin.points()) add_origin(places, origins, origin);
    }
  }
}

Origin Memory::carried_around(Origin origin, llvm::function_ref<bool(uint32_t local)> is_stale) {
  if (!origin.points() || places[origin.place].depth == 0) return origin;
  const auto forget_stale = [&](Step& step) {
    if (step.kind == Kind::element && step.key == Step::Key::known && step.label != no_index && is_stale(step.label)) {
      step = element_step();
    }
  };
  origin.place = places.rewritten(origin.place, forget_stale);
  if (origin.charge != PlaceId::none) origin.charge = places.rewritten(origin.charge, forget_stale);

  // A path that enters one type for the third time is cut at the second.
  llvm::SmallDenseMap<TypeId, PlaceId, 8> entered;
  for (const PlaceId id : places.path_to(origin.place)) {
    const Place& place = places[id];
    if (place.step.is_anchor() || program.types[place.type].kind != TypeKind::nominal) continue;
    const auto [second, is_first] = entered.try_emplace(place.type, PlaceId::none);
    if (is_first) continue;
    if (second->second == PlaceId::none) {
      second->second = id;
      continue;
    }
    origin.place = second->second;
    origin.charge = PlaceId::none;
    origin.fit = Fit::broad;
    break;
  }
  return origin;
}

PlaceId Memory::without_indices(PlaceId place) {
  return places.rewritten(place, [](Step& step) {
    if (step.kind == Kind::element) step = element_step();
  });
}

}  // namespace dz::ties
