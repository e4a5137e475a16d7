// Turns items into their lowered form, from the typed trees of a program that has no errors.
#pragma once

#include "frontend/check/bodies.h"
#include "frontend/lower/ir.h"
#include "frontend/lower/shapes.h"

namespace dz::lower {

// The functions that are compiled besides the program's own. With either, the entry is a harness that runs one.
struct Cases {
  bool tests = false;
  bool benchmarks = false;

  bool any() const { return tests || benchmarks; }
  bool include(const declare::Function& function) const {
    return function.module != ModuleId::std && ((tests && function.is_test) || (benchmarks && function.is_bench));
  }
};

// What the lowering of every item reads. Once made it is shared between threads.
struct Lowering {
  Lowering(const Program& program, const check::Bodies& bodies, Cases cases);

  const Program& program;
  const check::Bodies& bodies;
  const Cases cases;
  const bool is_debug;
  Store<FileId, ModuleId> module_of;
  // Which constants and statics are plain data that C++ lays down before the program starts.
  // Any other constant is built at each use, and any other static by its accessor.
  Store<declare::ConstId, uint8_t> constant_is_data;
  Store<declare::StaticId, uint8_t> static_is_data;
};

struct Roots {
  std::vector<Item> of_std;
  std::vector<Item> of_program;
};
// The items that some files always define, each file's in declaration order, and then those of the whole program.
Roots find_roots(const Lowering& lowering, llvm::function_ref<bool(FileId)> is_wanted);
// `declaration` is the one that the root is named after.
FileId file_of_root(const Program& program, Item root, const declare::Declaration* declaration);

ir::Definition lower_item(const Lowering& lowering, Shapes& shapes, Item item);

// The items that a C++ declaration with this signature needs before it.
std::vector<Item> declaration_uses(const Program& program, const Signature& signature);

// Tells `found` of each wanted file whose generic code could make instantiation endless.
void find_growing_files(const Program& program, const check::Bodies& bodies, llvm::function_ref<bool(FileId)> is_wanted,
                        llvm::function_ref<void(FileId)> found);
// For a program that has such a file. Reports instantiation from the wanted files that keeps growing (DZ0536), or that
// makes too large a type (DZ0599). Without that, the set of a program's items is finite.
void check_growth(const Program& program, const check::Bodies& bodies, llvm::function_ref<bool(FileId)> is_wanted,
                  Diagnostics& diagnostics);

}  // namespace dz::lower
