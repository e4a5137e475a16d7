#include "frontend/ties/trace_writer.h"

#include "frontend/declare/type_queries.h"

namespace dz::ties {

TraceWriter::TraceWriter(const TypeFacts& facts, Trace& trace, bool follows_homes)
    : facts_(facts),
      trace_(trace),
      follows_homes_(follows_homes),
      local_slots_(trace.body.locals.size(), SlotId::none) {}

bool TraceWriter::points(TypeId type) const {
  return facts_.holds_address(type) ||
         (trace_.ties_formatters && type == facts_.program.nominals[facts_.program.lang.formatter].self_type);
}

bool TraceWriter::is_tracked(TypeId type) const {
  return type > TypeId::f64 && (points(type) || (follows_homes_ && !is_plain(facts_.program, type)));
}

TypeId TraceWriter::type_of(Variable variable) const {
  return variable.local != LocalId::none ? trace_.body.locals[variable.local].type
                                         : trace_.body[variable.temporary].type;
}

FrameId TraceWriter::frame_of(Variable variable) const {
  return variable.local != LocalId::none ? trace_.locals[variable.local].frame : here.frame;
}

ValueId TraceWriter::add(Op op, llvm::ArrayRef<ValueId> operands, TypeId type) {
  op.in_unsafe = here.in_unsafe;
  op.pass_depth = here.pass_depth;
  op.frame = here.frame;
  op.block = here.block;
  op.operands = trace_.operand_lists.add(operands);
  if (type != TypeId::none) op.result = trace_.values.add({type, static_cast<OpId>(trace_.ops.size())});
  trace_.ops.add(op);
  return op.result;
}

// Nothing can have died since the last operation gave its result.
void TraceWriter::use(llvm::ArrayRef<ValueId> values, ExprId at) {
  const auto is_idle = [&](ValueId value) {
    return value == ValueId::none || index_of(trace_.values[value].op) + 1 == trace_.ops.size();
  };
  if (!llvm::all_of(values, is_idle)) add({.kind = Op::Kind::use, .expr = at}, values);
}

SlotId TraceWriter::slot_of_choice(ExprId choice) {
  const auto [slot, is_new] = expr_slots_.try_emplace(choice, SlotId::none);
  if (is_new) slot->second = trace_.slots.add({trace_.body[choice].type, {}});
  return slot->second;
}

void TraceWriter::store(SlotId slot, ValueId value, ExprId at) {
  add({.kind = Op::Kind::store, .expr = at, .slot = slot}, value, trace_.slots[slot].type);
}

ValueId TraceWriter::load(SlotId slot, ExprId at) {
  return add({.kind = Op::Kind::load, .expr = at, .slot = slot}, ValueId::none, trace_.slots[slot].type);
}

bool TraceWriter::is_split(Variable variable) const {
  return facts_.program.types[type_of(variable)].kind == TypeKind::tuple;
}

SlotId TraceWriter::first_slot(Variable variable) {
  SlotId& first = variable.local != LocalId::none
                      ? local_slots_[variable.local]
                      : expr_slots_.try_emplace(variable.temporary, SlotId::none).first->second;
  if (first != SlotId::none) return first;
  first = static_cast<SlotId>(trace_.slots.size());
  if (!is_split(variable)) return trace_.slots.add({type_of(variable), variable});
  for (const auto [index, type] : llvm::enumerate(facts_.program.types[type_of(variable)].args)) {
    trace_.slots.add({type, variable, static_cast<Part>(index)});
  }
  return first;
}

SlotId TraceWriter::slot_of_part(Variable variable, Part part) {
  return static_cast<SlotId>(index_of(first_slot(variable)) + index_of(part));
}

void TraceWriter::store(Variable variable, ValueId value, ExprId at, Part part) {
  if (!is_split(variable)) {
    store(first_slot(variable), value, at);
    return;
  }
  for (const auto [index, type] : llvm::enumerate(facts_.program.types[type_of(variable)].args)) {
    if (!is_tracked(type) || (part != Part::any && index_of(part) != index)) continue;
    const SlotId slot = slot_of_part(variable, static_cast<Part>(index));
    store(slot, value == ValueId::none ? value : add({.kind = Op::Kind::pick, .expr = at, .slot = slot}, value, type),
          at);
  }
}

ValueId TraceWriter::load(Variable variable, ExprId at, Part part) {
  if (!is_split(variable)) return load(first_slot(variable), at);
  llvm::SmallVector<ValueId, 4> parts;
  for (const auto [index, type] : llvm::enumerate(facts_.program.types[type_of(variable)].args)) {
    const bool is_wanted = is_tracked(type) && (part == Part::any || index_of(part) == index);
    parts.push_back(is_wanted ? load(slot_of_part(variable, static_cast<Part>(index)), at) : ValueId::none);
  }
  return add({.kind = Op::Kind::gather, .expr = at}, parts, type_of(variable));
}

}  // namespace dz::ties
