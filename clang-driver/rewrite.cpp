#include "clang-driver/rewrite.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>

#include "clang-driver/header_state.h"

namespace dz::driver {
namespace {

// The symbols by which the program finds the parts of a reload.
constexpr llvm::StringLiteral own_prefix = "dz_hot_";

template <class Range>
auto snapshot(Range&& values) {
  return llvm::to_vector(llvm::make_pointer_range(values));
}

// Constant data goes on pointing at the static itself.
void reach_through(llvm::GlobalVariable& variable, llvm::Constant* cell) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Instruction*, llvm::Value*> loaded_before;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) continue;
    if (auto* join = llvm::dyn_cast<llvm::PHINode>(user)) user = join->getIncomingBlock(use)->getTerminator();
    llvm::Value*& address = loaded_before[user];
    if (address == nullptr) {
      auto* load = new llvm::LoadInst(variable.getType(), cell, "", user->getIterator());
      load->setDebugLoc(user->getDebugLoc());
      load->setNoSanitizeMetadata();
      address = load;
    }
    use.set(address);
  }
}

void give_entry(llvm::Function& function) {
  function.addFnAttr("patchable-function-prefix", "8");
  function.addFnAttr("patchable-function-entry", "8");
  function.setAlignment(llvm::Align(16));
  function.eraseMetadata(llvm::LLVMContext::MD_func_sanitize);  // it would stand between the two
}

// The address sanitizer would make it larger, and then object to its being copied.
void keep_exact_size(llvm::GlobalVariable& variable) {
  llvm::GlobalValue::SanitizerMetadata exemption;
  exemption.NoAddress = 1;
  if (variable.isConstant() && !variable.isDeclaration()) variable.setSanitizerMetadata(exemption);
}

void hide(llvm::GlobalValue& value) { value.setVisibility(llvm::GlobalValue::HiddenVisibility); }

void make_local(llvm::GlobalValue& value) {
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
  value.setLinkage(llvm::GlobalValue::InternalLinkage);
}

class Reload {
 public:
  Reload(llvm::Module& unit, Places& places, bool replaces) : unit_(unit), places_(places), replaces_(replaces) {}

  void run() {
    share_header_state(unit_, [&](llvm::StringRef symbol) { return places_.find(symbol).has_value(); });
    // An earlier library has parts of the same names, and the loader must not put those in their place.
    for (llvm::GlobalValue& value : unit_.global_values()) {
      if (value.getName().starts_with(own_prefix) && !value.hasLocalLinkage()) hide(value);
    }
    for (llvm::GlobalAlias* alias : snapshot(unit_.aliases())) place_function(*alias, true);
    for (llvm::Function* function : snapshot(unit_.functions())) {
      if (!function->isIntrinsic()) place_function(*function, function->hasAddressTaken());
    }
    llvm::SmallVector<llvm::GlobalVariable*> constants;
    for (llvm::GlobalVariable* variable : snapshot(unit_.globals())) {
      if (variable->getName().starts_with("llvm.") || variable->getName().starts_with(own_prefix)) continue;
      keep_exact_size(*variable);
      if (is_known_by_contents(*variable)) {
        constants.push_back(variable);
      } else {
        place_variable(*variable);
      }
    }
    unplaced_.insert_range(constants);
    for (llvm::GlobalVariable* constant : constants) place_constant(constant);
    for (const Initialiser& initialiser : take_initialisers(unit_)) postpone(initialiser);
  }

