#include "frontend/ties/contracts.h"

#include "frontend/declare/clause_rules.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/narrowing.h"

namespace dz::ties {
namespace {

using End = Target::End;
using Fit = Origin::Fit;

TypeId without_groups(const Program& program, TypeId type) {
  while (llvm::is_contained({TypeKind::optional, TypeKind::array, TypeKind::slice}, program.types[type].kind)) {
    type = program.types[type].inner();
  }
  return type;
}

// Works out the origins of one part of a result.
class ResultAim {
 public:
  ResultAim(Memory& memory, TypeId type, bool may_be_receiver)
      : memory_(memory),
        places_(memory.places),
        program_(memory.program),
        type_(type),
        may_be_receiver_(may_be_receiver),
        is_address_(program_.types[without_groups(program_, type)].is_address()) {}

  Origins origins;

  void add_path(const declare::TiePath& path, llvm::ArrayRef<Argument> arguments, const Contract& contract) {
    const bool is_static = path.static_root != declare::StaticId::none;
    const Argument* argument = is_static ? nullptr : &arguments[path.parameter];
    const Targets targets = follow_path(memory_, path, arguments, contract.keys);
    // Generic code does not know that a value of a `view` parameter is a reference to a view, and may hand it back.
    const bool may_be_result = !is_static && contract.function != nullptr &&
                               is_opaque(program_, contract.function->parameters[path.parameter].type);
    Origins unmatched;
    const size_t earlier = origins.size();
    for (const Target& target : targets) {
      if (target.end == End::place || target.end == End::value) {
        add_whole(target, (path.steps.empty() && !may_be_result) || target.is_tied,
                  argument != nullptr ? argument->version : nullptr);
      } else {
        add_anchored(target, floor_of(argument, target), unmatched);
      }
    }
    // Where another place of the tie has the result's type, the rest only end it.
    const bool is_matched = origins.size() != earlier;
    for (Origin origin : unmatched) {
      if (is_matched && origin.points()) origin = {.place = origin.place, .fit = Fit::inside};
      add_origin(places_, origins, origin);
    }
    if (is_address_ || argument == nullptr) return;
    const auto may_hold_owner = [&](const Target& target) {
      const Type& input = program_.types[argument->type];
      return target.end >= End::block || (target.is_tied && input.is_address() && !is_view(program_, input.inner()) &&
                                          llvm::is_contained(referents(), input.inner()));
    };
    if (llvm::any_of(targets, may_hold_owner)) add_owner(*argument);
  }

 private:
  uint32_t floor_of(const Argument* argument, const Target& target) const {
    if (argument == nullptr || !target.origin.points()) return 0;
    for (const Origin& origin : argument->origins) {
      if (origin.points() && places_.encloses(origin.place, target.origin.place)) return places_[origin.place].depth;
    }
    return 0;
  }

  void add_anchored(const Target& target, uint32_t floor, Origins& unmatched) {
    Origin at = target.origin;
    if (at.fit != Fit::exact || target.end == End::bytes) {
      if (at.fit == Fit::exact) at.fit = Fit::inside;
      add_origin(places_, origins, at);
      return;
    }
    if (tie_absorbs_elements(memory_, at.place, floor)) at.charge = at.place;
    at = memory_.step(at, element_step(), target.type);
    const TypeId wanted = is_address_ ? referents().front() : TypeId::void_;
    Origins found;
    if (wanted == target.type) {
      add_origin(places_, origins, at);
    } else if (!narrow(memory_, at, wanted, Depth::inline_only, found)) {
      (is_address_ ? unmatched : origins).push_back(widened(places_, at));
    } else if (memory_.facts.has_leaves(wanted)) {
      add_origins(places_, origins, found);
    } else {
      at.fit = Fit::inside;
      add_origin(places_, origins, at);
    }
  }

  // A view struct that is `in` a tie of an input may hold a reference to that input.
  void add_owner(const Argument& argument) {
    for (Origin owner : argument.origins) {
      if (owner.fit != Fit::exact) continue;
      for (const TypeId wanted : referents()) {
        if (memory_.facts.has_leaves(wanted)) narrow(memory_, owner, wanted, Depth::inline_only, origins);
      }
      owner.fit = Fit::inside;
      add_origin(places_, origins, owner);
    }
  }

