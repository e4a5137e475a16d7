// Puts a Trace in single-assignment form, one slot at a time, visiting only the blocks in which the slot is live.
#include "frontend/ties/trace.h"

namespace dz::ties {
namespace {

struct BlockState {
  SlotId slot = SlotId::none;  // for which the rest is valid
  bool is_live_in = false;
  bool has_store = false;
  ValueId on_entry = ValueId::none;
  ValueId last_store = ValueId::none;
};

class Connector {
 public:
  explicit Connector(Trace& trace) : trace_(trace) {}

  void connect(SlotId slot, llvm::ArrayRef<OpId> accesses) {
    if (states_.size() == 0) states_ = Store<BlockId, BlockState>(trace_.blocks.size());
    slot_ = slot;
    live_.clear();
    llvm::SmallVector<OpId, 8> open_loads;
    for (const OpId id : accesses) {
      const Op& op = trace_.ops[id];
      BlockState& block = state(op.block);
      if (op.kind == Op::Kind::store) {
        block.has_store = true;
        block.last_store = op.result;
      } else if (block.has_store) {
        operands(id).front() = block.last_store;
      } else {
        open_loads.push_back(id);
        mark_live(op.block);
      }
    }
    for (size_t next = 0; next < live_.size();) {
      for (const BlockId before : trace_.blocks[live_[next++]].predecessors) {
        if (!state(before).has_store) mark_live(before);
      }
    }
    place_merges();
    for (const OpId id : open_loads) operands(id).front() = resolved(state(trace_.ops[id].block).on_entry);
  }

 private:
  llvm::MutableArrayRef<ValueId> operands(OpId op) { return trace_.operand_lists[trace_.ops[op].operands]; }

  BlockState& state(BlockId block) {
    if (states_[block].slot != slot_) states_[block] = {.slot = slot_};
    return states_[block];
  }

  void mark_live(BlockId block) {
    if (!std::exchange(state(block).is_live_in, true)) live_.push_back(block);
  }

  ValueId on_exit(BlockId block) { return state(block).has_store ? state(block).last_store : state(block).on_entry; }

  ValueId resolved(ValueId value) const {
    for (auto found = replaced_.find(value); found != replaced_.end(); found = replaced_.find(value))
      value = found->second;
    return value;
  }

  void place_merges() {
    llvm::sort(live_, [&](BlockId a, BlockId b) { return trace_.blocks[a].rank < trace_.blocks[b].rank; });
    llvm::SmallVector<OpId, 8> merges;
    for (const BlockId id : live_) {
      const llvm::ArrayRef<BlockId> before = trace_.blocks[id].predecessors;
      if (before.empty()) continue;
      const auto agrees = [&](BlockId other) {
        return trace_.blocks[other].rank < trace_.blocks[id].rank && on_exit(other) == on_exit(before.front());
      };
      if (llvm::all_of(before, agrees)) {
        state(id).on_entry = on_exit(before.front());
        continue;
      }
      const auto merge = static_cast<OpId>(trace_.ops.size());
      state(id).on_entry = trace_.values.add({trace_.slots[slot_].type, merge});
      const llvm::SmallVector<ValueId, 4> unfilled(before.size(), ValueId::none);
      merges.push_back(trace_.ops.add({.kind = Op::Kind::merge,
                                       .block = id,
                                       .slot = slot_,
                                       .operands = trace_.operand_lists.add(unfilled),
                                       .result = state(id).on_entry}));
    }
    for (const OpId merge : merges) {
      for (auto [operand, before] :
           llvm::zip_equal(operands(merge), trace_.blocks[trace_.ops[merge].block].predecessors)) {
        operand = on_exit(before);
      }
    }
    drop_needless(merges);
  }

  // A loop that stores nothing needs no merge.
  void drop_needless(llvm::SmallVectorImpl<OpId>& merges) {
    replaced_.clear();
    const auto is_needless = [&](OpId merge) {
      const ValueId result = trace_.ops[merge].result;
      std::optional<ValueId> only;
      for (ValueId& operand : operands(merge)) operand = resolved(operand);
      for (const ValueId operand : operands(merge)) {
        if (operand == result) continue;
        if (only && operand != *only) return false;
        only = operand;
      }
      replaced_[result] = only.value_or(ValueId::none);
      trace_.ops[merge].operands = {};
      return true;
    };
    for (size_t before = 0; before != merges.size();) {
      before = merges.size();
      llvm::erase_if(merges, is_needless);
    }
    llvm::append_range(trace_.merges, merges);
  }

  Trace& trace_;
  Store<BlockId, BlockState> states_;
  SlotId slot_ = SlotId::none;
  std::vector<BlockId> live_;
  llvm::SmallDenseMap<ValueId, ValueId, 4> replaced_;
};

}  // namespace

void connect_slots(Trace& trace) {
  Store<SlotId, llvm::SmallVector<OpId, 4>> accesses(trace.slots.size());
  for (const OpId id : trace.ops.ids()) {
    const Op& op = trace.ops[id];
    if (op.kind == Op::Kind::store || op.kind == Op::Kind::load) accesses[op.slot].push_back(id);
  }
  Connector connector(trace);
  for (const SlotId slot : trace.slots.ids()) {
    const llvm::ArrayRef<OpId> all = accesses[slot];
    const auto is_store = [&](OpId id) { return trace.ops[id].kind == Op::Kind::store; };
    // A variable's one store comes before each of its loads on every path.
    if (all.empty() || !trace.slots[slot].variable || !is_store(all.front()) ||
        llvm::any_of(all.drop_front(), is_store)) {
      connector.connect(slot, all);
      continue;
    }
    for (const OpId load : all.drop_front())
      trace.operand_lists[trace.ops[load].operands].front() = trace.ops[all.front()].result;
  }
  llvm::stable_sort(trace.merges, [&](OpId a, OpId b) {
    const BlockOps& first = trace.blocks[trace.ops[a].block];
    const BlockOps& second = trace.blocks[trace.ops[b].block];
    return std::tie(first.first, first.rank) < std::tie(second.first, second.rank);
  });
}

}  // namespace dz::ties
