#include "frontend/ties/effects.h"

#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/naming.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;
using Extent = Kill::Extent;
using Fit = Origin::Fit;
using Role = Kill::Role;

// A `drop` may drop a value of its own type. This far in, it is taken to kill all that it views.
constexpr uint32_t max_drop_depth = 4;

class KillFinder {
 public:
  KillFinder(Analysis& a, const DropClauses& drops, uint32_t depth)
      : a_(a),
        program_(a.program),
        trace_(a.trace),
        memory_(a.memory),
        drops_(drops),
        depth_(depth),
        has_unsafe_(llvm::any_of(trace_.ops, std::mem_fn(&Op::in_unsafe))),
        in_std_(a.function != nullptr && a.function->module == ModuleId::std) {}

  Kills kills_of_op(const Op& op) {
    kills_.clear();
    if (has_unsafe_) a_.is_trusted |= needs_trust(op);
    switch (op.kind) {
      case Do::write: write(op); break;
      case Do::take: end_all(origins(op)); break;
      case Do::drop: drop(op); break;
      case Do::call: call(op); break;
      case Do::format: format(op); break;
      case Do::pass: pass(op); break;
      case Do::raw:
        if (a_.body[op.expr].node.as<hir::Intrinsic>().op == hir::Intrinsic::Op::destroy) assign_at(origins(op), true);
        break;
      default: return {};
    }
    if (op.kind != Do::call || in_std_) close_over_ties(memory_, kills_, 0, in_std_);
    for (Kill& kill : kills_) {
      if (op.in_unsafe && kill.ends_views() && a_.places().root_kind(kill.place) == Step::Kind::static_)
        kill.role = Role::local;
      if (kill.role < Role::local && !in_std_ && a_.is_behind_lock(kill.place)) kill.role = Role::local;
    }
    return kills_;
  }

 private:
  llvm::ArrayRef<Origin> origins(const Op& op, size_t operand = 0) const {
    return trace_.origins(trace_.operands(op)[operand]);
  }

  // ---- Trust ----

  static bool is_unknown(const Origin& origin) { return origin.fit == Fit::unknown; }
  static bool is_raw(const Origin& origin) { return is_unknown(origin) || origin.is_vouched; }

  bool indexes_tied_pointer(const Op& op) const {
    const ValueId base = trace_.operands(op).front();
    return base != ValueId::none && program_.types[trace_.values[base].type].kind == TypeKind::pointer &&
           llvm::any_of(origins(op), [](const Origin& origin) { return origin.points() && origin.is_vouched; });
  }

  bool is_tied_pointer(const Origin& address) const {
    if (address.fit != Fit::exact) return false;
    const Place& place = a_.places()[address.place];
    return place.step.kind == Step::Kind::field && place.step.offset != 0 &&
           program_.types[place.type].kind == TypeKind::pointer;
  }

  bool needs_trust(const Op& op) const {
    switch (op.kind) {
      case Do::address: return indexes_tied_pointer(op);
      case Do::derive: return a_.body[op.expr].node.is<hir::Cut>() && indexes_tied_pointer(op);
      case Do::write:
        return llvm::any_of(origins(op), is_unknown) ||
               (!origins(op, 2).empty() &&
                llvm::any_of(origins(op), [&](const Origin& it) { return is_tied_pointer(it); }));
      case Do::raw: return a_.body[op.expr].node.as<hir::Intrinsic>().op < hir::Intrinsic::Op::blackbox;
      case Do::call:
        return llvm::any_of(trace_.operands(op), [&](ValueId value) {
          if (value == ValueId::none || !program_.types[trace_.values[value].type].is_mut) return false;
          const bool is_pointer = program_.types[trace_.values[value].type].kind == TypeKind::pointer;
          return is_pointer ? op.in_unsafe && llvm::any_of(trace_.origins(value), is_raw)
                            : llvm::any_of(trace_.origins(value), is_unknown);
        });
      default: return false;
    }
  }

  // ---- Kills ----

  void assign_at(llvm::ArrayRef<Origin> addresses, bool can_die) {
    for (const Origin& address : addresses) {
      add_kill_through(memory_, address, Extent::owned, can_die, {.place = PlaceId::none, .argument = 0}, kills_);
    }
  }

