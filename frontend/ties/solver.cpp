// Works out the origins of each value from those of its operands, again and again until nothing changes. Sets only
// grow.
#include <llvm/ADT/DenseSet.h>

#include "frontend/declare/type_queries.h"
#include "frontend/ties/analysis.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;
using Fit = Origin::Fit;
using hir::Kind;

class Solver {
 public:
  explicit Solver(Analysis& a)
      : a_(a),
        program_(a.program),
        body_(a.body),
        trace_(a.trace),
        memory_(a.memory),
        changed_at_(trace_.values.size(), 0),
        ran_at_(trace_.ops.size(), 0) {}

  void solve() {
    const bool may_repeat = !trace_.merges.empty();
    for (uint32_t started = 0, cells = memory_.cell_changes();
         started == 0 || (may_repeat && last_change_ > started) || cells_changed_;) {
      started = ++clock_;
      llvm::ArrayRef<OpId> merges = trace_.merges;
      for (const OpId id : trace_.ops.ids()) {
        while (!merges.empty() && trace_.blocks[trace_.ops[merges.front()].block].first <= index_of(id))
          run(merges.consume_front());
        if (trace_.ops[id].kind != Do::merge) run(id);
      }
      cells_changed_ = std::exchange(cells, memory_.cell_changes()) != memory_.cell_changes();
    }
  }

 private:
  void run(OpId id) {
    const Op& op = trace_.ops[id];
    const auto is_newer = [&](ValueId value) { return value != ValueId::none && changed_at_[value] >= ran_at_[id]; };
    if (ran_at_[id] != 0 && !cells_changed_ && llvm::none_of(trace_.operands(op), is_newer)) return;
    ran_at_[id] = ++clock_;
    const Origins origins = evaluate(op);
    for (const Origin& origin : op.result == ValueId::none ? llvm::ArrayRef<Origin>() : origins) {
      if (add(op.result, origin)) changed_at_[op.result] = last_change_ = clock_;
    }
  }

  // A large set is searched through an index.
  bool add(ValueId value, const Origin& origin) {
    Origins& set = trace_.values[value].origins;
    if (set.size() < max_precise_origins || !origin.points()) return add_origin(memory_.places, set, origin);
    const Origin coarse = coarsened(memory_.places, origin);
    if (llvm::is_contained(llvm::ArrayRef(set).take_front(max_precise_origins), origin) ||
        !in_large_sets_.insert({value, coarse.place, coarse.manner()}).second)
      return false;
    set.push_back(coarse);
    return true;
  }

  // Those that an operand has gained since this was last asked. Sets grow only at their ends.
  llvm::ArrayRef<Origin> news(const Op& op, size_t index = 0) {
    const llvm::ArrayRef<Origin> all = trace_.origins(trace_.operands(op)[index]);
    if (seen_.size() <= op.operands.first + index) seen_.resize(2 * (op.operands.first + index + 1));
    return all.drop_front(std::exchange(seen_[op.operands.first + index], all.size()));
  }

  Origins operand(const Op& op, size_t index = 0) const { return Origins(trace_.origins(trace_.operands(op)[index])); }
  TypeId type_of(ExprId expr) const { return body_[expr].type; }

  void comes_from(const Op& op, ValueId source, bool is_copy) {
    if (op.result == ValueId::none) return;
    trace_.values[op.result].source = source;
    trace_.values[op.result].is_copy = is_copy && source != ValueId::none;
  }

