#include "frontend/flow/scopes.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dz::flow {

void Scopes::push(Cleanup cleanup) {
  cleanup.next = top_;
  top_ = cleanups_.add(cleanup);
}

void Scopes::run_top(hir::ExprId at) {
  const Cleanup cleanup = cleanups_[top_];
  top_ = cleanup.next;
  run_(cleanup, at);
}

void Scopes::block(hir::ExprId whole, llvm::function_ref<void()> contents) {
  const CleanupId outer = top_;
  contents();
  while (top_ != outer) run_top(whole);
}

void Scopes::sift(Cleanup::Of kind, llvm::function_ref<void()> contents, llvm::function_ref<void()> end) {
  const CleanupId outer = top_;
  contents();
  llvm::SmallVector<Cleanup, 4> lasting;
  while (top_ != outer) {
    if (cleanups_[top_].of == kind) {
      end();
    } else {
      top_ = lasting.emplace_back(cleanups_[top_]).next;
    }
  }
  for (const Cleanup& cleanup : llvm::reverse(lasting)) push(cleanup);
}

void Scopes::statement(hir::ExprId whole, llvm::function_ref<void()> contents) {
  sift(Cleanup::Of::statement_temporary, contents, [&] { run_top(whole); });
}

void Scopes::operation(llvm::function_ref<void()> contents) {
  sift(Cleanup::Of::operand, contents, [&] { top_ = cleanups_[top_].next; });
}

void Scopes::detached(llvm::function_ref<void()> contents) {
  const llvm::SaveAndRestore none_pending(top_, CleanupId::none);
  contents();
}

void Scopes::jump(hir::ExprId jump, Target target) {
  const llvm::SaveAndRestore restore(top_);
  BlockId next = target.block;
  while (top_ != target.kept) {
    const auto [way, is_new] = ways_out_.try_emplace({index_of(top_), index_of(target.block)}, BlockId::none);
    if (!is_new) {
      next = way->second;
      break;
    }
    way->second = out_.new_block();
    out_.continue_in(way->second);
    run_top(jump);
  }
  out_.branch_to(next);
  out_.cut();
}

}  // namespace dz::flow
