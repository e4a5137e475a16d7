// Turns items into their lowered form, from the typed trees of a program that has no errors.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/lower/ir.h"
#include "frontend/lower/shapes.h"

namespace dz::lower {

// What the lowering of every item reads. Once made it is shared between threads.
struct Lowering {
  Lowering(const Program& program, const hir::Bodies& bodies);

  const Program& program;
  const hir::Bodies& bodies;
  Store<FileId, ModuleId> module_of;
  // Which constants and statics are plain data that C++ lays down before the program starts.
  // Any other constant is built at each use, and any other static by its accessor.
  Store<declare::ConstId, uint8_t> constant_is_data;
  Store<declare::StaticId, uint8_t> static_is_data;
};

ir::Definition lower_item(const Lowering& lowering, Shapes& shapes, Item item);

// The items that a C++ declaration with this signature needs before it.
std::vector<Item> declaration_uses(const Program& program, const Signature& signature);

// Reports instantiation that keeps growing (DZ0536), or that makes too large a type (DZ0599).
// Without that, the set of a program's items is finite.
void check_growth(const Program& program, const hir::Bodies& bodies, Diagnostics& diagnostics);

}  // namespace dz::lower