  Origins evaluate(const Op& op) {
    const llvm::ArrayRef<ValueId> operands = trace_.operands(op);
    if (operands.size() == 1 && op.kind != Do::merge)
      comes_from(op, operands.front(), op.kind == Do::load || op.kind == Do::store);
    switch (op.kind) {
      case Do::input: return input(op);
      case Do::store: return store(op);
      case Do::load: return Origins(news(op));
      case Do::merge: return merge(op);
      case Do::pick: return pick(operand(op), trace_.slots[op.slot]);
      case Do::gather: return gather(op);
      case Do::address:
        comes_from(op, operands[0] != ValueId::none ? operands[0] : operands[1], false);
        return locate(op, op.expr, operand(op));
      case Do::read: return read(op);
      case Do::update: return update(op);
      case Do::write:
        if (op.is_from_afar) store_from_afar(operand(op), operand(op, 2), type_of(op.expr));
        return {};
      case Do::derive: return derive(op);
      case Do::unwrap: return unwrap(op);
      case Do::payload: {
        const uint32_t variant = body_[op.part].node.as<hir::EnumValue>().variant;
        return payloads_at(operand(op), variant, payload_type(program_, type_of(op.expr), variant));
      }
      case Do::raw: return raw(op);
      case Do::omitted: return a_.origins_of_default(op.expr, op.parameter);
      case Do::call: return evaluate_call(a_, op);
      case Do::walk: return evaluate_walk(a_, op);
      case Do::item: return evaluate_item(a_, op);
      default: return {};
    }
  }

  // ---- Variables ----

  Origins input(const Op& op) {
    const Interface& interface = a_.interfaces[op.frame];
    const uint32_t local = index_of(op.variable.local);
    if (local < interface.first_local)
      return {{.place = memory_.root(Step::Kind::built, 0, a_.function->result), .is_mut = true}};
    const uint32_t index = local - interface.first_local;
    const TypeId type = interface.parameters[index].type;
    Origins origins = interface.parameters[index].origins;
    for (const auto& [parameter, path] : interface.contract.clauses->parameter_ties) {
      if (parameter == index)
        add_origins(memory_.places, origins, tied_places(memory_, interface.contract, path, interface.parameters));
    }
    if (!is_plain(program_, type)) {
      origins.push_back({.place = memory_.root(Step::Kind::input, local, type),
                         .fit = Fit::home,
                         .is_optional = !a_.facts.has_declared_home(type)});
    }
    return origins;
  }

  Origins pick(const Origins& whole, const Slot& slot) {
    if (slot.part == Part::any) return whole;
    const TypeId tuple = memory_.places[a_.root_of(slot.variable)].type;
    Origins part;
    memory_.project(whole, tuple, {.kind = Step::Kind::part, .label = index_of(slot.part)}, slot.type, part);
    return part;
  }

  Origins store(const Op& op) {
    const Slot& slot = trace_.slots[op.slot];
    Origins origins(news(op));
    const bool leaves_unsafe = op.in_unsafe && !slot.variable && !is_view(program_, slot.type);
    for (Origin& origin : origins) {
      origin.is_vouched = origin.is_vouched || leaves_unsafe;
      origin.is_fresh = slot.variable.local == LocalId::none && (origin.is_fresh || leaves_unsafe);
    }
    if (!slot.variable || (slot.variable.local != LocalId::none && !trace_.locals[slot.variable.local].is_shared))
      return origins;
    const PlaceId root = a_.root_of(slot.variable);
    Origins whole;
    if (slot.part != Part::any) memory_.embed(origins, slot.type, slot.part, whole);
    memory_.store_in_cell(root, slot.part != Part::any ? whole : origins, false);
    add_origins(memory_.places, origins, pick(memory_.cell(root)->stored_from_afar, slot));
    return origins;
  }

  Origins merge(const Op& op) {
    const BlockOps& block = trace_.blocks[op.block];
    const auto is_bound_inside = [&](uint32_t local) {
      return trace_.locals[static_cast<LocalId>(local)].bound_at >= block.first;
    };
    Origins origins;
    for (const auto [index, before] : llvm::enumerate(block.predecessors)) {
      const bool closes_loop = trace_.blocks[before].rank >= block.rank;
      for (const Origin& origin : news(op, index)) {
        origins.push_back(closes_loop ? memory_.carried_around(origin, is_bound_inside) : origin);
      }
    }
    return origins;
  }

  Origins gather(const Op& op) {
    Origins whole;
    const auto is_loaded = [](ValueId part) { return part != ValueId::none; };
    for (const auto [index, part] : llvm::enumerate(trace_.operands(op))) {
      if (!is_loaded(part)) continue;
      memory_.embed(trace_.origins(part), trace_.values[part].type, static_cast<Part>(index), whole);
      if (llvm::count_if(trace_.operands(op), is_loaded) == 1) comes_from(op, part, false);
    }
    return whole;
  }