  void write(const Op& op) {
    const TypeId type = a_.body[op.expr].type;
    const bool dies = a_.facts.dies_on_assignment(type);
    const declare::Nominal* nominal = nominal_of(program_, type);
    assign_at(origins(op), dies && (a_.facts.has_leaves(type) || (nominal != nullptr && nominal->is_polymorphic)));
    const ValueId version = trace_.operands(op)[1];
    for (const Origin& address : origins(op)) {
      if (!dies && address.fit == Fit::exact) permit_tied_field(address.place);
      if (!dies || !a_.facts.lends(type)) continue;
      Origins old;
      memory_.read(address, type, version == ValueId::none ? nullptr : &trace_.values[version].origins, old);
      run_drops(old, type, {.place = PlaceId::none, .argument = 0});
    }
  }

  // Writing plain data or a pointer kills nothing, but is how a body changes what a tie on it names.
  void permit_tied_field(PlaceId place) {
    const uint32_t floor = a_.places()[place].pointer_depth;
    for (; place != PlaceId::none && a_.places()[place].depth > floor; place = a_.places()[place].parent) {
      const Step& step = a_.places()[place].step;
      if (step.kind != Step::Kind::field || step.offset == 0) continue;
      for (const PlaceId anchor : children_with_leaves(memory_, place))
        kills_.push_back({anchor, Extent::anchor, Role::permitted});
    }
  }

  void end_all(llvm::ArrayRef<Origin> addresses) {
    for (const Origin& address : addresses) {
      if (address.points()) kills_.push_back({address.place, Extent::all, Role::local});
    }
  }

  void drop(const Op& op) {
    const LocalId local = op.variable.local;
    const Interface& interface = a_.interfaces[op.frame];
    // The caller answers for the drop of what it passes.
    const bool is_parameter =
        local != LocalId::none && index_of(local) - interface.first_local < interface.parameters.size();
    run_drops(origins(op), dropped_type(a_, op),
              {.place = PlaceId::none, .role = is_parameter ? Role::local : Role::named, .argument = 0});
    const bool outlives_body = a_.keeps_temporaries && op.part == a_.body.root;
    if (op.variable && !outlives_body) end_all(Origin{.place = a_.root_of(op.variable)});
  }

  void run_drops(llvm::ArrayRef<Origin> views, TypeId type, Kill pattern) {
    if (views.empty() || !a_.facts.lends(type) || !has_drop(program_, type)) return;
    const Type& shape = program_.types[type];
    for (TypeId at = type; at != TypeId::none && is_struct(program_, at); at = base_of(program_, at)) {
      const declare::ImplId impl = nominal_of(program_, at)->drop;
      if (impl == declare::ImplId::none || program_.impls[impl].methods.front() == declare::FunctionId::none) continue;
      if (program_.impls[impl].module != ModuleId::std) lend_unnamed({type, Origins(views)}, pattern.argument);
      const Contract contract{&drops_.of(a_, program_.impls[impl].methods.front(), depth_), nullptr, TypeId::void_, {}};
      for (Kill kill : kills_of(memory_, contract, Argument{type, Origins(views)})) {
        kill.argument = pattern.argument;
        kill.path = nullptr;
        if (kill.ends_views() && pattern.role == Role::local) kill.role = Role::local;
        kills_.push_back(kill);
      }
    }
    const auto run_part = [&](Step step, TypeId part) {
      Origins held;
      memory_.project(views, type, step, part, held);
      run_drops(held, part, pattern);
    };
    if (shape.kind == TypeKind::nominal) {
      for (const declare::FieldPlace field : all_fields(program_, type)) {
        run_part(field_step(nominal_of(program_, field.owner)->fields[field.index].name),
                 field_type(program_, field.owner, field.index));
      }
      return;
    }
    for (const auto [index, part] : llvm::enumerate(shape.args)) {
      run_part(shape.kind == TypeKind::tuple ? Step{.kind = Step::Kind::part, .label = static_cast<uint32_t>(index)}
                                             : element_step(),
               part);
    }
  }

  // Whatever is lent a `Formatter` may write to the `String` that it is tied to.
  void write_to_sinks(const Argument& argument, uint32_t index) {
    if (!trace_.ties_formatters || !a_.facts.lends(argument.type)) return;
    Origins reached = argument.origins;
    memory_.close_over_cells(reached);
    for (const Origin& origin : reached) {
      if (origin.is_sink)
        add_kill_through(memory_, origin, Extent::beneath, true, {.place = PlaceId::none, .argument = index}, kills_);
    }
  }

