// Appends operations to a Trace, and keeps variables in slots.
#pragma once

#include "frontend/ties/trace.h"

namespace dz::ties {

class TraceWriter {
 public:
  TraceWriter(const TypeFacts& facts, Trace& trace, bool follows_homes);

  // What the next operations have in common: their block, frame and surroundings.
  Op here{.kind = Op::Kind::use};

  bool points(TypeId type) const;
  bool is_tracked(TypeId type) const;
  TypeId type_of(Variable variable) const;
  FrameId frame_of(Variable variable) const;

  // `op` need give only what is particular to it. With a type, there is a result.
  ValueId add(Op op, llvm::ArrayRef<ValueId> operands, TypeId type = TypeId::none);
  void use(llvm::ArrayRef<ValueId> values, ExprId at);

  SlotId slot_of_choice(ExprId choice);
  void store(SlotId slot, ValueId value, ExprId at);
  ValueId load(SlotId slot, ExprId at);

  // A variable that is a tuple has a slot for each part, and `part` selects one.
  void store(Variable variable, ValueId value, ExprId at, Part part = Part::any);
  ValueId load(Variable variable, ExprId at, Part part = Part::any);
  SlotId slot_of_part(Variable variable, Part part);
  bool is_split(Variable variable) const;

 private:
  SlotId first_slot(Variable variable);

  const TypeFacts& facts_;
  Trace& trace_;
  bool follows_homes_;
  Store<LocalId, SlotId> local_slots_;
  llvm::SmallDenseMap<ExprId, SlotId, 16> expr_slots_;
};

}  // namespace dz::ties
