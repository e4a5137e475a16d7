#include "frontend/ties/kill_sets.h"

#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

using End = Target::End;
using Extent = Kill::Extent;
using Fit = Origin::Fit;
using Kind = Step::Kind;
using Role = Kill::Role;

bool is_same(const Kill& a, const Kill& b) {
  return a.place == b.place && a.extent == b.extent && a.role == b.role && a.argument == b.argument &&
         a.is_found == b.is_found;
}

void add_kill(Kills& kills, size_t first, const Kill& kill) {
  if (llvm::none_of(llvm::drop_begin(kills, first), [&](const Kill& old) { return is_same(old, kill); }))
    kills.push_back(kill);
}

Kill elements_of(Memory& memory, const Kill& block) {
  Kill kill = block;
  kill.place = memory.child(block.place, element_step(), memory.places[block.place].type);
  kill.extent = Extent::beneath;
  kill.role = Role::implied;
  return kill;
}

// Elements can leave an array whose clause has no `[*]`, as in `append`. Views of what they own would then be taken for
// views into an array that no longer has them.
bool may_lose_elements(const Memory& memory, const Contract& contract, llvm::ArrayRef<Kill> kills, const Kill& block) {
  const TypeId element = memory.places[block.place].type;
  if (!memory.facts.owns_detached_block(element)) return false;
  const auto is_source = [&](const auto& send) { return send.first.has_root_of(*block.path); };
  const auto is_home = [&](const declare::TiePath& path) { return path.is_home() && path.has_root_of(*block.path); };
  const auto is_twin = [&](const Kill& other) {
    return other.path != block.path && other.extent == Extent::anchor && other.path->has_root_of(*block.path) &&
           other.place != block.place && memory.places[other.place].type == element;
  };
  return llvm::any_of(contract.clauses->sends, is_source) || llvm::any_of(contract.clauses->result_ties, is_home) ||
         llvm::any_of(kills, is_twin);
}

uint32_t depth_of_argument(const Places& places, llvm::ArrayRef<Argument> arguments, const Kill& kill) {
  if (kill.argument == no_index) return 0;
  for (const Origin& origin : arguments[kill.argument].origins) {
    if (origin.points() && places.encloses(origin.place, kill.place)) return places[origin.place].depth;
  }
  return 0;
}

void add_others_of_tie(Memory& memory, const Targets& targets, const Kill& kill, Kills& kills, size_t first) {
  const Places& places = memory.places;
  for (const Target& touched : targets) {
    if (touched.origin.fit != Fit::exact || is_view(memory.program, touched.type)) continue;
    const Relation relation = places.relation(kill.place, touched.origin.place);
    const bool is_beneath = relation == Relation::below;
    if (relation == Relation::apart || (is_beneath && touched.end != End::place)) continue;
    if (relation == Relation::above && kill.extent == Extent::anchor) continue;
    const bool has_one_type = llvm::all_of(targets, [&](const Target& other) { return other.type == touched.type; });
    for (const Target& other : targets) {
      if (other.origin.fit != Fit::exact || !places[other.origin.place].contents.has_leaves) continue;
      Kill twin = kill;
      if (is_beneath && has_one_type) {
        twin.place = memory.places.grafted(kill.place, places.ancestor(kill.place, places[touched.origin.place].depth),
                                           other.origin.place);
      } else {
        twin.place = other.origin.place;
        twin.extent = other.end == End::place || is_box_block(memory, twin.place) ? Extent::beneath : Extent::anchor;
      }
      if (&other != &touched || !has_one_type) add_kill(kills, first, twin);
    }
  }
}

// No path can name a part of it.
bool is_atomic(const Memory& memory, PlaceId place) {
  const Place& at = memory.places[place];
  if (at.step.is_anchor()) return false;
  const TypeKind kind = memory.program.types[at.type].kind;
  return at.step.kind == Kind::keyed || kind == TypeKind::optional || kind == TypeKind::trait ||
         kind == TypeKind::void_ || is_opaque(memory.program, at.type) || is_union(memory.program, at.type);
}

// It has leaves that only the whole names.
bool has_hidden_leaves(const Memory& memory, PlaceId place) {
  const Place& at = memory.places[place];
  return !at.step.is_anchor() &&
         (memory.facts.frees_untied_memory(at.type) || memory.may_be_derived(at.parent, at.step, at.type));
}

