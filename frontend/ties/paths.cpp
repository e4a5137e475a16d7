#include "frontend/ties/paths.h"

#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

using declare::TieStep;
using End = Target::End;
using Form = TieStep::Form;
using Steps = llvm::ArrayRef<TieStep>;

// Ties may be made of each other, and of themselves. Past this many in one path, it names the whole of where it is.
constexpr uint32_t max_ties_followed = 64;

class PathWalker {
 public:
  PathWalker(Memory& memory, const Keys& keys, const Origins* version)
      : memory_(memory), program_(memory.program), keys_(keys), version_(version) {}

  void walk(Target at, Steps steps, Targets& out) {
    if (at.end == End::block && !steps.empty()) at = {memory_.step(at.origin, element_step(), at.type), at.type};
    const Type& shape = program_.types[at.type];
    if (at.end == End::value && shape.is_address()) at = {at.origin, shape.inner()};
    if (steps.empty() || at.end == End::bytes) {
      out.push_back(at);
    } else if (at.end == End::place && program_.types[at.type].is_address()) {
      look_through(at, steps, out);
    } else {
      take(at, steps.front(), steps.drop_front(), out);
    }
  }

  void walk_tie(const Target& at, const declare::Tie& tie, Targets& out) {
    if (++ties_followed_ > max_ties_followed) {
      out.push_back(at);
      return;
    }
    Targets ends;
    for (const declare::TiePath& path : tie.places) walk(at, path.steps, ends);
    for (Target& end : ends) {
      if (end.end == End::place && !end.is_tied && tie.form == syntax::TieForm::named) name_memory(end);
      end.is_tied = tie.form != syntax::TieForm::elements;
      out.push_back(end);
    }
  }

  // A pointer field names its block.
  void enter_block(Target& at) const {
    at.type = program_.types[at.type].inner();
    if (program_.types[at.type].kind == TypeKind::slice) at.type = program_.types[at.type].inner();
    at.origin = memory_.step(at.origin, {.kind = Step::Kind::block}, at.type);
    at.end = End::block;
  }

  bool is_pointer_field(const Target& at) const {
    if (at.end != End::place || program_.types[at.type].kind != TypeKind::pointer) return false;
    return at.origin.fit != Origin::Fit::exact || memory_.places[at.origin.place].step.kind == Step::Kind::field;
  }

 private:
  void name_memory(Target& at) const {
    if (is_pointer_field(at)) {
      enter_block(at);
    } else if (!memory_.facts.has_leaves(at.type) && is_plain(program_, at.type) && !is_view(program_, at.type) &&
               (at.origin.fit != Origin::Fit::exact ||
                memory_.places[at.origin.place].step.kind == Step::Kind::field)) {
      at.origin = memory_.step(at.origin, {.kind = Step::Kind::bytes}, at.type);
      at.end = End::bytes;
    }
  }

  void look_through(Target at, Steps steps, Targets& out) {
    if (is_pointer_field(at)) {
      enter_block(at);
      walk({memory_.step(at.origin, element_step(), at.type), at.type},
           steps.front().form == Form::elements ? steps.drop_front() : steps, out);
      return;
    }
    Origins held;
    memory_.read(at.origin, at.type, version_, held);
    const Origins* version = std::exchange(version_, nullptr);
    for (const Origin& origin : held) walk({origin, at.type, End::value}, steps, out);
    version_ = version;
  }

  void take(const Target& at, const TieStep& step, Steps rest, Targets& out) {
    const Type& shape = program_.types[at.type];
    switch (step.form) {
      case Form::field:
        if (const declare::Member field = find_member(program_, at.type, step.name);
            field.kind == declare::Member::Kind::field) {
          take_part(at, field.owner, field.index, rest, out);
          return;
        }
        break;
      case Form::tuple_index:
        if (shape.kind != TypeKind::tuple || step.index >= shape.args.size()) break;
        take_part(at, at.type, step.index, rest, out);
        return;
      case Form::elements: take_elements(at, rest, out); return;
      case Form::named:
      case Form::keyed:
        if (take_tie(at, step, rest, out)) return;
    }
    out.push_back(at);
  }

