// A body reduced to what ties are about: operations on the values that can point or own, in single-assignment form.
#pragma once

#include "frontend/flow/graph.h"
#include "frontend/ties/origins.h"
#include "frontend/ties/type_facts.h"

namespace dz::ties {

using flow::BlockId;
using hir::ExprId;
using hir::LocalId;

enum class ValueId : uint32_t { none = no_index };  // none: a value that points at nothing that can die
enum class OpId : uint32_t { none = no_index };
enum class SlotId : uint32_t { none = no_index };
enum class FrameId : uint32_t { body = 0, none = no_index };

// A local or a temporary.
struct Variable {
  LocalId local = LocalId::none;
  ExprId temporary = ExprId::none;

  explicit operator bool() const { return local != LocalId::none || temporary != ExprId::none; }
};

// Holds a value between a store and its loads: a variable, a part of a tuple in one, or the result of a choice.
struct Slot {
  TypeId type;
  Variable variable{};
  Part part = Part::any;
};

// A *version* is what the variable of a place holds at that moment, and is none if the place is not in a variable.
struct Op {
  enum class Kind : uint8_t {
    input,    // the parameter `variable` on entry
    store,    // [value] into `slot`
    load,     // [what `slot` holds]
    merge,    // [what `slot` holds at the end of each predecessor]
    pick,     // [tuple], giving the part for `slot`
    gather,   // [each part of a tuple]
    address,  // [the address that the place `expr` starts at; version]
    read,     // [address; version]
    update,   // [address; version; value], giving the variable's next version
    write,    // [address; version; value], by the statement `part`
    take,     // [address], moving out of it
    derive,   // [the operands of `expr`]
    unwrap,   // [the subject of `expr`, or its address], giving what is there on success
    payload,  // [address of a union], for the arm labelled `part`
    walk,     // [the head of the `for` `expr`]
    pass,     // [that]
    item,     // [that]
    finish,   // the `for` `expr` is over
    omitted,  // the default of the `parameter` that the call `expr` leaves out
    call,     // [value and version of each parameter; then the function, if it is a value]
    join,     // the calls of `expr`, which are the last before it, ran at once
    format,   // [value and version of the target of a `write!`; then the address of each argument]
    raw,      // [the arguments of the intrinsic `expr`]
    make,     // default values, a constant or a clone are made for `expr`; [the address of what is cloned]
    drop,     // [version] of `variable`, which ends at the end of `part`; or [the value of the statement `expr`]
    use,      // [values]
    leave,    // [the result], by `expr`
  };

  Kind kind;
  bool in_unsafe = false;
  bool is_from_afar = false;  // of a write: it is not to a variable of this frame by name
  uint8_t pass_depth = 0;     // how many parallel loops it is in
  uint32_t parameter = 0;
  FrameId frame = FrameId::body;
  BlockId block = BlockId::none;
  ExprId expr = ExprId::none;
  ExprId part = ExprId::none;
  Variable variable{};
  SlotId slot = SlotId::none;
  Run<ValueId> operands{};
  ValueId result = ValueId::none;
};

struct Value {
  TypeId type;
  OpId op;
  ValueId source = ValueId::none;  // the one value that it was got from, if there is just one
  bool is_copy = false;            // it has the very address that `source` has
  Origins origins{};
};

// The body itself, or a closure.
struct Frame {
  ExprId closure = ExprId::none;
  FrameId outer = FrameId::none;
  SlotId result = SlotId::none;
};

struct BlockOps {
  uint32_t first = 0;  // merges lie apart, after all other operations
  uint32_t end = 0;
  uint32_t rank = no_index;  // in reverse postorder, if it can be reached
  llvm::SmallVector<BlockId, 2> predecessors;
};

struct LocalUsage {
  FrameId frame = FrameId::body;
  uint32_t bound_at = 0;   // the number of operations before its binding
  bool is_shared = false;  // it is borrowed or captured
};

// Operations are in the order of the source.
struct Trace {
  const hir::Body& body;
  bool ties_formatters = false;  // a `Formatter` here may be tied to a `String`

  Store<OpId, Op> ops{};
  Store<ValueId, Value> values{};
  Pool<ValueId> operand_lists{};
  Store<SlotId, Slot> slots{};
  Store<FrameId, Frame> frames{};
  Store<BlockId, BlockOps> blocks{};
  Store<LocalId, LocalUsage> locals{};
  llvm::SmallDenseMap<ExprId, FrameId, 8> temporary_frames{};
  std::vector<OpId> merges{};  // by block, in the order of the source

  llvm::ArrayRef<ValueId> operands(const Op& op) const { return operand_lists[op.operands]; }
  llvm::ArrayRef<Origin> origins(ValueId value) const {
    return value == ValueId::none ? llvm::ArrayRef<Origin>() : values[value].origins;
  }
  Span span(ExprId expr) const { return body[expr].span; }
  bool is_within(FrameId frame, FrameId outer) const {
    while (frame != FrameId::none && frame != outer) frame = frames[frame].outer;
    return frame == outer;
  }
};

// The origins are still empty.
Trace make_trace(const TypeFacts& facts, const hir::Body& body, const flow::Graph& graph);

// Gives each load its operand, adding merges where stores meet.
void connect_slots(Trace& trace);

}  // namespace dz::ties