 private:
  // The system's loader would run it before the constants are in their places.
  void postpone(const Initialiser& initialiser) {
    llvm::IRBuilder<> code(unit_.getContext());
    llvm::FunctionType* type = llvm::FunctionType::get(code.getVoidTy(), false);
    // Addresses take 48 bits, and each that is reserved is higher than the last.
    const uint64_t rank = (initialiser.priority << 48U) | places_.zeros(1, 1);
    llvm::Function* caller = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage,
                                                    call_prefix + llvm::utohexstr(rank) + ".", unit_);
    code.SetInsertPoint(llvm::BasicBlock::Create(unit_.getContext(), "", caller));
    code.CreateCall(type, initialiser.function);
    code.CreateRetVoid();
  }

  llvm::Constant* pointer(uint64_t address) const {
    llvm::LLVMContext& context = unit_.getContext();
    return llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), address),
                                           llvm::PointerType::getUnqual(context));
  }

  void move_uses(llvm::GlobalValue& value, uint64_t address) const {
    value.replaceUsesWithIf(pointer(address),
                            [](const llvm::Use& use) { return !llvm::isa<llvm::GlobalAlias>(use.getUser()); });
  }

  uint64_t size_of(const llvm::GlobalVariable& variable) const {
    return unit_.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  uint64_t align_of(const llvm::GlobalVariable& variable) const {
    return unit_.getDataLayout().getPreferredAlign(&variable).value();
  }

  void place_function(llvm::GlobalValue& function, bool has_address) {
    const llvm::StringRef symbol = function.getName();
    if (symbol.starts_with(own_prefix)) return;
    const bool is_generated = places_.is_generated(symbol);
    // An inline function needs no entry, since whatever calls it has a copy.
    const bool is_own = !function.isDeclaration() &&
                        (function.hasLocalLinkage() || !replaces_ || (function.hasLinkOnceLinkage() && !has_address));
    if (is_own && (is_generated || function.hasLocalLinkage())) {
      if (!is_generated && has_address) places_.keep_loaded();
      make_local(function);
    } else if (is_generated) {
      move_uses(function, places_.entry(symbol));
      if (function.isDeclaration()) return;
      places_.defines(symbol, function.hasLinkOnceLinkage());
      if (function.hasLinkOnceLinkage()) function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
      hide(function);
    } else {
      place_foreign(function, has_address);
    }
  }

  // The running program's own comes first.
  void place_foreign(llvm::GlobalValue& value, bool may_be_pointed_at) {
    if (const std::optional<uint64_t> address = places_.find(value.getName())) {
      move_uses(value, *address);
      if (!value.isDeclaration()) make_local(value);
    } else if (!value.isDeclaration() && may_be_pointed_at) {
      places_.keep_loaded();
      if (llvm::isa<llvm::GlobalVariable>(value)) places_.defines(value.getName(), false);
    }
  }

  bool is_known_by_contents(const llvm::GlobalVariable& variable) const {
    if (!variable.isConstant() || variable.isDeclaration() || variable.isThreadLocal()) return false;
    const llvm::StringRef symbol = variable.getName();
    return variable.hasLocalLinkage() ||
           (variable.hasLinkOnceLinkage() && places_.is_generated(symbol) && !symbol.starts_with("_ZTV"));
  }

  void place_variable(llvm::GlobalVariable& variable) {
    const std::string symbol = variable.getName().str();
    if (variable.isThreadLocal()) {
      if (places_.is_static(symbol)) variable.setName(places_.thread_local_symbol(symbol));
      if (variable.isDeclaration()) return;
      places_.keep_loaded();
      if (!variable.hasLocalLinkage() && !places_.is_generated(symbol)) places_.share_symbols();
    } else if (variable.hasLocalLinkage()) {
      // What is private belongs to a sanitizer. Otherwise it is a constant that needs code, or is not shared.
      if (places_.is_generated(symbol) && variable.getInitializer()->isNullValue()) {
        move_uses(variable, places_.zeros(size_of(variable), align_of(variable)));
      } else if (!variable.hasPrivateLinkage()) {
        places_.keep_loaded();
      }
    } else if (places_.is_generated(symbol)) {
      place_generated(variable, symbol);
    } else {
      place_foreign(variable, true);
    }
  }

  void place_generated(llvm::GlobalVariable& variable, llvm::StringRef symbol) {
    if (places_.is_static(symbol)) reach_through(variable, pointer(places_.cell(symbol)));
    if (const std::optional<uint64_t> address = places_.find(symbol)) {
      move_uses(variable, *address);
    } else {
      hide(variable);
    }
    if (variable.isDeclaration()) return;
    if (!replaces_) {
      make_local(variable);
      return;
    }
    if (variable.hasLinkOnceLinkage()) variable.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    hide(variable);
    places_.defines(symbol, false);
  }

  // After those that it points at, whose addresses are part of its contents.
  void place_constant(llvm::GlobalVariable* constant) {
    if (!unplaced_.erase(constant)) return;
    place_constants_in(constant->getInitializer());
    std::string contents;
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(constant->getInitializer())) {
      contents = data->getRawDataValues();
    } else {
      llvm::raw_string_ostream(contents) << *constant->getInitializer();
    }
    const uint64_t address = places_.constant(contents, constant->getInitializer()->needsRelocation(),
                                              size_of(*constant), align_of(*constant));
    move_uses(*constant, address);
    make_local(*constant);
    constant->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
    constant->setName(copy_prefix + llvm::utohexstr(address) + ".");
  }

  // Placing one rewrites the constants that hold it, so they are all found first.
  void place_constants_in(llvm::Constant* value) {
    llvm::SmallSetVector<llvm::Constant*, 8> parts;
    parts.insert(value);
    llvm::SmallVector<llvm::GlobalVariable*> variables;
    for (size_t next = 0; next < parts.size(); ++next) {
      if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(parts[next])) variables.push_back(variable);
      if (llvm::isa<llvm::GlobalValue>(parts[next])) continue;
      for (llvm::Value* operand : parts[next]->operand_values()) parts.insert(llvm::cast<llvm::Constant>(operand));
    }
    for (llvm::GlobalVariable* variable : variables) place_constant(variable);
  }

  llvm::Module& unit_;
  Places& places_;
  const bool replaces_;
  llvm::DenseSet<llvm::GlobalVariable*> unplaced_;
};

