// One body, as the stages of the ties check fill it in.
#pragma once

#include "frontend/check/bodies.h"
#include "frontend/ties/kill_sets.h"
#include "frontend/ties/trace.h"

namespace dz::ties {

// The signature that a frame is checked against, bound to its own parameters.
struct Interface {
  Contract contract;
  Arguments parameters;
  uint32_t first_local = 0;  // that of the first parameter
};

struct Analysis {
  Analysis(const TypeFacts& facts, const check::Bodies& bodies, const hir::Body& body, const flow::Graph& graph);

  const Program& program;
  const TypeFacts& facts;
  const check::Bodies& bodies;
  const hir::Body& body;
  const declare::Function* function;  // null for an initializer
  Memory memory;
  Trace trace;
  Store<FrameId, Interface> interfaces;

  Store<OpId, Run<Kill>> op_kills;
  Pool<Kill> kill_lists;
  bool is_trusted = false;
  bool keeps_temporaries = false;  // a constant, or the default of a parameter: they outlive it

  llvm::ArrayRef<Kill> kills(OpId op) const { return kill_lists[op_kills[op]]; }
  const Places& places() const { return memory.places; }

  PlaceId root_of(Variable variable);
  // The frame whose variable or parameter the place lies in; none for a static or the value of an `Rc`.
  FrameId frame_of(PlaceId place) const;
  // Those of a call, or the target of a `write!`.
  Arguments arguments(const Op& op);
  Origins origins_of_default(ExprId call, size_t parameter);
  // With all that the variables which it points to may view.
  Origins reach(ValueId value) const;
  // The static that a place starts at, or those that the constant there views.
  llvm::SmallVector<declare::StaticId, 1> statics_at(ExprId place) const;
  // The step to the element of this type that `op` selects by `index`.
  Step element_at(const Op& op, ExprId index, TypeId type) const;
  // The value that a kill is made through, and its version.
  std::array<ValueId, 2> killer(const Op& op, const Kill& kill) const;
  // A kill ends neither the view that it is made through nor those that it was got from.
  bool is_spared(ValueId value, const Origin& origin, const Op& op, const Kill& kill) const;
  // Where an operation is in the source.
  Span span_of(const Op& op) const;
  // The locked value counts as its guard's own, so no clause names it.
  bool is_behind_lock(PlaceId place) const;
  // A `drop`, a `clone` or an initializer: it has no clause, and may kill what it owns.
  bool is_implicit() const;
};

// Solves the origins of every value.
void find_origins(Analysis& a);
// Those of the result of a call or the item of a loop.
Origins evaluate_call(Analysis& a, const Op& op);
Origins evaluate_walk(Analysis& a, const Op& op);
Origins evaluate_item(Analysis& a, const Op& op);

// The origins of a value that is stored at `address`, as those of the whole variable there.
Origins as_stored(const Memory& memory, const Origin& address, llvm::ArrayRef<Origin> value, TypeId type);

}  // namespace dz::ties
