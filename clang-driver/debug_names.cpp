#include "clang-driver/debug_names.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include "frontend/emit/source_names.h"

namespace dz::driver {
namespace {

bool is_from_dazzle(const llvm::DIScope* scope) { return scope != nullptr && scope->getFilename().ends_with(".dz"); }

bool is_made_up(const llvm::DIVariable& variable) {
  return variable.getName().starts_with("dz_") && !emit::source_name(variable.getName());
}

// Whether its name changed.
bool rename(llvm::DILocalVariable& variable) {
  constexpr unsigned name_operand = 1;
  if (!variable.getName().contains('_')) return false;
  const std::optional<std::string> name = emit::source_name(variable.getName());
  if (!name || *name == variable.getName()) return false;
  variable.replaceOperandWith(name_operand, llvm::MDString::get(variable.getContext(), *name));
  return true;
}

// `this` stays, since it is through it that a debugger finds a field by its bare name.
void add_self(llvm::DbgVariableRecord& this_record) {
  const llvm::DILocalVariable& pointer = *this_record.getVariable();
  llvm::DbgVariableRecord* record = this_record.clone();
  record->setVariable(llvm::DILocalVariable::get(pointer.getContext(), pointer.getScope(), "self", /*File=*/nullptr,
                                                 /*Line=*/0, pointer.getType(), /*Arg=*/0, llvm::DINode::FlagZero,
                                                 /*AlignInBits=*/0, /*Annotations=*/nullptr));
  record->insertBefore(&this_record);
}

// A local may hide a parameter, and one from a macro may share a name, in a single C++ scope. It gets a scope of its
// own, which starts on the line after it.
void give_own_scope(llvm::Function& function, llvm::DbgVariableRecord& record) {
  llvm::DILocalVariable& variable = *record.getVariable();
  constexpr unsigned variable_scope_operand = 0;
  constexpr unsigned block_scope_operand = 1;
  llvm::LLVMContext& context = function.getContext();
  llvm::DILocalScope* outer = variable.getScope()->getNonLexicalBlockFileScope();
  auto* own = llvm::DILexicalBlock::getDistinct(context, outer, variable.getFile(), variable.getLine(), 0);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::DILocation* at = instruction.getDebugLoc();
    if (at == nullptr || at->getLine() <= variable.getLine()) continue;
    if (at->getScope()->getNonLexicalBlockFileScope() == outer) {
      instruction.setDebugLoc(llvm::DILocation::get(context, at->getLine(), at->getColumn(), own));
      continue;
    }
    auto* block = llvm::dyn_cast<llvm::DILexicalBlockBase>(at->getScope());
    while (block != nullptr && block != own && block->getScope()->getNonLexicalBlockFileScope() != outer)
      block = llvm::dyn_cast<llvm::DILexicalBlockBase>(block->getScope());
    if (block != nullptr && block != own && block->isDistinct()) block->replaceOperandWith(block_scope_operand, own);
  }
  variable.replaceOperandWith(variable_scope_operand, own);
  record.setDebugLoc(llvm::DILocation::get(context, variable.getLine(), 0, own));
}

// `variable_of` gives the variable that an element of the list describes, or null.
template <class List, class VariableOf>
llvm::MDTuple* without_made_up(llvm::LLVMContext& context, List list, VariableOf variable_of) {
  llvm::SmallVector<llvm::Metadata*, 16> kept;
  for (auto* element : list) {
    const llvm::DIVariable* variable = variable_of(element);
    if (variable == nullptr || !is_made_up(*variable)) kept.push_back(element);
  }
  return llvm::MDTuple::get(context, kept);
}

void name_locals(llvm::Function& function, llvm::DISubprogram& subprogram) {
  const bool is_lambda = subprogram.getName() == "operator()";
  llvm::SmallVector<const llvm::DILocalVariable*, 16> earlier;

  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (llvm::DbgVariableRecord& record :
         llvm::make_early_inc_range(llvm::filterDbgVars(instruction.getDbgRecordRange()))) {
      llvm::DILocalVariable& variable = *record.getVariable();
      if (is_made_up(variable)) {
        record.eraseFromParent();
      } else if (!variable.isObjectPointer()) {
        const auto has_same_name = [&](const llvm::DILocalVariable* other) {
          return other->getName() == variable.getName() &&
                 other->getScope()->getNonLexicalBlockFileScope() == variable.getScope()->getNonLexicalBlockFileScope();
        };
        if (rename(variable) && llvm::any_of(earlier, has_same_name)) give_own_scope(function, record);
        earlier.push_back(&variable);

      } else if (!is_lambda) {
        add_self(record);
      }
    }
  }
  // An optimised function lists its variables, so that those with no place are still shown.
  if (subprogram.getRetainedNodes().empty()) return;
  subprogram.replaceRetainedNodes(without_made_up(function.getContext(), subprogram.getRetainedNodes(),
                                                  [](auto* node) { return llvm::dyn_cast<llvm::DIVariable>(node); }));
}

struct DebugNames : llvm::PassInfoMixin<DebugNames> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
    bool is_generated = false;
    for (llvm::Function& function : module) {
      if (function.isDeclaration() || !is_from_dazzle(function.getSubprogram())) continue;
      is_generated = true;
      name_locals(function, *function.getSubprogram());
    }
    for (llvm::DICompileUnit* unit : module.debug_compile_units()) {
      if (!is_generated) break;
      unit->replaceGlobalVariables(without_made_up(module.getContext(), unit->getGlobalVariables(), [](auto* global) {
        const llvm::DIVariable* variable = global->getVariable();
        return llvm::isa_and_present<llvm::DILocalScope>(variable->getScope()) ? variable : nullptr;
      }));
    }
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name
};

}  // namespace

void add_debug_names_pass(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) { passes.addPass(DebugNames()); });
}

}  // namespace dz::driver
