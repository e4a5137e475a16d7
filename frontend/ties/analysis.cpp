#include "frontend/ties/analysis.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/type_queries.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

Interface interface_of(Analysis& a, const Frame& frame) {
  const Program& program = a.program;
  if (frame.closure != ExprId::none) {
    const TypeId type = a.body[frame.closure].type;
    const llvm::ArrayRef<LocalId> locals = a.body.local_lists[a.body[frame.closure].node.as<hir::Closure>().parameters];
    const uint32_t first = locals.empty() ? 0 : index_of(locals.front());
    return {contract_of_value(program, type), entry_arguments(a.memory, program.types[type].parameters(), first),
            first};
  }
  if (a.function == nullptr)
    return {{&program.clauses[declare::ClausesId::none], nullptr, a.body[a.body.root].type, {}}, {}};
  const TypeList types(llvm::map_range(a.function->parameters, std::mem_fn(&declare::Parameter::type)));
  const uint32_t first = a.function->is_constructor ? 1 : 0;
  return {{&program.clauses[a.function->clauses], a.function, a.function->result, {}},
          entry_arguments(a.memory, types, first),
          first};
}

// Those that the value of an initializer may view.
llvm::SmallVector<declare::StaticId, 1> statics_viewed(const Analysis& a, declare::InitializerId first) {
  llvm::SmallVector<declare::StaticId, 1> statics;
  llvm::SmallSetVector<declare::InitializerId, 2> initializers;
  initializers.insert(first);
  for (size_t next = 0; next < initializers.size(); ++next) {
    const hir::Body& body = a.bodies[initializers[next]];
    for (const ExprId id : body.exprs.ids()) {
      const hir::Expr& expr = body[id];
      if (const auto use = expr.node.try_as<hir::StaticUse>()) statics.push_back(use->id);
      if (const auto use = expr.node.try_as<hir::ConstUse>();
          use && is_view(a.program, expr.type) && a.program.constants[use->id].module != ModuleId::std) {
        initializers.insert(a.program.constants[use->id].initializer);
      }
      const auto call = expr.node.try_as<hir::Call>();
      if (!call) continue;
      for (const declare::InitializerId inner : computed_defaults(a.program, body, id)) {
        if (inner != declare::InitializerId::none) initializers.insert(inner);
      }
      for (const declare::TiePath& path :
           a.program.clauses[a.program.functions[call->callee.function].clauses].result_ties) {
        if (path.static_root != declare::StaticId::none) statics.push_back(path.static_root);
      }
    }
  }
  return statics;
}

}  // namespace

Analysis::Analysis(const TypeFacts& facts, const check::Bodies& bodies, const hir::Body& body, const flow::Graph& graph)
    : program(facts.program),
      facts(facts),
      bodies(bodies),
      body(body),
      function(body.function == declare::FunctionId::none ? nullptr : &program.functions[body.function]),
      memory(facts),
      trace(make_trace(facts, body, graph)) {
  for (const Frame& frame : trace.frames) interfaces.add(interface_of(*this, frame));
}

PlaceId Analysis::root_of(Variable variable) {
  if (variable.local != LocalId::none)
    return memory.root(Step::Kind::local, index_of(variable.local), body.locals[variable.local].type);
  const hir::Expr& holder = body[variable.temporary];
  const auto loop = holder.node.try_as<hir::For>();
  const TypeId type = loop ? body[loop->head].type : holder.node.is<hir::Temporary>() ? holder.type : TypeId::void_;
  return memory.root(Step::Kind::temporary, index_of(variable.temporary), type);
}

FrameId Analysis::frame_of(PlaceId place) const {
  const Step& root = places()[places()[place].root].step;
  switch (root.kind) {
    case Step::Kind::local:
    case Step::Kind::input: return trace.locals[static_cast<LocalId>(root.label)].frame;
    case Step::Kind::temporary: return trace.temporary_frames.lookup(static_cast<ExprId>(root.label));
    case Step::Kind::built: return FrameId::body;
    default: return FrameId::none;
  }
}

Arguments Analysis::arguments(const Op& op) {
  const hir::Node& node = body[op.expr].node;
  const auto exprs = node.is<hir::Format>() ? llvm::SmallVector<ExprId, 6>{node.as<hir::Format>().extra}
                                            : arguments_of(program, body, op.expr);
  const llvm::ArrayRef<ValueId> operands = trace.operands(op);
  Arguments arguments;
  for (const auto [index, expr] : llvm::enumerate(exprs)) {
    if (expr != ExprId::none) {
      const ValueId version = operands[(2 * index) + 1];
      arguments.push_back({body[expr].type, Origins(trace.origins(operands[2 * index])),
                           version == ValueId::none ? nullptr : &trace.values[version].origins});
      continue;
    }
    arguments.push_back({program.functions[node.as<hir::Call>().callee.function].parameters[index].type,
                         origins_of_default(op.expr, index)});
  }
  return arguments;
}

