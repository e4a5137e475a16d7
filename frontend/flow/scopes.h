// The cleanups that are pending while a body is walked, and the ways out through them.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/flow/graph_writer.h"

namespace dz::flow {

enum class CleanupId : uint32_t { none = no_index };

// What leaving a scope does. Each points to the one that runs after it.
struct Cleanup {
  enum class Of : uint8_t {
    local,
    defer,
    block_temporary,
    statement_temporary,
    operand,  // a finished one, which is dropped only if a later one leaves
  };

  Of of;
  bool in_unsafe = false;
  hir::LocalId local = hir::LocalId::none;
  hir::ExprId expr = hir::ExprId::none;
  CleanupId next = CleanupId::none;
};

// Where a jump leads, and the first cleanup that it does not run.
struct Target {
  BlockId block = BlockId::none;
  CleanupId kept = CleanupId::none;
};

class Scopes {
 public:
  // `run` is given a cleanup, and the expression at whose end it runs.
  using Runner = llvm::function_ref<void(const Cleanup&, hir::ExprId)>;

  Scopes(GraphWriter& out, Runner run) : out_(out), run_(run) {}

  void push(Cleanup cleanup);
  Target target(BlockId block) const { return {block, top_}; }

  // Ends all that `contents` leaves pending.
  void block(hir::ExprId whole, llvm::function_ref<void()> contents);
  // Ends only its temporaries, and of those not the ones that last for the block.
  void statement(hir::ExprId whole, llvm::function_ref<void()> contents);
  // The operands that `contents` leaves pending are taken, and not dropped.
  void operation(llvm::function_ref<void()> contents);
  // Nothing from outside is pending in `contents`.
  void detached(llvm::function_ref<void()> contents);

  // Runs the cleanups on the way to `target`, or joins an earlier jump that runs the same ones.
  void jump(hir::ExprId jump, Target target);

 private:
  void run_top(hir::ExprId at);
  // Gives `end` each cleanup of one kind that `contents` leaves pending, and keeps the others.
  void sift(Cleanup::Of kind, llvm::function_ref<void()> contents, llvm::function_ref<void()> end);

  GraphWriter& out_;
  Runner run_;
  Store<CleanupId, Cleanup> cleanups_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, BlockId> ways_out_;  // by cleanup and target block
  CleanupId top_ = CleanupId::none;
};

}  // namespace dz::flow