  Origins update(const Op& op) {
    Origins whole = operand(op, 1);
    for (const Origin& address : operand(op))
      add_origins(memory_.places, whole, as_stored(memory_, address, operand(op, 2), type_of(op.expr)));
    return whole;
  }

  void store_from_afar(const Origins& addresses, const Origins& value, TypeId type) {
    if (value.empty()) return;
    for (const Origin& address : addresses) {
      if (!address.points() || memory_.places.root_kind(address.place) >= Step::Kind::static_) continue;
      Origins stored = as_stored(memory_, address, value, type);
      const bool is_input = memory_.places.root_kind(address.place) == Step::Kind::input;
      // An input's own views are already known to be there, and what it is sent is recorded apart.
      llvm::erase_if(stored, [&](const Origin& origin) {
        return is_input &&
               (!origin.points() || memory_.places[origin.place].root == memory_.places[address.place].root);
      });
      if (!stored.empty()) memory_.store_in_cell(memory_.places[address.place].root, stored, true);
    }
  }

  // ---- Places ----

  // A reference that is made through an untied pointer is tied to nothing.
  static Origins followed(Origins addresses) {
    llvm::erase_if(addresses, [](const Origin& origin) { return origin.fit == Fit::home; });
    for (Origin& origin : addresses) {
      if (origin.is_untied) origin = {.fit = Fit::unknown, .is_mut = true};
    }
    return addresses;
  }

  Origins locate(const Op& op, ExprId place, const Origins& base) {
    const hir::Node& node = body_[place].node;
    switch (node.kind()) {
      case Kind::local_use: return {{.place = a_.root_of({.local = node.as<hir::LocalUse>().local}), .is_mut = true}};
      case Kind::temporary:
        if (program_.types[type_of(place)].kind == TypeKind::array && program_.types[type_of(place)].length == 0)
          return {};
        return {{.place = a_.root_of({.temporary = place}), .is_mut = true}};
      case Kind::static_use: return {{.place = memory_.static_root(node.as<hir::StaticUse>().id), .is_mut = true}};
      case Kind::const_use: {
        Origins viewed;
        for (const declare::StaticId id : a_.statics_at(place))
          viewed.push_back(widened(memory_.places, {.place = memory_.static_root(id), .is_mut = true}));
        return viewed;
      }
      case Kind::deref: return followed(base);
      case Kind::base_part: return locate(op, node.as<hir::BasePart>().derived, base);
      case Kind::field: {
        const auto field = node.as<hir::Field>();
        Origins origins = locate(op, field.base, base);
        for (Origin& origin : origins) origin = memory_.field(origin, type_of(field.base), field.index);
        return origins;
      }
      case Kind::element: {
        const auto element = node.as<hir::Element>();
        const Step step = a_.element_at(op, element.index, type_of(place));
        const bool is_array = !program_.types[type_of(element.base)].is_address();
        Origins origins = is_array ? locate(op, element.base, base) : followed(base);
        for (Origin& origin : origins)
          origin = is_array ? memory_.step(origin, step, type_of(place)) : memory_.at_index(origin, step);
        return origins;
      }
      default: return {};
    }
  }

  Origins read(const Op& op) {
    if (op.result == ValueId::none) return {};
    const ValueId version = trace_.operands(op)[1];
    comes_from(op, version != ValueId::none ? version : trace_.operands(op)[0], false);
    const TypeId type = trace_.values[op.result].type;
    const auto field = body_[op.expr].node.try_as<hir::Field>();
    const declare::Nominal* owner = field ? nominal_of(program_, type_of(field->base)) : nullptr;
    if (owner != nullptr && program_.types[type].kind == TypeKind::pointer) {
      return read_pointer_field(operand(op), type,
                                a_.facts.is_tied_field(type_of(field->base), owner->fields[field->index].name));
    }
    Origins origins;
    for (const Origin& address : operand(op)) {
      memory_.read(address, type, version == ValueId::none ? nullptr : &trace_.values[version].origins, origins);
    }
    const bool is_clone = op.part != ExprId::none;
    llvm::erase_if(origins, [&](const Origin& origin) { return origin.fit == Fit::home && is_clone; });
    for (Origin& origin : origins) {
      if (origin.fit == Fit::home) origin.is_optional = origin.is_optional || !a_.facts.has_declared_home(type);
      // A `clone` may derive other views from those that it is given.
      if (is_clone && !is_plain(program_, type)) origin = widened(memory_.places, origin);
    }
    return origins;
  }