  void take_part(const Target& at, TypeId owner, uint32_t index, Steps rest, Targets& out) {
    const Type& shape = program_.types[owner];
    const bool is_tuple = shape.kind == TypeKind::tuple;
    const TypeId type = is_tuple ? shape.args[index] : field_type(program_, owner, index);
    if (at.end != End::value) {
      walk({memory_.field(at.origin, owner, index), type}, rest, out);
      return;
    }
    const Step step = is_tuple ? Step{.kind = Step::Kind::part, .label = index}
                               : field_step(program_.nominals[shape.nominal()].fields[index].name);
    take_of_value(at, step, type, rest, out);
  }

  void take_of_value(const Target& at, Step step, TypeId type, Steps rest, Targets& out) {
    Origins origins;
    memory_.project(at.origin, at.type, step, type, origins);
    for (const Origin& origin : origins) walk({origin, type, End::value}, rest, out);
  }

  void take_elements(const Target& at, Steps rest, Targets& out) {
    const Type& shape = program_.types[at.type];
    if (shape.kind == TypeKind::slice) {
      walk({at.origin, shape.inner()}, rest, out);
    } else if (shape.kind == TypeKind::array && at.end == End::value) {
      take_of_value(at, element_step(), shape.inner(), rest, out);
    } else if (shape.kind == TypeKind::array) {
      walk({memory_.step(at.origin, element_step(), shape.inner()), shape.inner()}, rest, out);
    } else {
      for (const Target& element : elements_of_struct(at)) walk(element, rest, out);
    }
  }

  // Without `tie [*]` they are those of the arrays that its ties name, and failing that anywhere in it.
  Targets elements_of_struct(const Target& at) {
    Targets elements;
    if (const declare::FoundTie found = find_tie(program_, at.type, syntax::TieForm::elements);
        found.owner != TypeId::none) {
      walk_tie(at, nominal_of(program_, found.owner)->ties[found.index], elements);
      return elements;
    }
    Targets named;
    for (TypeId type = at.type; type != TypeId::none && is_struct(program_, type); type = base_of(program_, type)) {
      for (const declare::Tie& tie : nominal_of(program_, type)->ties) walk_tie(at, tie, named);
    }
    for (const Target& block : named) {
      if (block.end == End::block)
        elements.push_back({memory_.step(block.origin, element_step(), block.type), block.type});
    }
    if (elements.empty()) elements.push_back({widened(memory_.places, at.origin), TypeId::void_, at.end});
    return elements;
  }

  bool take_tie(const Target& at, const TieStep& step, Steps rest, Targets& out) {
    if (is_divided_map(at)) {
      add_keyed(at, keys_.of_map, out);
      return true;
    }
    const bool is_keyed = step.form == Form::keyed;
    const declare::FoundTie found =
        find_tie(program_, at.type, is_keyed ? syntax::TieForm::keyed : syntax::TieForm::named, step.name);
    if (found.owner == TypeId::none) return false;
    Targets ends;
    walk_tie(at, nominal_of(program_, found.owner)->ties[found.index], ends);
    for (const Target& end : ends) {
      is_keyed
          ? add_keyed(end, step.key == TypeId::none ? step.key : substitute(program_, step.key, keys_.type_args), out)
          : walk(end, rest, out);
    }
    return true;
  }

  // What a map holds for one type is one place, with no parts.
  void add_keyed(const Target& map, TypeId key, Targets& out) {
    const Origin at = key == TypeId::none ? map.origin : memory_.step(map.origin, memory_.store_key(key), key);
    out.push_back({widened(memory_.places, at), TypeId::void_, End::place, true});
  }

