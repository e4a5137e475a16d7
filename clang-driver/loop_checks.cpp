// Takes the bounds checks out of innermost loops, so that they can be vectorised.
//
// Any `&mut` may alias any other reference, so after each store to an element a list's length and address must be read
// again, and no check can move. This pass copies the loop, and puts a chain of guards before the copy that it speeds
// up. The guards show that no store reaches what is now read only once, and that each index is in range on every pass.
// If one fails the plain loop runs, and panics just where it would have. So nothing is assumed about the program.
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "clang-driver/passes.h"

namespace dz::driver {
namespace {

using llvm::BasicBlock;
using llvm::CmpInst;
using llvm::Instruction;
using llvm::Loop;
using llvm::SCEV;

constexpr size_t most_instructions = 300;
constexpr size_t most_loops = 32;           // in one function
constexpr size_t most_overlap_tests = 48;   // in one loop
constexpr uint64_t least_passes = 8;        // fewer do not repay the guards
constexpr uint64_t small_limit = 1U << 31;  // of passes and of strides, so that their product cannot wrap

bool panics(const BasicBlock* exit) {
  // A loop may have been given a block of its own on the way.
  if (const BasicBlock* next = exit->getUniqueSuccessor()) exit = next;
  const auto* end = llvm::dyn_cast<llvm::UnreachableInst>(exit->getTerminator());
  const auto* call = end == nullptr ? nullptr : llvm::dyn_cast_or_null<llvm::CallInst>(end->getPrevNode());
  return call != nullptr && call->getCalledOperand()->getName().starts_with("_ZN2dz");
}

// The block's branch, if it leaves the loop for a panic.
llvm::BranchInst* check_in(const Loop& loop, BasicBlock* block) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
  const auto fails = [&](const BasicBlock* next) { return !loop.contains(next) && panics(next); };
  return branch != nullptr && llvm::any_of(branch->successors(), fails) ? branch : nullptr;
}

// It has a check, and writes memory only by plain stores.
bool is_candidate(const Loop& loop) {
  if (!loop.isInnermost() || !loop.isSafeToClone()) return false;
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    size += block->size();
    for (const Instruction& instruction : *block) {
      if (instruction.isAtomic() || instruction.isVolatile()) return false;
      if (instruction.mayHaveSideEffects() && !llvm::isa<llvm::StoreInst>(instruction) &&
          !llvm::isAssumeLikeIntrinsic(&instruction)) {
        return false;
      }
    }
  }
  return size <= most_instructions && llvm::any_of(loop.blocks(), [&](BasicBlock* it) { return check_in(loop, it); });
}

struct Test {
  CmpInst::Predicate predicate;
  const SCEV* left;
  const SCEV* right;
};
using Tests = llvm::SmallVector<Test, 8>;

// A 64-bit value that changes by the same amount on each pass.
struct Sweep {
  const SCEV* first;
  const SCEV* travel;  // signed, from the first pass to the last
};

// Finds the sweeps of a loop, and the tests under which they hold.
class Sweeps : public llvm::SCEVRewriteVisitor<Sweeps> {
 public:
  Sweeps(llvm::ScalarEvolution& evolution, const Loop& loop, const SCEV* last_pass)
      : SCEVRewriteVisitor(evolution), loop_(loop), last_pass_(last_pass), word_(last_pass->getType()) {}

  Tests tests;

