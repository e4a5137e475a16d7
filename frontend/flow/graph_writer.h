// Assembles a Graph from events and jumps. It knows nothing of the language.
#pragma once

#include "frontend/flow/graph.h"

namespace dz::flow {

class GraphWriter {
 public:
  BlockId new_block() { return graph_.blocks.add({}); }
  // Each block is entered once, and takes the events until the next is.
  void enter(BlockId block);
  void enter_entry() { enter(graph_.entries.emplace_back(new_block())); }
  void add(Event event);
  // Control may pass from the end of the current block to `target`.
  void branch_to(BlockId target) { edges_.emplace_back(current_, target); }
  // Control goes on to `target`, which becomes current.
  void continue_in(BlockId target) {
    branch_to(target);
    enter(target);
  }
  // Control does not go on from here.
  void cut() { enter(new_block()); }

  const Store<EventId, Event>& events() const { return graph_.events; }
  size_t size() const { return size_t{graph_.events.size()} + graph_.blocks.size(); }

  Graph finish() &&;

 private:
  void store_successors();
  void order_blocks();

  Graph graph_;
  std::vector<std::pair<BlockId, BlockId>> edges_;  // those of one block are consecutive
  BlockId current_ = BlockId::none;
};

}  // namespace dz::flow
