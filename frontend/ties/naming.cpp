#include "frontend/ties/naming.h"

namespace dz::ties {
namespace {

using declare::TiePath;
using declare::TieStep;
using Form = TieStep::Form;

constexpr size_t max_steps = 32;

class Namer {
 public:
  Namer(Memory& memory, const Interface& interface, Audience audience)
      : memory_(memory), program_(memory.program), interface_(interface), audience_(audience) {}

  Naming name(llvm::ArrayRef<Kill> made, llvm::ArrayRef<TiePath> kept) {
    for (const Kill& kill : made) {
      if (kill.role == Kill::Role::write) continue;
      const Kill cut = without_recursion(memory_, kill);
      made_.push_back({cut.place, cut.extent});
      if (cut.role < Kill::Role::local) needed_.push_back(cut);
    }
    for (const TiePath& path : kept) accept(path);
    llvm::SmallVector<PlaceId, 4> roots;
    for (const Kill& kill : needed_) {
      if (!llvm::is_contained(roots, memory_.places[kill.place].root)) roots.push_back(memory_.places[kill.place].root);
    }
    for (const PlaceId root : roots) {
      if (std::optional<TiePath> path = path_of_root(memory_.places[root].step)) describe(*path);
    }
    drop_subsumed(kept.size());
    const Kills all = kills_of(memory_, {&clauses_, nullptr, TypeId::void_, {}}, interface_.parameters);
    declared_ = llvm::map_to_vector<4>(all, [&](const Kill& kill) { return as_nameable(memory_, kill); });
    return {clauses_.kills, llvm::all_of(needed_, [&](const Kill& kill) { return covers(memory_, declared_, kill); })};
  }

 private:
  std::optional<TiePath> path_of_root(const Step& root) const {
    if (root.kind == Step::Kind::input) return TiePath{.parameter = root.label - interface_.first_local};
    const auto id = static_cast<declare::StaticId>(root.label);
    if (program_.statics[id].visibility < audience_.least) return std::nullopt;
    return TiePath{.static_root = id};
  }

  Kills spelled_by(const TiePath& path) {
    Kills kills = kills_of_path(memory_, interface_, path);
    llvm::erase_if(kills, [](const Kill& kill) { return kill.role != Kill::Role::named; });
    return kills;
  }

  bool all_covered(llvm::ArrayRef<Kill> kills, llvm::ArrayRef<Kill> by) {
    return llvm::all_of(kills, [&](const Kill& kill) { return covers(memory_, by, kill); });
  }

  bool is_wanted(llvm::ArrayRef<Kill> spelled) {
    return !all_covered(spelled, declared_) && llvm::any_of(needed_, [&](const Kill& need) {
      return llvm::any_of(spelled, [&](const Kill& kill) { return memory_.places.overlap(kill.place, need.place); }) &&
             !covers(memory_, declared_, need);
    });
  }

  void accept(const TiePath& path) {
    clauses_.kills.push_back(path);
    llvm::append_range(declared_, kills_of_path(memory_, interface_, path));
  }

  void describe(const TiePath& path) {
    const Kills spelled = spelled_by(path);
    if (!is_wanted(spelled)) return;
    if (all_covered(spelled, made_)) {
      accept(most_telling(path, spelled));
      return;
    }
    const size_t paths = clauses_.kills.size();
    const size_t kills = declared_.size();
    for (const TiePath& longer : continuations(path)) describe(longer);
    const auto is_justified = [&](const Kill& kill) { return justifies(memory_, made_, kill); };
    if (!is_wanted(spelled) || !llvm::all_of(spelled, is_justified)) return;
    clauses_.kills.resize(paths);
    declared_.truncate(kills);
    accept(path);
  }

  // The longest path that kills just the same: `ids@items` says more than `ids`.
  TiePath most_telling(const TiePath& path, llvm::ArrayRef<Kill> spelled) {
    for (const TiePath& longer : continuations(path)) {
      const Kills inner = spelled_by(longer);
      if (all_covered(spelled, inner) && all_covered(inner, spelled)) return most_telling(longer, spelled);
    }
    return path;
  }