bool is_killed(Memory& memory, llvm::ArrayRef<Kill> kills, PlaceId place, Extent extent, bool is_lenient) {
  const Places& places = memory.places;
  bool has_anchor = false;
  bool has_part = false;
  for (const Kill& kill : kills) {
    const bool is_at_or_above = places.encloses(kill.place, place);
    if (is_at_or_above && kill.extent != Extent::anchor) return true;
    has_anchor |= is_at_or_above && places[kill.place].depth == places[place].depth;
    has_part |= places.encloses(place, kill.place);
  }
  if (extent == Extent::anchor) return has_anchor;
  if (!has_part) return false;
  if (is_atomic(memory, place) || has_hidden_leaves(memory, place)) return is_lenient;
  if (is_lenient && is_recursive(memory, place)) return true;
  const llvm::SmallVector<PlaceId, 8> children = children_with_leaves(memory, place);
  // Only `@value` names what a box holds.
  const bool is_refilled =
      is_lenient && is_box_block(memory, place) && !children.empty() &&
      llvm::any_of(kills, [&](const Kill& kill) { return places.encloses(kill.place, children.front()); });
  if (places[place].step.is_anchor() ? !has_anchor && !is_refilled : children.empty()) return false;
  return llvm::all_of(children,
                      [&](PlaceId child) { return is_killed(memory, kills, child, Extent::beneath, is_lenient); });
}

}  // namespace

void add_kill_through(const Memory& memory, const Origin& origin, Extent extent, bool can_die, Kill kill, Kills& out) {
  if (!origin.points() || !origin.is_mut) return;
  kill.place = origin.place;
  kill.extent = origin.fit == Fit::exact ? extent : Extent::beneath;
  if (origin.is_shadow && kill.ends_views()) kill.role = Role::local;
  if (!can_die || origin.fit == Fit::inside || !memory.places[origin.place].contents.has_leaves)
    kill.role = Role::write;
  if (origin.charge != PlaceId::none && kill.ends_views()) {
    kill.is_found = memory.places[origin.charge].step.kind == Kind::block;
    Kill charged = kill;
    charged.place = origin.charge;
    charged.extent = kill.is_found ? Extent::anchor : Extent::beneath;
    if (!kill.is_found) charged.role = Role::permitted;
    out.push_back(charged);
  }
  out.push_back(kill);
}

void add_kills_at(Memory& memory, const Target& target, Kill pattern, Kills& out) {
  const bool is_exact_box = target.origin.fit == Fit::exact && is_box_block(memory, target.origin.place);
  if (target.end >= End::block && !is_exact_box) {
    add_kill_through(memory, target.origin, Extent::anchor, true, pattern, out);
    return;
  }
  const declare::Nominal* nominal = nominal_of(memory.program, target.type);
  const bool can_die =
      is_exact_box || memory.facts.has_leaves(target.type) || (nominal != nullptr && nominal->is_polymorphic);
  Origins reached{target.origin};
  if (memory.facts.lends(target.type) || memory.program.types[target.type].kind == TypeKind::trait ||
      (nominal != nullptr && nominal->is_polymorphic))
    memory.close_over_cells(reached);
  for (const Origin& origin : reached) add_kill_through(memory, origin, Extent::beneath, can_die, pattern, out);
}

Kills kills_of(Memory& memory, const Contract& contract, llvm::ArrayRef<Argument> arguments) {
  Kills kills;
  for (const declare::TiePath& path : contract.clauses->kills) {
    const Kill pattern{.place = PlaceId::none,
                       .argument = path.static_root == declare::StaticId::none ? path.parameter : no_index,
                       .path = &path};
    for (const Target& target : follow_path(memory, path, arguments, contract.keys))
      add_kills_at(memory, target, pattern, kills);
  }
  close_over_ties(memory, kills, 0, false);
  for (size_t i = 0, spelled = kills.size(); i < spelled; ++i) {
    const Kill kill = kills[i];
    if (!kill.ends_views() || memory.places[kill.place].step.kind != Kind::block || kill.extent != Extent::anchor)
      continue;
    if (tie_absorbs_elements(memory, kill.place,
                             kill.is_found ? 0 : depth_of_argument(memory.places, arguments, kill)) ||
        may_lose_elements(memory, contract, llvm::ArrayRef(kills).take_front(spelled), kill)) {
      kills.push_back(elements_of(memory, kill));
      if (kill.role == Role::local) kills.back().role = Role::local;
    }
  }
  return kills;
}

void close_over_ties(Memory& memory, Kills& kills, size_t first, bool in_std) {
  for (size_t next = first; next < kills.size(); ++next) {
    const Kill kill = kills[next];
    if (kill.role == Role::write || kill.extent == Extent::all) continue;
    for (PlaceId owner = memory.places[kill.place].parent; owner != PlaceId::none;
         owner = memory.places[owner].parent) {
      const declare::Nominal* nominal = nominal_of(memory.program, memory.places[owner].type);
      if (nominal == nullptr || (nominal->ties.empty() && nominal->base == TypeId::none)) continue;
      if (nominal->module == ModuleId::std && !in_std) continue;
      for_each_tie(memory, owner, [&](const declare::Tie& tie, const Targets& targets) {
        if (tie.places.size() > 1) add_others_of_tie(memory, targets, kill, kills, first);
      });
    }
  }
}