  bool lends_lock(TypeId type) const {
    const Type& shape = program_.types[type];
    const TypeId holder = shape.is_address() ? shape.inner() : type;
    return a_.facts.lends(type) && !a_.facts.is_lock_guard(type) && is_view(program_, holder) &&
           a_.facts.reaches(holder, true, [&](TypeId part) { return a_.facts.is_lock_guard(part); });
  }

  // Since no clause names a locked value, any function that is lent the guard may kill it.
  void kill_locked(const Argument& argument, uint32_t index) {
    Origins reached = argument.origins;
    memory_.close_over_cells(reached);
    for (const Origin& origin : reached) {
      const auto is_guard = [&](TypeId part) { return a_.facts.is_lock_guard(part); };
      if (!origin.points() || !a_.facts.reaches(a_.places()[origin.place].type, true, is_guard)) continue;
      add_kill_through(memory_, origin, Extent::beneath, true,
                       {.place = PlaceId::none, .role = Role::local, .argument = index}, kills_);
    }
  }

  // What code that is run without a written call may do to a `Formatter` or a guard that it holds.
  void lend_unnamed(const Argument& argument, uint32_t index) {
    write_to_sinks(argument, index);
    if (lends_lock(argument.type)) kill_locked(argument, index);
  }

  void pass(const Op& op) {
    const auto loop = a_.body[op.expr].node.as<hir::For>();
    const TypeId head = a_.body[loop.head].type;
    if (loop.over == hir::For::Over::iterator && a_.facts.lends(head)) lend_unnamed({head, Origins(origins(op))}, 0);
  }

  void call(const Op& op) {
    const Contract contract = contract_of_call(program_, a_.body, op.expr);
    const bool is_of_std = contract.function != nullptr && contract.function->module == ModuleId::std;
    const auto has_unnamed_kills = [&](ValueId value) {
      const TypeId type = value == ValueId::none ? TypeId::void_ : trace_.values[value].type;
      return (has_drop(program_, type) && a_.facts.lends(type)) || (!is_of_std && lends_lock(type));
    };
    const bool is_unsafe = contract.function != nullptr && contract.function->is_unsafe;
    if (contract.clauses->kills.empty() && !is_unsafe && !trace_.ties_formatters &&
        llvm::none_of(trace_.operands(op), has_unnamed_kills))
      return;
    const Arguments arguments = a_.arguments(op);
    kills_ = kills_of(memory_, contract, arguments);
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      write_to_sinks(argument, index);
      if (!is_of_std && lends_lock(argument.type)) kill_locked(argument, index);
      // What an `unsafe fn` does to memory that it is lent, only its caller may know.
      for (const Origin& lent : is_unsafe&& a_.facts.lends(argument.type) ? argument.origins : Origins()) {
        add_kill_through(memory_, lent, Extent::beneath, true, {.place = PlaceId::none, .role = Role::permitted},
                         kills_);
      }
      run_drops(argument.origins, argument.type, {.place = PlaceId::none, .argument = static_cast<uint32_t>(index)});
    }
  }

  void format(const Op& op) {
    if (a_.body[op.expr].node.as<hir::Format>().macro != hir::Format::Macro::write) return;
    const Argument target = a_.arguments(op).front();
    write_to_sinks(target, 0);
    if (program_.types[target.type].inner() == program_.nominals[program_.lang.string].self_type)
      assign_at(target.origins, true);
  }

  Analysis& a_;
  const Program& program_;
  const Trace& trace_;
  Memory& memory_;
  const DropClauses& drops_;
  uint32_t depth_;
  bool has_unsafe_;
  bool in_std_;
  Kills kills_;
};

declare::Clauses infer_clauses(const Analysis& asker, const DropClauses& drops, declare::FunctionId drop,
                               uint32_t depth) {
  declare::Clauses clauses;
  const hir::Body& body = asker.bodies[drop];
  Diagnostics unheard;
  const auto is_faulty = [&](const hir::Expr& expr) {
    return expr.node.is<hir::Invalid>() || asker.program.types[expr.type].has_error;
  };
  const std::optional<flow::Graph> graph =
      llvm::any_of(body.exprs, is_faulty) ? std::nullopt : flow::build_graph(asker.program, body, unheard);
  if (!graph) return clauses;
  Naming naming;
  if (depth < max_drop_depth) {
    Analysis a(asker.facts, asker.bodies, body, *graph);
    find_origins(a);
    find_kills(a, drops, depth + 1);
    Kills viewed;
    for (const OpId op : a.trace.ops.ids()) {
      for (const Kill& kill : a.kills(op)) {
        const Place& place = a.places()[kill.place];
        const bool is_viewed =
            place.pointee_depth != 0 || (place.contents.lends && kill.extent == Kill::Extent::beneath);
        if (is_viewed && kill.role < Role::local && a.places().root_kind(kill.place) == Step::Kind::input &&
            a.frame_of(kill.place) == FrameId::body) {
          viewed.push_back(as_nameable(a.memory, kill));
        }
      }
    }
    naming = name_kills(a.memory, a.interfaces[FrameId::body], viewed, {}, Audience{});
  }
  clauses.kills = naming.is_complete ? std::move(naming.paths) : std::vector<declare::TiePath>(1);
  return clauses;
}