  // A `TypeMap` that a struct divides by `tie @[T]`.
  bool is_divided_map(const Target& at) const {
    if (at.type != program_.nominals[program_.lang.type_map].self_type || at.origin.fit != Origin::Fit::exact)
      return false;
    const PlaceId owner = memory_.places[at.origin.place].parent;
    return owner != PlaceId::none &&
           find_tie(program_, memory_.places[owner].type, syntax::TieForm::keyed).owner != TypeId::none;
  }

  Memory& memory_;
  const Program& program_;
  const Keys& keys_;
  const Origins* version_;
  uint32_t ties_followed_ = 0;
};

Target target_at(const Memory& memory, PlaceId place) {
  return {{.place = place, .is_mut = true}, memory.places[place].type};
}

}  // namespace

Targets follow_path(Memory& memory, const declare::TiePath& path, llvm::ArrayRef<Argument> arguments,
                    const Keys& keys) {
  const Steps steps = Steps(path.steps).drop_back(path.is_home() ? 1 : 0);
  const bool is_static = path.static_root != declare::StaticId::none;
  PathWalker walker(memory, keys, is_static ? nullptr : arguments[path.parameter].version);
  Targets targets;
  if (is_static) {
    walker.walk(target_at(memory, memory.static_root(path.static_root)), steps, targets);
  } else {
    const Argument& argument = arguments[path.parameter];
    for (const Origin& origin : argument.origins) {
      if (origin.fit != Origin::Fit::home) walker.walk({origin, argument.type, End::value}, steps, targets);
    }
  }
  for (Target& target : targets) {
    const bool is_tied = target.origin.fit == Origin::Fit::exact && memory.places[target.origin.place].step.offset != 0;
    if (!steps.empty() && is_tied && walker.is_pointer_field(target)) walker.enter_block(target);
  }
  return targets;
}

Targets follow_steps(Memory& memory, PlaceId start, Steps steps) {
  Targets targets;
  PathWalker(memory, Keys{}, nullptr).walk(target_at(memory, start), steps, targets);
  return targets;
}

void for_each_tie(Memory& memory, PlaceId place, llvm::function_ref<void(const declare::Tie&, const Targets&)> visit) {
  const Program& program = memory.program;
  if (memory.places[place].step.is_anchor()) return;
  for (TypeId type = memory.places[place].type; type != TypeId::none && is_struct(program, type);
       type = base_of(program, type)) {
    for (const declare::Tie& tie : nominal_of(program, type)->ties) {
      Targets targets;
      PathWalker(memory, Keys{}, nullptr).walk_tie(target_at(memory, place), tie, targets);
      visit(tie, targets);
    }
  }
}

bool is_box_block(const Memory& memory, PlaceId place) {
  const Places& places = memory.places;
  if (places[place].step.kind != Step::Kind::block || places[place].depth < 2) return false;
  const Type& owner = memory.program.types[places[places[places[place].parent].parent].type];
  return owner.kind == TypeKind::nominal && owner.nominal() == memory.program.lang.box;
}

bool tie_absorbs_elements(Memory& memory, PlaceId block, uint32_t floor) {
  const Places& places = memory.places;
  if (!memory.facts.has_leaves(places[block].type) || is_box_block(memory, block)) return false;
  const PlaceId element = memory.child(block, element_step(), places[block].type);
  for (PlaceId owner = places[block].parent; owner != PlaceId::none && places[owner].depth >= floor;
       owner = places[owner].parent) {
    if (memory.facts.is_of_std(places[owner].type)) continue;
    bool names_block = false;
    bool reaches_elements = false;
    for_each_tie(memory, owner, [&](const declare::Tie&, const Targets& targets) {
      for (const Target& target : targets) {
        if (!target.origin.points()) continue;
        names_block |= target.end == End::block && target.origin.place == block;
        reaches_elements |= target.origin.place != block && places.overlap(target.origin.place, element);
      }
    });
    if (names_block && !reaches_elements) return true;
  }
  return false;
}

}  // namespace dz::ties