  Origins read_pointer_field(Origins addresses, TypeId type, bool is_tied) {
    if (!is_tied) return {untied_pointer()};
    TypeId element = program_.types[type].inner();
    if (program_.types[element].kind == TypeKind::slice) element = program_.types[element].inner();
    for (Origin& origin : addresses) {
      origin = memory_.inside_anchor(origin, {.kind = Step::Kind::block}, element, Step::Key::whole);
      origin.is_vouched = true;
    }
    return addresses;
  }

  Origins payloads_at(Origins addresses, uint32_t variant, TypeId type) {
    for (Origin& origin : addresses)
      origin = memory_.inside_anchor(origin, {.kind = Step::Kind::payload, .label = variant}, type);
    return addresses;
  }

  // ---- Values ----

  Origins derive(const Op& op) {
    if (op.result == ValueId::none) return {};
    const hir::Node& node = body_[op.expr].node;
    const Type& type = program_.types[type_of(op.expr)];
    if (node.is<hir::Aggregate>()) return aggregate(op, node.as<hir::Aggregate>());
    if (node.is<hir::Closure>()) return closure(op, node.as<hir::Closure>());
    Origins origins = operand(op);
    const auto conversion = node.try_as<hir::Convert>();
    if (node.is<hir::Cast>()) {
      if (type.kind == TypeKind::pointer) return {{.fit = Fit::unknown, .is_untied = true, .is_vouched = op.in_unsafe}};
      origins = followed(origins);
      for (Origin& origin : origins) origin = widened(memory_.places, origin);
    } else if (node.is<hir::ViewPart>()) {
      // An empty view has a `ptr` too, with nothing behind it.
      origins.push_back(untied_pointer());
    } else if (const auto cut = node.try_as<hir::Cut>()) {
      origins = followed(origins);
      for (Origin& origin : origins)
        origin = cut->from == ExprId::none ? origin : memory_.at_index(origin, element_step());
    } else if (conversion && conversion->step == hir::Convert::Step::to_slice) {
      for (Origin& origin : origins)
        origin = memory_.step(origin, element_step(Step::Key::whole), program_.types[type.inner()].inner());
    } else if (conversion && (conversion->step == hir::Convert::Step::to_optional ||
                              conversion->step == hir::Convert::Step::optional_to_pointer ||
                              (type.is_address() && !program_.types[type_of(conversion->value)].is_address()))) {
      for (Origin& origin : origins) origin = origin.fit == Fit::mirror ? widened(memory_.places, origin) : origin;
    } else {
      comes_from(op, trace_.operands(op).front(), true);
    }
    for (Origin& origin : origins) origin.is_mut = origin.is_mut && (!type.is_address() || type.is_mut);
    return origins;
  }

  Origins aggregate(const Op& op, hir::Aggregate node) {
    const TypeId type = type_of(op.expr);
    const bool is_tuple = program_.types[type].kind == TypeKind::tuple;
    const auto fields =
        is_struct(program_, type) ? all_fields(program_, type) : llvm::SmallVector<declare::FieldPlace, 8>();
    Origins whole;
    for (const auto [operand, value] : llvm::zip_equal(body_.operands[node.operands], trace_.operands(op))) {
      Origins origins(trace_.origins(value));
      const TypeId part_type = type_of(operand.value);
      if (fields.empty() && !is_tuple) {
        for (const Origin& origin : origins)
          add_origin(memory_.places, whole, origin.fit == Fit::mirror ? widened(memory_.places, origin) : origin);
        continue;
      }
      if (!is_tuple && !is_view(program_, part_type))
        llvm::erase_if(origins, [](const Origin& origin) { return origin.fit != Fit::home; });
      const uint32_t label =
          is_tuple
              ? operand.slot
              : index_of(nominal_of(program_, fields[operand.slot].owner)->fields[fields[operand.slot].index].name);
      memory_.embed(origins, part_type, static_cast<Part>(label), whole);
    }
    return whole;
  }