  void add_whole(const Target& target, bool may_stand_for_views, const Origins* version) {
    const TypeKind kind = program_.types[target.type].kind;
    Origins held;
    if (target.end == End::value) {
      held.push_back(target.origin);
    } else {
      const TypeId stored = kind == TypeKind::slice ? program_.types[target.type].inner() : target.type;
      const bool holds_views = is_view(program_, stored);
      if (holds_views) memory_.read(target.origin, stored, version, held);
      const bool is_sequence = kind == TypeKind::slice || kind == TypeKind::array;
      const bool stands_for_views =
          holds_views && may_stand_for_views && !may_be_receiver_ && (!is_sequence || skips_sequence(target.type));
      if (!stands_for_views) held.push_back(widened(places_, target.origin));
      // `in s.field` ends with the struct, though such a result can only be in what the field views.
      if (!stands_for_views && holds_views && skips_sequence(target.type)) {
        held.back() = {
            .place = held.back().place, .fit = held.back().points() ? Fit::inside : Fit::unknown, .is_shadow = true};
      }
    }
    // An object may be a view struct, and what a view points to may hold further views.
    if (kind == TypeKind::trait || memory_.facts.holds_address(without_groups(program_, target.type))) {
      memory_.close_over_cells(held);
    }
    for (Origin origin : held) {
      origin.part = Part::any;
      const bool was_precise = origin.fit == Fit::exact && kind == TypeKind::nominal && is_address_;
      if (origin.fit == Fit::home || (was_precise && narrow_value(memory_, origin, type_, origins))) continue;
      add_origin(places_, origins, widened(places_, origin));
    }
  }

  // A sequence of bare addresses has nothing else in it for such a result to point to.
  bool skips_sequence(TypeId sequence) {
    const auto may_hold_address = [&](TypeId type) {
      return type == TypeId::void_ || memory_.facts.holds_address(type);
    };
    return program_.types[without_groups(program_, sequence)].is_address() &&
           llvm::none_of(referents(), may_hold_address);
  }

  const TypeList& referents() {
    if (referents_.empty()) referents_ = memory_.facts.referents(type_);
    if (referents_.empty()) referents_.push_back(TypeId::void_);
    return referents_;
  }

  Memory& memory_;
  const Places& places_;
  const Program& program_;
  TypeId type_;
  bool may_be_receiver_;
  bool is_address_;
  TypeList referents_;
};

// A trait's own method does not know that `Self` may be a view, so it may return a reference to one.
bool may_return_receiver(const Memory& memory, const Contract& contract) {
  if (contract.function == nullptr || contract.function->trait == declare::TraitId::none) return false;
  const TypeId self = memory.program.types.parameter(contract.function->generics.front());
  const TypeList referents = memory.facts.referents(contract.function->result);
  return llvm::any_of(referents,
                      [&](TypeId type) { return type == self || memory.program.types[type].kind == TypeKind::trait; });
}

bool is_untied(const Memory& memory, const Contract& contract) {
  if (contract.function == nullptr) return false;
  const bool is_hidden_pointer =
      !is_view(memory.program, contract.result) && !memory.facts.holds_address(contract.function->result);
  return is_hidden_pointer || has_untied_result(memory.program, *contract.function);
}

llvm::SmallVector<declare::TiePath, 2> implied_paths(const Program& program, const Contract& contract,
                                                     llvm::ArrayRef<Argument> arguments) {
  llvm::SmallVector<declare::TiePath, 2> paths;
  const bool is_written = !llvm::all_of(contract.clauses->result_ties, std::mem_fn(&declare::TiePath::is_home));
  if (is_written || !can_point(program, contract.result)) return paths;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    if (can_point(program, argument.type)) paths.push_back({.parameter = static_cast<uint32_t>(index)});
  }
  return paths;
}

// Whether it is among what a view struct that is an input views without being able to write it.
bool is_read_only_view(const Memory& memory, const Origin& origin) {
  const Places& places = memory.places;
  if (!origin.points() || places.root_kind(origin.place) != Step::Kind::input ||
      !is_struct(memory.program, places[places[origin.place].root].type))
    return false;
  for (const PlaceId id : places.path_to(origin.place)) {
    if (places[id].step.kind == Step::Kind::pointee) return places[id].step.label == 0;
  }
  return origin.fit > Fit::broad && !places[origin.place].contents.lends;
}

bool is_within(const Places& places, const Origin& origin, const Origin& promised) {
  if (!promised.points() || !places.encloses(promised.place, origin.place)) return false;
  const Place& outer = places[promised.place];
  const Place& inner = places[origin.place];
  switch (promised.fit) {
    case Fit::broad: return true;
    case Fit::mirror:
    case Fit::viewed: return origin.fit > Fit::broad || inner.pointee_depth > outer.depth;
    case Fit::exact:
      if (inner.contents.has_leaves && origin.fit != Fit::inside)
        return origin.fit == Fit::exact && inner.depth == outer.depth;
      [[fallthrough]];
    default:
      return !origin.is_wide() && std::max(inner.anchor_depth, inner.pointer_depth) <= outer.depth &&
             (origin.fit == Fit::inside || !inner.contents.has_leaves);
  }
}

}  // namespace