// A default can view only statics, the values of `Rc`s, and temporaries that end with the caller's statement.
Origins Analysis::origins_of_default(ExprId call, size_t parameter) {
  const declare::InitializerId id = default_of(program, body[call].node.as<hir::Call>().callee.function, parameter);
  if (id == declare::InitializerId::none) return {};
  const declare::Initializer& initializer = program.initializers[id];
  if (!facts.holds_address(initializer.type) ||
      program.trees[initializer.file].is<syntax::StringLiteral>(initializer.node))
    return {};
  if (program.types[initializer.type].kind == TypeKind::pointer) return {untied_pointer()};
  // A reference to a field of a static is to that field alone.
  const hir::Body& value = bodies[id];
  if (const auto borrow = value[unconverted(value, value.root)].node.try_as<hir::Borrow>()) {
    llvm::SmallVector<hir::Field, 4> fields;
    ExprId start = borrow->place;
    while (const auto field = value[start].node.try_as<hir::Field>()) {
      fields.push_back(*field);
      start = field->base;
    }
    if (const auto use = value[start].node.try_as<hir::StaticUse>()) {
      Origin origin{.place = memory.static_root(use->id), .is_mut = true};
      for (const hir::Field& field : llvm::reverse(fields))
        origin = memory.field(origin, value[field.base].type, field.index);
      origin.is_mut = program.types[initializer.type].is_mut;
      return {origin};
    }
  }
  Origins origins;
  const auto add_all_of = [&](PlaceId root) {
    add_origin(places(), origins, widened(places(), {.place = root, .is_mut = true}));
  };
  for (const declare::StaticId viewed : statics_viewed(*this, id)) add_all_of(memory.static_root(viewed));
  bool has_temporary = false;
  for (const hir::Expr& expr : bodies[id].exprs) {
    const ExprId handle = opened_handle(expr.node);
    has_temporary |= handle != ExprId::none || expr.node.is<hir::Temporary>();
    const TypeId target = handle == ExprId::none ? TypeId::none : counted_target(*this, bodies[id][handle].type);
    if (target != TypeId::none) add_all_of(memory.shared_root(target));
  }
  if (has_temporary) origins.push_back({.place = root_of({.temporary = call}), .fit = Origin::Fit::inside});
  return origins;
}

Origins Analysis::reach(ValueId value) const {
  Origins origins(trace.origins(value));
  memory.close_over_cells(origins);
  return origins;
}

// The allocators that `std`'s constants refer to guard themselves.
llvm::SmallVector<declare::StaticId, 1> Analysis::statics_at(ExprId place) const {
  const hir::Expr& start = body[base_of_place(program, body, place).start];
  if (const auto use = start.node.try_as<hir::StaticUse>()) return {use->id};
  const auto use = start.node.try_as<hir::ConstUse>();
  if (!use || !is_view(program, start.type) || program.constants[use->id].module == ModuleId::std) return {};
  return statics_viewed(*this, program.constants[use->id].initializer);
}

Step Analysis::element_at(const Op& op, ExprId index, TypeId type) const {
  // The views that two elements hold may alias.
  if (facts.holds_address(type)) return element_step();
  Step step = index_step(program, body, index);
  if (step.key == Step::Key::known && facts.owns_detached_block(type))
    step.taken_at = index_of(trace.values[op.result].op) + 1;
  return step;
}

std::array<ValueId, 2> Analysis::killer(const Op& op, const Kill& kill) const {
  const llvm::ArrayRef<ValueId> operands = trace.operands(op);
  if (kill.argument == no_index) return {ValueId::none, ValueId::none};
  if (op.kind != Op::Kind::call && op.kind != Op::Kind::format) return {operands[kill.argument], ValueId::none};
  return {operands[size_t{2} * kill.argument], operands[(2 * kill.argument) + 1]};
}

bool Analysis::is_spared(ValueId value, const Origin& origin, const Op& op, const Kill& kill) const {
  if (!origin.is_mut) return false;
  // One element or part may point into what another is lent.
  TypeId type = trace.values[value].type;
  if (program.types[type].is_address()) type = program.types[type].inner();
  const bool is_group =
      llvm::is_contained({TypeKind::array, TypeKind::slice, TypeKind::tuple}, program.types[type].kind);
  const auto lends_leaves = [&](const Origin& each) {
    return each.is_mut && each.points() && !places()[each.place].contents.holds_address;
  };
  if (is_group && facts.lends(type) && llvm::count_if(reach(value), lends_leaves) > 1) return false;

  while (trace.values[value].is_copy) value = trace.values[value].source;
  for (ValueId link : killer(op, kill)) {
    while (link != ValueId::none && link != value) link = trace.values[link].source;
    if (link == value) return true;
  }
  return false;
}

Span Analysis::span_of(const Op& op) const {
  if (op.kind == Op::Kind::write) return body[op.part].span;
  if (op.expr != ExprId::none) return body[op.expr].span;
  if (op.part == ExprId::none) return function != nullptr ? function->span : body[body.root].span;
  const Span whole = body[op.part].span;
  return body[op.part].node.kind() >= hir::Kind::jump ? whole : Span{whole.end - 1, whole.end};
}

bool Analysis::is_behind_lock(PlaceId place) const {
  for (; place != PlaceId::none; place = places()[place].parent) {
    if (facts.is_lock_guard(places()[place].type)) return true;
  }
  return false;
}

bool Analysis::is_implicit() const {
  if (function == nullptr) return true;
  const declare::TraitId trait = function->implements == declare::FunctionId::none
                                     ? declare::TraitId::none
                                     : program.functions[function->implements].trait;
  return trait == program.lang.drop || trait == program.lang.clone;
}

Origins as_stored(const Memory& memory, const Origin& address, llvm::ArrayRef<Origin> value, TypeId type) {
  Part part = Part::any;
  uint32_t labels = 0;
  for (const PlaceId id : memory.places.path_to(address.place)) {
    const Step& step = memory.places[id].step;
    if (step.kind != Step::Kind::field && step.kind != Step::Kind::part) continue;
    if (labels++ == 0) part = static_cast<Part>(step.label);
  }
  Origins stored(value);
  if (address.fit == Origin::Fit::exact && labels == 0) return stored;
  if (address.fit != Origin::Fit::exact || labels > 1) {
    for (Origin& origin : stored) origin = widened(memory.places, origin);
  }
  Origins whole;
  memory.embed(stored, type, part, whole);
  return whole;
}

}  // namespace dz::ties