// From the start of the outermost loop around each block to its end, as positions of operations.
Store<BlockId, std::pair<uint32_t, uint32_t>> loop_extents(const Trace& trace) {
  std::vector<std::pair<uint32_t, uint32_t>> loops;
  for (const BlockOps& head : trace.blocks) {
    for (const BlockId last : head.predecessors) {
      if (trace.blocks[last].rank >= head.rank) loops.emplace_back(head.first, trace.blocks[last].end);
    }
  }
  llvm::sort(loops);
  std::vector<std::pair<uint32_t, uint32_t>> outermost;
  for (const auto& loop : loops) {
    if (outermost.empty() || loop.first >= outermost.back().second) outermost.push_back(loop);
    outermost.back().second = std::max(outermost.back().second, loop.second);
  }
  Store<BlockId, std::pair<uint32_t, uint32_t>> extents;
  for (const BlockOps& block : trace.blocks) {
    const auto after = llvm::upper_bound(outermost, std::pair(block.first, UINT32_MAX));
    const bool is_inside = after != outermost.begin() && block.first < std::prev(after)->second;
    extents.add(is_inside ? *std::prev(after) : std::pair(UINT32_MAX, 0U));
  }
  return extents;
}

// What an element owns survives a kill of its array, but may then be at another index. Appending moves none.
void note_reorderings(Analysis& a) {
  const auto extents = loop_extents(a.trace);
  for (const OpId id : a.trace.ops.ids()) {
    const Op& op = a.trace.ops[id];
    const auto call = op.kind == Do::call ? a.body[op.expr].node.try_as<hir::Call>() : std::nullopt;
    const declare::Function* callee = call ? &a.program.functions[call->callee.function] : nullptr;
    if (callee != nullptr && callee->owner == a.program.lang.list &&
        llvm::is_contained({"push", "reserve"}, a.program.names[callee->name]))
      continue;
    for (const Kill& kill : a.kills(id)) {
      if (!kill.ends_views() || kill.extent != Extent::anchor) continue;
      a.memory.places.add_reordering(kill.place, std::min(extents[op.block].first, index_of(id)) + 1,
                                     std::max(extents[op.block].second, index_of(id)) + 1);
    }
  }
}

}  // namespace

const declare::Clauses& DropClauses::of(const Analysis& asker, declare::FunctionId drop, uint32_t depth) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = known_.find({drop, depth}); found != known_.end()) return *found->second;
  }
  auto clauses = std::make_unique<declare::Clauses>(infer_clauses(asker, *this, drop, depth));
  const std::scoped_lock lock(mutex_);
  return *known_.try_emplace({drop, depth}, std::move(clauses)).first->second;
}

TypeId dropped_type(const Analysis& a, const Op& op) {
  if (op.variable.local != LocalId::none) return a.body.locals[op.variable.local].type;
  const hir::Expr& expr = a.body[op.variable ? op.variable.temporary : op.expr];
  if (!op.variable || expr.node.is<hir::Temporary>()) return expr.type;
  if (const auto loop = expr.node.try_as<hir::For>()) return a.body[loop->head].type;
  if (expr.node.is<hir::Call>()) return TypeId::void_;
  return guard_of(a.program, a.body[opened_handle(expr.node)].type);
}

void find_kills(Analysis& a, const DropClauses& drops, uint32_t depth) {
  KillFinder finder(a, drops, depth);
  a.op_kills.reserve(a.trace.ops.size());
  for (const Op& op : a.trace.ops) a.op_kills.add(a.kill_lists.add(finder.kills_of_op(op)));
  if (a.places().has_timed_indices()) note_reorderings(a);
}

}  // namespace dz::ties