Contract contract_of(const Program& program, declare::FunctionId id, llvm::ArrayRef<TypeId> type_args, TypeId result) {
  const declare::Function* function = &program.functions[id];
  TypeList args(type_args);
  if (function->trait != declare::TraitId::none && !is_opaque(program, args.front())) {
    const declare::Trait& trait = program.traits[function->trait];
    const TypeId trait_type = program.types.trait(function->trait, type_args.slice(1, trait.generics.size() - 1));
    const std::optional<declare::ImplMatch> match = find_impl(program, args.front(), trait_type);
    const size_t index = llvm::find(trait.methods, id) - trait.methods.begin();
    if (match && match->impl != declare::ImplId::none && index < program.impls[match->impl].methods.size() &&
        program.impls[match->impl].methods[index] != declare::FunctionId::none) {
      args = match->args;
      llvm::append_range(args, type_args.take_back(function->own_generics));
      function = &program.functions[program.impls[match->impl].methods[index]];
    }
  }
  const TypeId map_key = function->owner == program.lang.type_map && !args.empty() ? args.front() : TypeId::none;
  return {&program.clauses[function->clauses], function, result, {std::move(args), map_key}, id};
}

Contract contract_of_value(const Program& program, TypeId function_type) {
  const Type& shape = program.types[function_type];
  return {&program.clauses[shape.clauses()], nullptr, shape.result(), {}};
}

Contract contract_of_call(const Program& program, const hir::Body& body, hir::ExprId call) {
  if (const auto value = body[call].node.try_as<hir::CallValue>())
    return contract_of_value(program, body[value->function].type);
  const hir::Callee callee = body[call].node.as<hir::Call>().callee;
  return contract_of(program, callee.function, body.type_lists[callee.type_args], body[call].type);
}

Arguments entry_arguments(Memory& memory, llvm::ArrayRef<TypeId> types, uint32_t first_label) {
  Arguments arguments;
  for (const TypeId type : types) arguments.push_back({type, memory.entry_origins(first_label++, type)});
  return arguments;
}

