// The variables that an imported header keeps to itself, such as `static int count` or `const std::string title`.
//
// C++ gives each unit a copy of its own, and a reload is made of new units. So in a program that can be reloaded, all
// generated units share one copy, which is initialised once.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Constant;
class Module;
}  // namespace llvm

namespace dz::driver {

// `is_running` tells whether the running program has a datum already. The unit then neither defines nor initialises it.
void share_header_state(llvm::Module& unit, llvm::function_ref<bool(llvm::StringRef symbol)> is_running);

// A function that runs as its unit is loaded.
struct Initialiser {
  uint64_t priority;
  llvm::Constant* function;
  llvm::Constant* variable;  // an inline variable that it is for, or a null pointer
};

// Removes them from the unit's list.
llvm::SmallVector<Initialiser> take_initialisers(llvm::Module& unit);

}  // namespace dz::driver
