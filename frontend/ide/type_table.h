// Copies a program's types into an interface, numbered in the order in which they are first asked for.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/declare/program.h"
#include "frontend/ide/interface.h"

namespace dz::ide {

class TypeTable {
 public:
  TypeTable(const declare::Program& program, Store<TypeIndex, Type>& types) : program_(program), types_(types) {}

  TypeIndex add(declare::TypeId id);
  std::vector<TypeIndex> add(llvm::ArrayRef<declare::TypeId> ids);

 private:
  const declare::Program& program_;
  Store<TypeIndex, Type>& types_;
  llvm::DenseMap<declare::TypeId, TypeIndex> indices_;
};

// What declares a struct, union, enum or trait type, else null. For a payload or a `Kind` it is the union.
const declare::Declaration* declaration_of(const declare::Program& program, declare::TypeId id);

}  // namespace dz::ide
