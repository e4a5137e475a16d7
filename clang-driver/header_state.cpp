#include "clang-driver/header_state.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

namespace dz::driver {
namespace {

bool is_headers_own(const llvm::GlobalVariable& variable) {
  llvm::StringRef symbol = variable.getName();
  if (!variable.hasInternalLinkage() || variable.isConstant() || !symbol.consume_front("_Z")) return false;
  // Generated code is in `namespace dz`, or in a C function. `$_` numbers a type within one unit.
  symbol.consume_front("GV");
  const bool is_in_c_function = symbol.size() > 1 && symbol[0] == 'Z' && llvm::isDigit(symbol[1]);
  return !is_in_c_function && !symbol.contains("N2dz") && !symbol.contains("NK2dz") && !symbol.contains("$_");
}

// A guard, or a temporary that a reference keeps, belongs to the variable that it is named after.
const llvm::GlobalVariable* owner_of(const llvm::GlobalVariable* variable) {
  llvm::StringRef name = variable->getName();
  if (!name.consume_front("_ZGV") && !(name.consume_front("_ZGR") && name.consume_back("_"))) return variable;
  const llvm::GlobalVariable* owner = variable->getParent()->getNamedGlobal(("_Z" + name).str());
  return owner != nullptr ? owner : variable;
}

std::string digest_of(llvm::StringRef text) { return llvm::utohexstr(llvm::xxh3_64bits(text)); }

// Two headers may use one name, so the place of the declaration is part of the symbol.
std::string shared_symbol(const llvm::GlobalVariable& variable) {
  std::string place = std::to_string(variable.getDataLayout().getTypeAllocSize(variable.getValueType()));
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> descriptions;
  owner_of(&variable)->getDebugInfo(descriptions);
  if (!descriptions.empty()) {
    const llvm::DIGlobalVariable& declared = *descriptions.front()->getVariable();
    // A header's path depends on how it was reached, and its checksum does not.
    const auto checksum = declared.getFile() != nullptr ? declared.getFile()->getChecksum() : std::nullopt;
    place +=
        (":" + (checksum ? checksum->Value : declared.getFilename()) + ":" + llvm::Twine(declared.getLine())).str();
  }
  return (variable.getName() + "." + digest_of(place)).str();
}

void share(llvm::GlobalVariable& variable) {
  variable.setLinkage(llvm::GlobalValue::WeakODRLinkage);
  variable.setComdat(variable.getParent()->getOrInsertComdat(variable.getName()));
  // The system's loader finds a thread-local by name.
  if (variable.isThreadLocal()) {
    variable.setDSOLocal(false);
  } else {
    variable.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

void declare_only(llvm::GlobalVariable& variable) {
  variable.setInitializer(nullptr);
  variable.setComdat(nullptr);
  variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  variable.clearMetadata();
}

void run_once(llvm::Function& function, const std::string& flag_symbol, bool for_each_thread) {
  llvm::IRBuilder<> code(function.getContext());
  auto* flag = new llvm::GlobalVariable(*function.getParent(), code.getInt8Ty(), false,
                                        llvm::GlobalValue::WeakODRLinkage, code.getInt8(0), flag_symbol);
  flag->setThreadLocal(for_each_thread);
  share(*flag);
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::BasicBlock* body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  llvm::BasicBlock* done = llvm::BasicBlock::Create(function.getContext(), "", &function);
  entry.getTerminator()->eraseFromParent();
  code.SetInsertPoint(&entry);
  llvm::Value* address = for_each_thread ? code.CreateThreadLocalAddress(flag) : static_cast<llvm::Value*>(flag);
  llvm::Value* has_run = code.CreateIsNotNull(code.CreateLoad(code.getInt8Ty(), address));
  code.CreateStore(code.getInt8(1), address);
  code.CreateCondBr(has_run, done, body);
  code.SetInsertPoint(done);
  code.CreateRetVoid();
}

class Sharing {
 public:
  Sharing(llvm::Module& unit, llvm::function_ref<bool(llvm::StringRef)> is_running)
      : unit_(unit), is_running_(is_running) {}

  void run() {
    // All are named before any is renamed, since owners are found by name.
    llvm::SmallVector<std::pair<llvm::GlobalVariable*, std::string>> symbols;
    for (llvm::GlobalVariable& variable : unit_.globals()) {
      if (is_headers_own(variable)) symbols.emplace_back(&variable, shared_symbol(variable));
    }
    for (const auto& [variable, symbol] : symbols) {
      variable->setName(symbol);
      share(*variable);
      shared_.insert(variable);
      if (is_running_(symbol)) declare_only(*variable);
    }
    if (llvm::Function* of_thread = unit_.getFunction("__tls_init")) guard_calls_of(*of_thread, true);
    for (const Initialiser& initialiser : take_initialisers(unit_)) {
      auto* function = llvm::dyn_cast<llvm::Function>(initialiser.function);
      if (function == nullptr || !function->hasLocalLinkage() || is_needed(*function, *initialiser.variable)) {
        llvm::appendToGlobalCtors(unit_,
                                  llvm::cast<llvm::Function>(initialiser.function->stripPointerCastsAndAliases()),
                                  static_cast<int>(initialiser.priority), initialiser.variable);
      } else {
        erase_if_unused(*function);
      }
    }
  }

 private:
  static void erase_if_unused(llvm::Function& function) {
    function.removeDeadConstantUsers();
    if (function.use_empty()) function.eraseFromParent();
  }

  bool is_needed(llvm::Function& initialiser, const llvm::Constant& variable) {
    if (!variable.isNullValue()) return !is_running_(variable.getName());
    if (!initialiser.getName().starts_with("_GLOBAL__")) return true;
    guard_calls_of(initialiser, false);
    return initialiser.getInstructionCount() > 1;
  }

  // Clang writes a function for each variable, and one for the unit that calls them in order.
  void guard_calls_of(llvm::Function& caller, bool for_each_thread) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(caller))) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || !callee->getName().starts_with("__cxx_global_var_init")) continue;
      const std::string flag = flag_of(*callee);
      if (flag.empty()) continue;
      if (is_running_(flag)) {
        instruction.eraseFromParent();
        erase_if_unused(*callee);
      } else {
        run_once(*callee, flag, for_each_thread);
      }
    }
  }

  // Its own name is a number within the unit, so it is known by the shared variables that it mentions, if any.
  std::string flag_of(const llvm::Function& initialiser) {
    std::set<llvm::StringRef> mentioned;
    for (const llvm::Instruction& instruction : llvm::instructions(initialiser)) {
      for (const llvm::Value* operand : instruction.operand_values()) {
        const llvm::Value* base = operand->stripInBoundsOffsets();
        if (shared_.contains(base)) mentioned.insert(base->getName());
      }
    }
    if (mentioned.empty()) return "";
    const std::string digest = digest_of(llvm::join(mentioned, " "));
    return "dz.once." + digest + "." + std::to_string(flag_counts_[digest]++);
  }

  llvm::Module& unit_;
  llvm::function_ref<bool(llvm::StringRef)> is_running_;
  llvm::DenseSet<const llvm::Value*> shared_;
  llvm::StringMap<unsigned> flag_counts_;
};

}  // namespace

void share_header_state(llvm::Module& unit, llvm::function_ref<bool(llvm::StringRef)> is_running) {
  Sharing(unit, is_running).run();
}

llvm::SmallVector<Initialiser> take_initialisers(llvm::Module& unit) {
  llvm::SmallVector<Initialiser> initialisers;
  llvm::GlobalVariable* list = unit.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return initialisers;
  for (const llvm::Value* operand : list->getInitializer()->operand_values()) {
    const auto* entry = llvm::cast<llvm::Constant>(operand);
    initialisers.push_back({llvm::cast<llvm::ConstantInt>(entry->getAggregateElement(0U))->getZExtValue(),
                            entry->getAggregateElement(1U), entry->getAggregateElement(2U)});
  }
  list->eraseFromParent();
  return initialisers;
}

}  // namespace dz::driver