  std::optional<Sweep> of(const SCEV* value) {
    if (llvm::isa<llvm::SCEVCouldNotCompute>(value) || SE.getTypeSizeInBits(value->getType()) > 64) return std::nullopt;
    value = visit(SE.getNoopOrZeroExtend(value, word_));
    if (SE.isLoopInvariant(value, &loop_)) return Sweep{value, SE.getZero(word_)};
    const llvm::SCEVAddRecExpr* series = as_series(value);
    if (series == nullptr) return std::nullopt;
    const SCEV* stride = series->getStepRecurrence(SE);
    tests.push_back({CmpInst::ICMP_ULT, SE.getAddExpr(stride, SE.getConstant(word_, small_limit)),
                     SE.getConstant(word_, 2 * small_limit)});
    return Sweep{series->getStart(), SE.getMulExpr(stride, last_pass_)};
  }

  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): LLVM's visitor
  const SCEV* visitZeroExtendExpr(const llvm::SCEVZeroExtendExpr* cast) { return widen(cast, false); }
  const SCEV* visitSignExtendExpr(const llvm::SCEVSignExtendExpr* cast) { return widen(cast, true); }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

 private:
  const llvm::SCEVAddRecExpr* as_series(const SCEV* value) const {
    const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
    return series != nullptr && series->getLoop() == &loop_ && series->isAffine() ? series : nullptr;
  }

  // Narrow arithmetic wraps. Where it does not, which is so if its last value fits, it can be done in 64 bits.
  const SCEV* widen(const llvm::SCEVCastExpr* cast, bool is_signed) {
    const llvm::SCEVAddRecExpr* narrow = as_series(cast->getOperand());
    if (narrow == nullptr || cast->getType() != word_ || SE.getTypeSizeInBits(narrow->getType()) > 32) return cast;
    const auto extend = [&](const SCEV* value) {
      return is_signed ? SE.getSignExtendExpr(value, word_) : SE.getZeroExtendExpr(value, word_);
    };
    const SCEV* first = extend(narrow->getStart());
    const SCEV* stride = SE.getSignExtendExpr(narrow->getStepRecurrence(SE), word_);
    const SCEV* last = SE.getAddExpr(first, SE.getMulExpr(stride, last_pass_));
    tests.push_back({CmpInst::ICMP_EQ, last, extend(SE.getTruncateExpr(last, narrow->getType()))});
    return SE.getAddRecExpr(first, stride, &loop_, SCEV::FlagAnyWrap);
  }

  const Loop& loop_;
  const SCEV* last_pass_;
  llvm::Type* word_;
};

struct Analyses {
  llvm::LoopInfo& loops;
  llvm::DominatorTree& dominators;
  llvm::ScalarEvolution& evolution;
  llvm::AAResults& aliases;
};

// The number of the last pass, from 0, unless the loop is left earlier. Null if that is not known when it starts.
const SCEV* find_last_pass(const Loop& loop, const Analyses& known) {
  llvm::ScalarEvolution& evolution = known.evolution;
  llvm::Type* word = llvm::Type::getInt64Ty(loop.getHeader()->getContext());
  for (BasicBlock* block : {loop.getLoopLatch(), loop.getHeader()}) {
    if (!loop.isLoopExiting(block) || check_in(loop, block) != nullptr) continue;
    const SCEV* count = evolution.getExitCount(&loop, block);
    if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || evolution.getTypeSizeInBits(count->getType()) > 64) continue;
    if (evolution.getUnsignedRangeMax(count).ult(least_passes - 1)) return nullptr;
    return evolution.getNoopOrZeroExtend(count, word);
  }
  return nullptr;
}

// Follows the first pass of a loop, moving what it can to the guards. They grow at the end of the loop's preheader.
class FastLoop {
 public:
  FastLoop(Loop& loop, const Analyses& known, const SCEV* last_pass)
      : loop_(loop), known_(known), evolution_(known.evolution), last_pass_(last_pass) {}

  // If nothing is gained, or a store cannot be followed, the fast copy is left unreachable.
  void make() {
    llvm::BranchInst* entry = add_plain_copy();
    const auto constant = [&](uint64_t value) { return evolution_.getConstant(last_pass_->getType(), value); };
    const bool is_done = guard({{CmpInst::ICMP_ULT, evolution_.getMinusSCEV(last_pass_, constant(least_passes - 1)),
                                 constant(small_limit - least_passes)}}) &&
                         follow_first_pass();
    if (!is_done || removed_checks_ == 0) entry->setCondition(llvm::ConstantInt::getFalse(entry->getContext()));
    evolution_.forgetTopmostLoop(&loop_);
    evolution_.forgetBlockAndLoopDispositions();
  }

