// Keeps a debug build's temporaries in registers, and every variable of the program's own where a debugger finds it.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "clang-driver/passes.h"

namespace dz::driver {
namespace {

using Slots = llvm::SmallVector<llvm::AllocaInst*, 32>;

bool is_of_std(const llvm::Function& function) {
  return function.getName().starts_with("_ZN2dz3std") || function.getName().starts_with("_ZNK2dz3std");
}

// `std` keeps its lines but not its variables, whose descriptions this takes off.
bool stays_visible(llvm::AllocaInst& slot) {
  const auto records = llvm::findDVRDeclares(&slot);
  if (records.empty()) return false;
  // Without `#line` directives it is the C++ that is being debugged, and all its variables matter.
  if (!is_of_std(*slot.getFunction()) || !records.front()->getVariable()->getFilename().ends_with(".dz")) return true;
  for (llvm::DbgVariableRecord* record : records) record->eraseFromParent();
  return false;
}

// Whether the slot is only read, written and copied, in whole or in part.
bool can_be_split(const llvm::Value& address) {
  return llvm::all_of(address.users(), [&](const llvm::User* user) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return store->getValueOperand() != &address;
    if (const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return part->hasAllConstantIndices() && can_be_split(*part);
    return llvm::isa<llvm::LoadInst, llvm::MemIntrinsic>(user);
  });
}

// Leaves in `slots` those that could not be promoted. Promoting one that held another's address may free that other.
void promote_scalars(llvm::Function& function, Slots& slots, llvm::FunctionAnalysisManager& analyses) {
  for (;;) {
    auto* const rest = std::ranges::stable_partition(slots, llvm::isAllocaPromotable).begin();
    if (rest == slots.begin()) return;
    llvm::PromoteMemToReg({slots.begin(), rest}, analyses.getResult<llvm::DominatorTreeAnalysis>(function));
    slots.erase(slots.begin(), rest);
  }
}

// SROA leaves alone a slot whose address is taken as an integer.
void split_all_but(llvm::Function& function, const Slots& kept, llvm::FunctionAnalysisManager& analyses) {
  llvm::SmallVector<llvm::Instruction*, 32> pins;
  for (llvm::AllocaInst* slot : kept) {
    pins.push_back(new llvm::PtrToIntInst(slot, function.getDataLayout().getIntPtrType(slot->getType()), "",
                                          std::next(slot->getIterator())));
  }
  llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(function, analyses);
  for (llvm::Instruction* pin : pins) pin->eraseFromParent();
}

}  // namespace

llvm::PreservedAnalyses PromoteTemporaries::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  Slots kept;
  Slots temporaries;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      (stays_visible(*slot) ? kept : temporaries).push_back(slot);
  }
  promote_scalars(function, temporaries, analyses);
  const size_t visible_count = kept.size();
  llvm::copy_if(temporaries, std::back_inserter(kept), [](llvm::AllocaInst* slot) { return !can_be_split(*slot); });
  if (kept.size() - visible_count < temporaries.size()) split_all_but(function, kept, analyses);
  return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

}  // namespace dz::driver
