#include "frontend/flow/graph_writer.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SmallVector.h>

namespace dz::flow {

void GraphWriter::enter(BlockId block) {
  assert(graph_.blocks[block].first_event == EventId::none);
  graph_.blocks[block].first_event = static_cast<EventId>(graph_.events.size());
  current_ = block;
}

void GraphWriter::add(Event event) {
  event.block = current_;
  graph_.events.add(event);
  ++graph_.blocks[current_].event_count;
}

Graph GraphWriter::finish() && {
  store_successors();
  order_blocks();
  return std::move(graph_);
}

void GraphWriter::store_successors() {
  for (const auto& [from, to] : edges_) {
    const Run<BlockId> added = graph_.successors.add(to);
    Run<BlockId>& run = graph_.blocks[from].successors;
    if (run.empty()) run.first = added.first;
    ++run.size;
  }
}

// Depth first, with a stack of its own: a long body makes a long path.
void GraphWriter::order_blocks() {
  struct Visit {
    BlockId block;
    llvm::ArrayRef<BlockId> remaining;
  };
  llvm::BitVector seen(graph_.blocks.size());
  llvm::SmallVector<Visit, 32> path;
  const auto visit = [&](BlockId block) {
    if (seen.test(index_of(block))) return;
    seen.set(index_of(block));
    path.push_back({block, graph_.successors[graph_.blocks[block].successors]});
  };
  for (const BlockId entry : graph_.entries) {
    visit(entry);
    while (!path.empty()) {
      if (path.back().remaining.empty()) {
        graph_.order.push_back(path.pop_back_val().block);
      } else {
        visit(path.back().remaining.consume_front());
      }
    }
  }
  std::ranges::reverse(graph_.order);
}

}  // namespace dz::flow
