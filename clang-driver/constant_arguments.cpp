// Passes constant structs from constant data. It reads the code just as Clang writes it for `T{a, b}`.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "clang-driver/passes.h"

namespace dz::driver {
namespace {

// The constant that is stored through `address`, if that is its only use.
llvm::Constant* stored_through(llvm::GetElementPtrInst& address) {
  auto* store = address.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(address.user_back()) : nullptr;
  auto* value =
      store != nullptr && store->isSimple() ? llvm::dyn_cast<llvm::Constant>(store->getValueOperand()) : nullptr;
  const bool fits = value != nullptr && value->getType() == address.getResultElementType();
  return fits && !value->isThreadDependent() && !value->isDLLImportDependent() ? value : nullptr;
}

// The value of a temporary that has one constant stored in each field, and whose only other use is `argument`.
llvm::Constant* value_of(llvm::AllocaInst& slot, const llvm::Use& argument) {
  auto* type = llvm::dyn_cast<llvm::StructType>(slot.getAllocatedType());
  if (type == nullptr) return nullptr;
  llvm::SmallVector<llvm::Constant*, 8> fields(type->getNumElements());
  for (const llvm::Use& use : slot.uses()) {
    if (&use == &argument || llvm::isa<llvm::LifetimeIntrinsic>(use.getUser())) continue;
    auto* field = llvm::dyn_cast<llvm::GetElementPtrInst>(use.getUser());
    if (field == nullptr || field->getSourceElementType() != type || field->getNumIndices() != 2 ||
        !field->hasAllConstantIndices() || !llvm::cast<llvm::Constant>(field->getOperand(1))->isNullValue()) {
      return nullptr;
    }
    llvm::Constant*& value = fields[llvm::cast<llvm::ConstantInt>(field->getOperand(2))->getZExtValue()];
    if (value != nullptr) return nullptr;
    value = stored_through(*field);
    if (value == nullptr) return nullptr;
  }
  return llvm::is_contained(fields, nullptr) ? nullptr : llvm::ConstantStruct::get(type, fields);
}

void share_arguments(llvm::CallBase& call) {
  for (llvm::Use& argument : call.args()) {
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(argument);
    if (slot == nullptr || !call.isByValArgument(call.getArgOperandNo(&argument))) continue;
    llvm::Constant* value = value_of(*slot, argument);
    if (value == nullptr) continue;
    auto* data = new llvm::GlobalVariable(*call.getModule(), value->getType(), /*isConstant=*/true,
                                          llvm::GlobalValue::PrivateLinkage, value, "argument");
    data->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    data->setAlignment(slot->getAlign());
    argument.set(data);
  }
}

}  // namespace

llvm::PreservedAnalyses ShareConstantArguments::run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) share_arguments(*call);
    }
  }
  return llvm::PreservedAnalyses::none();
}

}  // namespace dz::driver