 private:
  llvm::BranchInst* add_plain_copy() {
    BasicBlock* before = loop_.getLoopPreheader();
    BasicBlock* preheader = llvm::SplitBlock(before, before->getTerminator(), &known_.dominators, &known_.loops);
    llvm::ValueToValueMapTy copies;
    llvm::SmallVector<BasicBlock*, 16> blocks;
    llvm::cloneLoopWithPreheader(preheader, before, &loop_, copies, ".plain", &known_.loops, &known_.dominators,
                                 blocks);
    llvm::remapInstructionsInBlocks(blocks, copies);
    plain_ = llvm::cast<BasicBlock>(copies[preheader]);
    llvm::SmallVector<Loop::Edge, 8> exits;
    loop_.getExitEdges(exits);
    for (const auto& [inside, outside] : exits) {
      for (llvm::PHINode& phi : outside->phis()) {
        llvm::Value* value = phi.getIncomingValueForBlock(inside);
        llvm::Value* copy = copies.lookup(value);
        phi.addIncoming(copy != nullptr ? copy : value, llvm::cast<BasicBlock>(copies[inside]));
        evolution_.forgetLcssaPhiWithNewPredecessor(&loop_, &phi);
      }
    }
    llvm::BranchInst* entry = fork(before, llvm::ConstantInt::getTrue(before->getContext()));
    known_.dominators.recalculate(*before->getParent());
    return entry;
  }

  llvm::BranchInst* fork(BasicBlock* block, llvm::Value* condition) {
    auto* branch = llvm::BranchInst::Create(block->getSingleSuccessor(), plain_, condition);
    llvm::ReplaceInstWithInst(block->getTerminator(), branch);
    return branch;
  }

  Instruction* end_of_guards() const { return loop_.getLoopPreheader()->getTerminator(); }

  // False, with nothing done, if the tests cannot be made before the loop.
  bool guard(Tests tests) {
    llvm::erase_if(tests, [&](const Test& it) { return evolution_.isKnownPredicate(it.predicate, it.left, it.right); });
    if (tests.empty()) return true;
    Instruction* end = end_of_guards();
    llvm::SCEVExpander expander(evolution_, "guard");
    for (const Test& test : tests) {
      if (!expander.isSafeToExpandAt(test.left, end) || !expander.isSafeToExpandAt(test.right, end)) return false;
    }
    llvm::IRBuilder<> builder(end);
    llvm::SmallVector<llvm::Value*, 8> results;
    for (const Test& test : tests) {
      llvm::Value* left = expander.expandCodeFor(test.left, nullptr, end);
      llvm::Value* right = expander.expandCodeFor(test.right, nullptr, end);
      // It may be poison where the loop would not have come to use it.
      results.push_back(builder.CreateFreeze(builder.CreateICmp(test.predicate, left, right)));
    }
    llvm::Value* holds = builder.CreateAnd(results);
    BasicBlock* block = end->getParent();
    llvm::SplitBlock(block, end, &known_.dominators, &known_.loops);
    fork(block, holds)
        ->setMetadata(llvm::LLVMContext::MD_prof, llvm::MDBuilder(block->getContext()).createBranchWeights(4, 1));
    return true;
  }