  // Its first origin says which closure it is.
  Origins closure(const Op& op, hir::Closure node) {
    comes_from(op, ValueId::none, false);
    Origins captured{{.place = a_.root_of({.temporary = op.expr}), .fit = Fit::inside}};
    for (const LocalId local : body_.local_lists[node.captures])
      captured.push_back({.place = a_.root_of({.local = local})});
    memory_.close_over_cells(captured);
    for (Origin& origin : captured) origin = widened(memory_.places, origin);
    return captured;
  }

  Origins unwrap(const Op& op) {
    const hir::Node& node = body_[op.expr].node;
    const TypeId subject = type_of(op.part);
    if (program_.types[subject].kind == TypeKind::pointer) {
      comes_from(op, trace_.operands(op).front(), true);
      return followed(operand(op));
    }
    if (program_.types[subject].kind != TypeKind::optional) return open_handle(op, subject);
    const TypeId payload = program_.types[subject].inner();
    if (node.is<hir::IfLet>() && node.as<hir::IfLet>().by_reference) return payloads_at(operand(op), 0, payload);
    Origins anchored;
    Origins origins;
    memory_.project(operand(op), subject, {.kind = Step::Kind::payload}, payload, anchored);
    memory_.project(anchored, subject, element_step(), payload, origins);
    return origins;
  }

  // The target of any handle but a `Box` is kept by a guard, and no view of it may outlive that.
  Origins open_handle(const Op& op, TypeId handle) {
    const Type& shape = program_.types[handle];
    Origins origins;
    if (a_.facts.is_counted_handle(handle)) {
      comes_from(op, ValueId::none, false);
      origins.push_back({.place = memory_.shared_root(shape.inner()), .is_mut = true});
    } else if (shape.kind == TypeKind::nominal && shape.nominal() == program_.lang.box) {
      for (const Origin& address : operand(op)) origins.push_back(memory_.inside_box(address, handle));
      return origins;
    } else {
      origins = operand(op);
      memory_.close_over_cells(origins);
      for (Origin& origin : origins) origin = widened(memory_.places, origin);
      if (const TypeId target = counted_target(a_, handle); target != TypeId::none)
        origins.push_back({.place = memory_.shared_root(target), .is_mut = true});
    }
    origins.push_back({.place = a_.root_of({.temporary = op.expr}), .fit = Fit::inside});
    return origins;
  }

  Origins raw(const Op& op) {
    using Intrinsic = hir::Intrinsic::Op;
    const auto node = body_[op.expr].node.as<hir::Intrinsic>();
    if (node.op == Intrinsic::blackbox) return operand(op);
    if (node.op == Intrinsic::construct)
      store_from_afar(operand(op), operand(op, 1), type_of(body_.expr_lists[node.arguments].front()));
    if (!a_.facts.holds_address(type_of(op.expr))) return {};
    return {
        {.fit = Fit::unknown, .is_mut = true, .is_untied = !is_view(program_, type_of(op.expr)), .is_vouched = true}};
  }

  Analysis& a_;
  const Program& program_;
  const hir::Body& body_;
  Trace& trace_;
  Memory& memory_;
  Store<ValueId, uint32_t> changed_at_;
  Store<OpId, uint32_t> ran_at_;
  std::vector<uint32_t> seen_;  // for each operand of each operation
  llvm::DenseSet<std::tuple<ValueId, PlaceId, uint32_t>> in_large_sets_;
  uint32_t clock_ = 0;
  uint32_t last_change_ = 0;
  bool cells_changed_ = false;
};

}  // namespace

void find_origins(Analysis& a) { Solver(a).solve(); }

}  // namespace dz::ties
