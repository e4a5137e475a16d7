// A body's control-flow graph: what happens to places, in the order in which it happens.
#pragma once

#include <optional>
#include <vector>

#include "frontend/base/diagnostics.h"
#include "frontend/check/hir.h"

namespace dz::flow {

enum class BlockId : uint32_t { none = no_index };
enum class EventId : uint32_t { none = no_index };

// An event on a place comes after those of the addresses and indices inside that place.
struct Event {
  enum class Kind : uint8_t {
    bind,     // `local` starts to exist; `expr` is the construct that binds it, or none for a parameter
    end,      // `local` goes out of scope and is dropped; there is no `expr`
    read,     // the place `expr` is copied
    borrow,   // it is referred to, or looked at where it is
    move,     // its value is taken
    write,    // it is assigned
    capture,  // a closure is made that names `local`; `expr` is the first place inside the closure that does
    call,     // the operands of the call `expr` are ready, and it runs
  };

  Kind kind;
  bool is_deferred = false;                 // it belongs to a replay of a `defer`
  hir::LocalId local = hir::LocalId::none;  // for a place: its `root_local`
  hir::ExprId expr = hir::ExprId::none;
  BlockId block = BlockId::none;
};

struct Block {
  EventId first_event = EventId::none;  // a block's events are consecutive
  uint32_t event_count = 0;
  Run<BlockId> successors;
};

// A `defer` is replayed on each way out of its scope, so an expression may have several events. Exits that lead to
// the same place share their replays. A closure's body is a part of its own, which no edge enters or leaves.
struct Graph {
  Store<EventId, Event> events;
  Store<BlockId, Block> blocks;
  Pool<BlockId> successors;
  std::vector<BlockId> entries;  // the body's, then each closure's
  std::vector<BlockId> order;    // the reachable blocks, in reverse postorder
};

// Reports DZ0290 and gives nothing if `defer`s inside `defer`s would be replayed too many times.
std::optional<Graph> build_graph(const hir::Body& body, Diagnostics& diagnostics);

// The local of which a place is the whole or a field, at any depth; or none. An element is no such place: reaching
// one borrows its array.
hir::LocalId root_local(const hir::Body& body, hir::ExprId place);

}  // namespace dz::flow