  bool follow_first_pass() {
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) stores_.push_back(store);
      }
    }
    llvm::LoopBlocksRPO order(&loop_);
    order.perform(&known_.loops);
    bool may_have_left = false;
    for (BasicBlock* block : order) {
      const bool is_reached = !may_have_left && known_.dominators.dominates(block, loop_.getLoopLatch());
      for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
        if (!follow(instruction, is_reached)) return false;
      }
      if (loop_.isLoopExiting(block) && !remove_check(block)) may_have_left = true;
    }
    return true;
  }

  bool follow(Instruction& instruction, bool is_reached) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      passed_stores_.push_back(store);
      return llvm::all_of(hoisted_, [&](llvm::LoadInst* load) { return guard_apart(*store, *load); });
    }
    if (llvm::isa<llvm::PHINode, llvm::CallBase>(instruction) || !loop_.hasLoopInvariantOperands(&instruction))
      return true;
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const bool is_safe = llvm::isSafeToSpeculativelyExecute(&instruction, end_of_guards(), nullptr, &known_.dominators);
    if (!is_safe && (load == nullptr || !(is_reached || precedes_a_hoisted_field(*load)))) return true;
    if (load != nullptr) {
      const auto is_written = [&](llvm::StoreInst* store) {
        return alias(*store, *load) > llvm::AliasResult::MayAlias;
      };
      const auto is_apart = [&](llvm::StoreInst* store) { return guard_apart(*store, *load); };
      if (llvm::any_of(stores_, is_written) || !llvm::all_of(passed_stores_, is_apart)) return true;
    }
    hoist(instruction);
    return true;
  }

  // It makes a new instruction, since the expressions that were formed with the old one took it to vary, and are kept.
  void hoist(Instruction& instruction) {
    Instruction* moved = instruction.clone();
    moved->insertBefore(end_of_guards()->getIterator());
    moved->dropUBImplyingAttrsAndMetadata();
    moved->updateLocationAfterHoist();
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(moved)) hoisted_.push_back(load);
    evolution_.forgetValue(&instruction);
    instruction.replaceAllUsesWith(moved);
    instruction.eraseFromParent();
    is_stale_ = true;
  }

  // If one field of an object can be read, so can those before it.
  bool precedes_a_hoisted_field(const llvm::LoadInst& load) const {
    const auto base_and_end = [&](const llvm::LoadInst& read) {
      int64_t offset = 0;
      const llvm::Value* base = llvm::GetPointerBaseWithConstantOffset(
          read.getPointerOperand(), offset, read.getDataLayout(), /*AllowNonInbounds=*/false);
      return std::pair(base, offset < 0 ? std::nullopt : std::optional(offset + size_of(read)));
    };
    const auto [base, end] = base_and_end(load);
    return end && llvm::any_of(hoisted_, [&](const llvm::LoadInst* other) {
             return base_and_end(*other).first == base && base_and_end(*other).second >= end;
           });
  }

  static int64_t size_of(const Instruction& access) {
    return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
  }

  llvm::AliasResult alias(const llvm::StoreInst& store, const llvm::LoadInst& load) const {
    return known_.aliases.alias(llvm::MemoryLocation::get(&store), llvm::MemoryLocation::get(&load));
  }

  bool guard_apart(llvm::StoreInst& store, llvm::LoadInst& load) {
    if (alias(store, load) == llvm::AliasResult::NoAlias) return true;
    if (++overlap_tests_ > most_overlap_tests) return false;
    Sweeps sweeps = fresh_sweeps();
    const auto sweep_of = [&](llvm::Value* pointer) {
      return sweeps.of(evolution_.getLosslessPtrToIntExpr(evolution_.getSCEV(pointer)));
    };
    // Narrower addresses would wrap where the tests below do not.
    if (store.getDataLayout().getPointerSizeInBits() != 64) return false;
    const std::optional<Sweep> written = sweep_of(store.getPointerOperand());
    const std::optional<Sweep> read = sweep_of(load.getPointerOperand());
    if (!written || !read) return false;
    const auto plus = [&](const SCEV* value, int64_t bytes) {
      return evolution_.getAddExpr(value, evolution_.getConstant(value->getType(), bytes));
    };
    const SCEV* backwards = evolution_.getSMinExpr(written->travel, evolution_.getZero(written->travel->getType()));
    const SCEV* lowest = evolution_.getAddExpr(written->first, backwards);
    sweeps.tests.push_back({CmpInst::ICMP_UGE, plus(evolution_.getMinusSCEV(read->first, lowest), size_of(load) - 1),
                            plus(evolution_.getAbsExpr(written->travel, false), size_of(store) + size_of(load) - 1)});
    return guard(sweeps.tests);
  }

  Sweeps fresh_sweeps() {
    if (std::exchange(is_stale_, false)) evolution_.forgetLoop(&loop_);
    return {evolution_, loop_, last_pass_};
  }

  bool remove_check(BasicBlock* block) {
    llvm::BranchInst* branch = check_in(loop_, block);
    if (branch == nullptr) return false;
    const bool passes_if = loop_.contains(branch->getSuccessor(0));
    Sweeps sweeps = fresh_sweeps();
    if (!add_tests(branch->getCondition(), passes_if, sweeps) || !guard(sweeps.tests)) return false;
    branch->setCondition(llvm::ConstantInt::getBool(block->getContext(), passes_if));
    is_stale_ = true;
    ++removed_checks_;
    return true;
  }

  // Adds tests under which `condition` is `wanted` on every pass.
  bool add_tests(llvm::Value* condition, bool wanted, Sweeps& sweeps) const {
    const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(condition);
    if (compare == nullptr || !compare->getOperand(0)->getType()->isIntegerTy()) return false;
    CmpInst::Predicate predicate = wanted ? compare->getPredicate() : compare->getInversePredicate();
    const SCEV* index = evolution_.getSCEV(compare->getOperand(0));
    const SCEV* limit = evolution_.getSCEV(compare->getOperand(1));
    if (!evolution_.isLoopInvariant(limit, &loop_)) {
      std::swap(index, limit);
      predicate = CmpInst::getSwappedPredicate(predicate);
    }
    if (!evolution_.isLoopInvariant(limit, &loop_)) return false;
    if (evolution_.isLoopInvariant(index, &loop_)) {
      sweeps.tests.push_back({predicate, index, limit});
      return true;
    }
    // LLVM turns `i < length` into `i != length` where `i` counts up from below.
    if (predicate == CmpInst::ICMP_NE) predicate = CmpInst::ICMP_ULT;
    const std::optional<Sweep> sweep = CmpInst::isUnsigned(predicate) ? sweeps.of(index) : std::nullopt;
    if (!sweep) return false;
    // Two ends in the lower half of the range are too close for the values between them to have wrapped.
    limit = evolution_.getNoopOrZeroExtend(limit, sweep->first->getType());
    for (const SCEV* end : {sweep->first, evolution_.getAddExpr(sweep->first, sweep->travel)}) {
      sweeps.tests.push_back({predicate, end, limit});
      sweeps.tests.push_back({CmpInst::ICMP_SGE, end, evolution_.getZero(end->getType())});
    }
    return true;
  }

  Loop& loop_;
  const Analyses& known_;
  llvm::ScalarEvolution& evolution_;
  const SCEV* last_pass_;
  BasicBlock* plain_ = nullptr;  // where a guard that fails goes
  llvm::SmallVector<llvm::StoreInst*, 8> stores_;
  llvm::SmallVector<llvm::StoreInst*, 8> passed_stores_;
  llvm::SmallVector<llvm::LoadInst*, 8> hoisted_;
  size_t overlap_tests_ = 0;
  size_t removed_checks_ = 0;
  bool is_stale_ = false;  // the loop has changed since its values were last worked out
};

}  // namespace