Kill as_nameable(Memory& memory, Kill kill) {
  kill.place = memory.without_indices(kill.place);
  if (kill.extent != Extent::anchor) kill.extent = Extent::beneath;
  const llvm::SmallVector<PlaceId, 8> path = memory.places.path_to(kill.place);
  llvm::SmallVector<PlaceId, 2> last_nameable;
  for (const PlaceId place : llvm::drop_end(path)) {
    if (is_atomic(memory, place) || llvm::is_contained(last_nameable, place)) {
      kill.place = place;
      kill.extent = Extent::beneath;
      break;
    }
    const TypeId type = memory.places[place].type;
    if (memory.places[place].step.is_anchor() || !is_struct(memory.program, type) ||
        !memory.facts.is_only_iterable(type))
      continue;
    for (const Target& element : follow_steps(memory, place, declare::TieStep{declare::TieStep::Form::elements})) {
      if (element.origin.fit == Fit::exact) last_nameable.push_back(element.origin.place);
    }
  }
  return kill;
}

llvm::SmallVector<PlaceId, 8> children_with_leaves(Memory& memory, PlaceId place) {
  const Program& program = memory.program;
  const Place at = memory.places[place];
  const Type& shape = program.types[at.type];
  llvm::SmallVector<PlaceId, 8> children;
  const Origin whole{.place = place};
  const auto add = [&](const Origin& child) {
    if (child.fit == Fit::exact && memory.places[child.place].contents.has_leaves) children.push_back(child.place);
  };
  if (at.step.kind == Kind::bytes) return children;
  if (at.step.is_anchor()) {
    add(memory.step(whole, element_step(), at.type));
  } else if (at.step.kind == Kind::field && at.step.offset != 0 && shape.kind == TypeKind::pointer) {
    add(memory.step(whole, {.kind = Kind::block}, shape.inner()));
  } else if (at.step.kind == Kind::field && at.step.offset != 0 && !memory.facts.has_leaves(at.type)) {
    add(memory.step(whole, {.kind = Kind::bytes}, at.type));
  } else if (shape.kind == TypeKind::array || shape.kind == TypeKind::slice) {
    add(memory.step(whole, element_step(), shape.inner()));
  } else if (shape.kind == TypeKind::reference && shape.is_mut) {
    add(memory.step(whole, {.kind = Kind::pointee, .label = 1}, shape.inner()));
  } else if (shape.kind == TypeKind::tuple) {
    for (uint32_t index = 0; index < shape.args.size(); ++index) add(memory.field(whole, at.type, index));
  } else if (is_struct(program, at.type) && !memory.facts.is_counted_handle(at.type)) {
    const bool skips_untied = memory.facts.is_of_std(at.type) && !nominal_of(program, at.type)->ties.empty();
    for (const declare::FieldPlace field : all_fields(program, at.type)) {
      if (!skips_untied || !memory.facts.frees_untied_memory(field_type(program, field.owner, field.index))) {
        add(memory.field(whole, field.owner, field.index));
      }
    }
  }
  return children;
}

bool is_recursive(const Memory& memory, PlaceId place) {
  const Places& places = memory.places;
  if (places[place].step.is_anchor() || memory.program.types[places[place].type].kind != TypeKind::nominal)
    return false;
  for (PlaceId outer = places[place].parent; outer != PlaceId::none; outer = places[outer].parent) {
    if (places[outer].type == places[place].type && !places[outer].step.is_anchor()) return true;
  }
  return false;
}

Kill without_recursion(const Memory& memory, Kill kill) {
  llvm::SmallDenseMap<TypeId, PlaceId, 4> entered_again;
  for (const PlaceId place : memory.places.path_to(kill.place)) {
    if (!is_recursive(memory, place)) continue;
    const auto [first, is_new] = entered_again.try_emplace(memory.places[place].type, place);
    if (!is_new) return {first->second, Kill::Extent::beneath, kill.role};
  }
  return kill;
}

bool covers(Memory& memory, llvm::ArrayRef<Kill> allowed, const Kill& kill) {
  Kills counted;
  for (const Kill& each : allowed) {
    // What a path does not spell covers only what a callee's did not, or what was found through the tie.
    if (each.role == Role::named || (each.role == Role::implied && (kill.role == Role::implied || kill.is_found)))
      counted.push_back(each);
  }
  return is_killed(memory, counted, kill.place, kill.extent, false);
}

bool justifies(Memory& memory, llvm::ArrayRef<Kill> made, const Kill& declared) {
  return is_killed(memory, made, declared.place, declared.extent, true);
}

}  // namespace dz::ties