Origins result_views(Memory& memory, const Contract& contract, llvm::ArrayRef<Argument> arguments, uint64_t* sources) {
  const Program& program = memory.program;
  if (!memory.facts.holds_address(contract.result)) return {};
  const llvm::SmallVector<declare::TiePath, 2> implied = implied_paths(program, contract, arguments);
  llvm::SmallVector<const declare::TiePath*, 2> paths;
  for (const declare::TiePath& path : llvm::concat<const declare::TiePath>(implied, contract.clauses->result_ties)) {
    if (!path.is_home()) paths.push_back(&path);
  }
  // An argument that may lie in what the result is in may itself be the result.
  llvm::SmallVector<declare::TiePath, 1> lodgers;
  for (const auto& [parameter, host] : contract.clauses->parameter_ties) {
    const auto is_host = [&](const declare::TiePath* path) { return path->has_root_of(host); };
    if (llvm::any_of(paths, is_host)) lodgers.push_back({.parameter = parameter});
  }
  for (const declare::TiePath& path : lodgers) paths.push_back(&path);
  if (is_untied(memory, contract) || (paths.empty() && !is_view(program, contract.result))) {
    Origin untied = untied_pointer();
    untied.is_vouched = contract.function != nullptr && has_untied_result(program, *contract.function);
    return {untied};
  }

  const TypeId payload = without_groups(program, contract.result);
  const bool is_tuple = program.types[payload].kind == TypeKind::tuple;
  const bool may_be_receiver = may_return_receiver(memory, contract);
  // Only `unsafe` code can return a pointer that it was given, but generic code can pass one through.
  const bool reties =
      program.types[contract.function != nullptr ? contract.function->result : contract.result].is_address();
  Origins result;
  for (const auto [index, type] : llvm::enumerate(is_tuple ? program.types[payload].args : llvm::ArrayRef(payload))) {
    if (!memory.facts.holds_address(type)) continue;
    ResultAim aim(memory, type, may_be_receiver);
    for (const declare::TiePath* path : paths) aim.add_path(*path, arguments, contract);
    const bool has_writable = llvm::any_of(aim.origins, [](const Origin& origin) { return origin.is_mut; });
    for (Origin& origin : aim.origins) {
      if (origin.is_untied && (reties || is_view(program, type))) origin = {.fit = Fit::unknown, .is_mut = true};
      origin.is_mut = memory.facts.lends(type) && (origin.is_mut || !has_writable);
    }
    is_tuple ? memory.embed(aim.origins, type, static_cast<Part>(index), result)
             : void(result = std::move(aim.origins));
  }
  for (const declare::TiePath* path : paths) {
    if (sources != nullptr)
      *sources |= path->static_root != declare::StaticId::none || path->parameter >= 64
                      ? ~uint64_t{0}
                      : uint64_t{1} << path->parameter;
  }
  return result;
}

Origins tied_places(Memory& memory, const Contract& contract, const declare::TiePath& path,
                    llvm::ArrayRef<Argument> arguments) {
  Origins origins;
  for (const Target& target : follow_path(memory, path, arguments, contract.keys)) {
    Origin origin = target.end == End::block ? memory.step(target.origin, element_step(), target.type) : target.origin;
    origin.is_untied = false;
    origin.is_shadow = true;
    origin.is_mut = true;
    if (origin.points()) add_origin(memory.places, origins, widened(memory.places, origin));
  }
  return origins;
}

bool keeps_promise(Memory& memory, Origin origin, TypeId type, llvm::ArrayRef<Origin> promised) {
  const auto is_promised = [&](const Origin& each) {
    return llvm::any_of(promised, [&](const Origin& bound) {
      const bool is_of_part = bound.part == Part::any || each.part == Part::any || bound.part == each.part ||
                              memory.program.types[without_groups(memory.program, type)].kind != TypeKind::tuple;
      // The views of a struct are one tie. Only those that can be killed through are told apart.
      const bool is_same_tie = is_read_only_view(memory, each) && is_read_only_view(memory, bound) &&
                               memory.places[each.place].root == memory.places[bound.place].root;
      return is_of_part && (bound.is_mut || !each.is_mut) && (is_same_tie || is_within(memory.places, each, bound));
    });
  };
  origin.is_mut = origin.is_mut && memory.facts.lends(type);
  if (origin.is_untied || origin.is_shadow ||
      (is_static_data(memory.places, origin) && !(origin.is_mut && origin.points())))
    return true;
  if (is_promised(origin)) return true;
  Origins narrowed;
  return origin.fit == Fit::broad && narrow_value(memory, origin, type, narrowed) &&
         llvm::all_of(narrowed, is_promised);
}

}  // namespace dz::ties