llvm::PreservedAnalyses HoistLoopChecks::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  if (function.hasOptSize()) return llvm::PreservedAnalyses::all();
  auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  auto candidates = loops.getLoopsInPreorder();
  llvm::erase_if(candidates, [](const Loop* loop) { return !is_candidate(*loop); });
  if (candidates.empty()) return llvm::PreservedAnalyses::all();

  const Analyses known{loops, analyses.getResult<llvm::DominatorTreeAnalysis>(function),
                       analyses.getResult<llvm::ScalarEvolutionAnalysis>(function),
                       analyses.getResult<llvm::AAManager>(function)};
  for (Loop* loop : llvm::ArrayRef(candidates).take_front(most_loops)) {
    llvm::simplifyLoop(loop, &known.dominators, &loops, &known.evolution, nullptr, nullptr, false);
    if (!loop->isLoopSimplifyForm() || !loop->isInnermost()) continue;
    llvm::formLCSSA(*loop, known.dominators, &loops, &known.evolution);
    if (const SCEV* last_pass = find_last_pass(*loop, known)) FastLoop(*loop, known, last_pass).make();
  }

  analyses.invalidate(function, llvm::PreservedAnalyses::none());
  llvm::FunctionPassManager tidy;
  tidy.addPass(llvm::SimplifyCFGPass());
  tidy.addPass(llvm::EarlyCSEPass());
  tidy.addPass(llvm::InstCombinePass());
  tidy.run(function, analyses);
  return llvm::PreservedAnalyses::none();
}

}  // namespace dz::driver
