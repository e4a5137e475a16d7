// Splits the wide loads of small copies from the stack. The new loads are volatile, so that nothing joins them again.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "clang-driver/passes.h"

namespace dz::driver {
namespace {

constexpr uint64_t word_bytes = 8;
constexpr uint64_t most_words = 8;

struct Place {
  llvm::Value* address;
  llvm::Align align;
};

// Less aligned data has no words in it.
bool suits(Place from, uint64_t bytes) {
  return bytes > word_bytes && bytes <= most_words * word_bytes && bytes % word_bytes == 0 &&
         from.align >= word_bytes && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(from.address));
}

// The stores stay wide, so that a later load of either width can be served from them.
void copy_words(llvm::Instruction& read, Place from, llvm::Instruction& write, Place to, uint64_t bytes) {
  llvm::IRBuilder<> reader(&read);
  llvm::IRBuilder<> writer(&write);
  const auto word_at = [&](uint64_t at) -> llvm::Value* {
    llvm::Value* source = reader.CreateConstInBoundsGEP1_64(reader.getInt8Ty(), from.address, at);
    return reader.CreateAlignedLoad(reader.getInt64Ty(), source, llvm::Align(word_bytes), /*isVolatile=*/true);
  };
  for (uint64_t at = 0; at < bytes; at += 2 * word_bytes) {
    llvm::Value* value = word_at(at);
    if (at + word_bytes < bytes) {
      value = reader.CreateInsertElement(llvm::FixedVectorType::get(value->getType(), 2), value, uint64_t{0});
      value = reader.CreateInsertElement(value, word_at(at + word_bytes), 1);
    }
    llvm::Value* target = writer.CreateConstInBoundsGEP1_64(writer.getInt8Ty(), to.address, at);
    writer.CreateAlignedStore(value, target, llvm::commonAlignment(to.align, at));
  }
}

void split(llvm::MemCpyInst& copy) {
  const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  const Place from{copy.getRawSource(), copy.getSourceAlign().valueOrOne()};
  if (bytes == nullptr || copy.isVolatile() || !suits(from, bytes->getZExtValue())) return;
  copy_words(copy, from, copy, {copy.getRawDest(), copy.getDestAlign().valueOrOne()}, bytes->getZExtValue());
  copy.eraseFromParent();
}

// The vectoriser makes such a pair from the moves of neighbouring fields.
void split(llvm::StoreInst& store) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(store.getValueOperand());
  if (load == nullptr || !load->hasOneUse() || !load->isSimple() || !store.isSimple()) return;
  const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(load->getType());
  const Place from{load->getPointerOperand(), load->getAlign()};
  const uint64_t bytes = 2 * word_bytes;
  if (type == nullptr || type->getNumElements() != 2 ||
      load->getDataLayout().getTypeStoreSize(load->getType()) != bytes || !suits(from, bytes)) {
    return;
  }
  copy_words(*load, from, store, {store.getPointerOperand(), store.getAlign()}, bytes);
  store.eraseFromParent();
  load->eraseFromParent();
}

}  // namespace

llvm::PreservedAnalyses CopyByWords::run(llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  if (function.hasOptSize() || function.getDataLayout().getPointerSize() != word_bytes)
    return llvm::PreservedAnalyses::all();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction)) {
      split(*copy);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      split(*store);
    }
  }
  return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

}  // namespace dz::driver
