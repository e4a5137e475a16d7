// A body's control-flow graph: what happens to places and values, in the order in which it happens.
#pragma once

#include <optional>
#include <vector>

#include "frontend/base/diagnostics.h"
#include "frontend/check/hir.h"
#include "frontend/declare/program.h"

namespace dz::flow {

enum class BlockId : uint32_t { none = no_index };
enum class EventId : uint32_t { none = no_index };

// An event comes after those of its operands, which for a place are the addresses and indices inside it.
struct Event {
  enum class Kind : uint8_t {
    // On locals and places
    bind,     // `local` starts to exist; `expr` binds it, or is none for a parameter; `part` is an arm's label
    end,      // `local` goes out of scope and is dropped, at the end of `part`
    read,     // the place `expr` is copied
    look,     // it is looked at where it is; for an array, on the way to the element `part`
    borrow,   // it is referred to
    move,     // its value is taken
    write,    // it is assigned, by the statement `part`
    capture,  // a closure is made that names `local`; `expr` is the first place inside the closure that does

    // On values
    compute,        // the operands of `expr` are ready, and it is evaluated
    test,           // the `or` or `if let` `expr` tests its subject
    yield,          // `part` gives the value of the block or choice `expr`; none for the success of an `or`
    discard,        // the value of the statement or abandoned operand `expr` is dropped
    end_temporary,  // what `expr` holds is dropped, at the end of `part`: a Temporary, a guard, an iterator,
                    // or the temporaries of the defaults that a call omits
    start,          // the `for` `expr` has its head
    pass,           // it is about to test for another pass
    finish,         // it is over
    enter,          // the body, or the closure `expr`, starts
    leave,          // it gives `part`, or nothing, as its result
    exit,           // it has run its cleanups
  };

  Kind kind;
  bool is_deferred = false;                 // it belongs to a replay of a `defer`
  bool in_unsafe = false;                   // it lies in an `unsafe` block
  hir::LocalId local = hir::LocalId::none;  // for a place: its `root_local`
  hir::ExprId expr = hir::ExprId::none;
  hir::ExprId part = hir::ExprId::none;
  BlockId block = BlockId::none;
};

struct Block {
  EventId first_event = EventId::none;  // a block's events are consecutive
  uint32_t event_count = 0;
  Run<BlockId> successors;
};

// A `defer` is replayed on each way out of its scope, so an expression may have several events. Exits that lead to
// the same place share their replays. A closure's body is a part of its own, which no edge enters or leaves.
// Events are stored in the order of the source, so those of a closure or a loop are consecutive.
struct Graph {
  Store<EventId, Event> events;
  Store<BlockId, Block> blocks;
  Pool<BlockId> successors;
  std::vector<BlockId> entries;  // the body's, then each closure's
  std::vector<BlockId> order;    // the reachable blocks, in reverse postorder
};

// Reports DZ0290 and gives nothing if `defer`s inside `defer`s would be replayed too many times.
std::optional<Graph> build_graph(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics);

// The local of which a place is the whole or a field, at any depth; or none. An element is no such place: reaching
// one looks at its array.
hir::LocalId root_local(const hir::Body& body, hir::ExprId place);

}  // namespace dz::flow
