// Makes the debug information of generated code speak of Dazzle's variables, not of the C++'s.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace dz::driver {

// In functions from a `.dz` file: gives locals their own names, hides temporaries, and adds `self` beside `this`.
void add_debug_names_pass(llvm::PassBuilder& builder);

}  // namespace dz::driver