  std::vector<TiePath> continuations(const TiePath& path) {
    std::vector<TiePath> longer;
    const auto add = [&](TieStep step) { longer.emplace_back(path).steps.push_back(step); };
    const TypeId type = type_at_end(memory_, interface_, path);
    if (type == TypeId::none || is_dead_end(path)) return longer;
    for (TypeId at = type; at != TypeId::none && is_struct(program_, at); at = base_of(program_, at)) {
      for (const declare::Tie& tie : nominal_of(program_, at)->ties) {
        if (tie.form == syntax::TieForm::named) add({Form::named, tie.name});
        if (tie.form != syntax::TieForm::keyed) continue;
        for (const TypeId key : needed_keys()) add({.form = Form::keyed, .key = key});
      }
    }
    if (!is_opaque(program_, type) && element_of(program_, type)) add({Form::elements});
    if (program_.types[type].kind == TypeKind::tuple) {
      for (uint32_t index = 0; index < program_.types[type].args.size(); ++index)
        add({.form = Form::tuple_index, .index = index});
    }
    if (!is_struct(program_, type)) return longer;
    for (const declare::FieldPlace place : all_fields(program_, type)) {
      if (may_name(program_, audience_, place))
        add({Form::field, nominal_of(program_, place.owner)->fields[place.index].name});
    }
    return longer;
  }

  // The memory there has a type, but no written path may go on into it.
  bool is_dead_end(TiePath path) {
    if (path.steps.empty()) return false;
    const TieStep last = path.steps.back();
    if (last.form != Form::elements && last.form != Form::named) return false;
    path.steps.pop_back();
    const TypeId owner = type_at_end(memory_, interface_, path);
    if (last.form == Form::elements) return memory_.facts.is_only_iterable(owner);
    const declare::FoundTie tie = find_tie(program_, owner, syntax::TieForm::named, last.name);
    return tie.owner != TypeId::none && !has_one_type(program_, tie);
  }

  TypeList needed_keys() const {
    TypeList keys;
    for (const Kill& kill : needed_) {
      for (const PlaceId id : memory_.places.path_to(kill.place)) {
        if (memory_.places[id].step.kind == Step::Kind::keyed) keys.push_back(memory_.places[id].type);
      }
    }
    return keys;
  }

  void drop_subsumed(size_t kept) {
    Kills added;
    for (const TiePath& path : llvm::drop_begin(clauses_.kills, kept)) llvm::append_range(added, spelled_by(path));
    const auto is_subsumed = [&](const TiePath& path) {
      const Kills spelled = spelled_by(path);
      return !spelled.empty() && all_covered(spelled, added);
    };
    const auto first_added = clauses_.kills.begin() + static_cast<ptrdiff_t>(kept);
    clauses_.kills.erase(std::remove_if(clauses_.kills.begin(), first_added, is_subsumed), first_added);
  }

  Memory& memory_;
  const Program& program_;
  const Interface& interface_;
  Audience audience_;
  Kills made_;
  Kills needed_;
  Kills declared_;
  declare::Clauses clauses_;
};

}  // namespace

bool may_name(const Program& program, Audience audience, declare::FieldPlace place) {
  const declare::Nominal& owner = *nominal_of(program, place.owner);
  const declare::Visibility visibility = owner.fields[place.index].visibility;
  if (owner.module == audience.confidant) return true;
  return visibility >= audience.least &&
         (audience.scope == declare::ScopeId::none ||
          can_access(program, audience.scope, program.types[place.owner].nominal(), visibility));
}

TypeId type_at_end(Memory& memory, const Interface& interface, const TiePath& path) {
  const Targets targets = follow_path(memory, path, interface.parameters);
  if (targets.empty() || path.steps.size() == max_steps) return TypeId::none;
  const auto can_go_on = [&](const Target& target) {
    const bool is_open =
        target.end < Target::End::block || (target.origin.points() && is_box_block(memory, target.origin.place));
    return is_open && target.type == targets.front().type;
  };
  if (!llvm::all_of(targets, can_go_on)) return TypeId::none;
  TypeId type = targets.front().type;
  while (memory.program.types[type].is_address()) type = memory.program.types[type].inner();
  return type;
}

Kills kills_of_path(Memory& memory, const Interface& interface, const TiePath& path) {
  declare::Clauses alone;
  alone.kills.push_back(path);
  Kills kills = kills_of(memory, {&alone, nullptr, TypeId::void_, interface.contract.keys}, interface.parameters);
  for (Kill& kill : kills) {
    kill = as_nameable(memory, kill);
    kill.path = nullptr;
  }
  return kills;
}

Naming name_kills(Memory& memory, const Interface& interface, llvm::ArrayRef<Kill> made, llvm::ArrayRef<TiePath> kept,
                  Audience audience) {
  return Namer(memory, interface, audience).name(made, kept);
}

}  // namespace dz::ties