struct RewritePass : llvm::PassInfoMixin<RewritePass> {
  Rewrite rewrite;

  llvm::PreservedAnalyses run(llvm::Module& unit, llvm::ModuleAnalysisManager& /*analyses*/) const {
    rewrite(unit);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name
};

}  // namespace

std::function<void(llvm::PassBuilder&)> adding_pass(Rewrite rewrite) {
  return [rewrite = std::move(rewrite)](llvm::PassBuilder& builder) {
    builder.registerOptimizerEarlyEPCallback(
        [&](llvm::ModulePassManager& passes, llvm::OptimizationLevel, llvm::ThinOrFullLTOPhase) {
          passes.addPass(RewritePass{{}, rewrite});
        });
  };
}

Rewrite rewrite_for_program(std::function<bool(llvm::StringRef)> is_static) {
  return [is_static = std::move(is_static)](llvm::Module& unit) {
    share_header_state(unit, [](llvm::StringRef) { return false; });
    for (llvm::Function& function : unit) {
      if (!function.isDeclaration() && !function.hasLocalLinkage()) give_entry(function);
    }
    for (llvm::GlobalVariable* variable : snapshot(unit.globals())) {
      if (!variable->hasLocalLinkage()) keep_exact_size(*variable);
      if (variable->isThreadLocal() || !is_static(variable->getName())) continue;
      auto* cell =
          new llvm::GlobalVariable(unit, variable->getType(), false, llvm::GlobalValue::ExternalLinkage,
                                   variable->isDeclaration() ? nullptr : variable, variable->getName() + cell_suffix);
      cell->setAlignment(llvm::Align(8));
      hide(*cell);
      reach_through(*variable, cell);
    }
  };
}

void rewrite_for_reload(llvm::Module& unit, Places& places, bool replaces) { Reload(unit, places, replaces).run(); }

llvm::StringRef name_of(const llvm::Module& unit) { return unit.getSourceFileName(); }

}  // namespace dz::driver
