// How far an edit reaches: the names whose meaning it may have changed.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/base/input.h"
#include "frontend/records/outline.h"

namespace dz::records {

struct ModuleItem {
  ModuleId module;
  const OutlineItem* item;
};

// Adds the items that are in only one of two outlines of a file.
void add_differences(ModuleId module, const Outline& before, const Outline& after, std::vector<ModuleItem>& changed);

// For each of a program's items, the names by which other code reaches it.
std::vector<NameSet> names_that_reach(llvm::ArrayRef<ModuleItem> all);

class Reach {
 public:
  // `changed` are the items that were added or removed, and `all` those that the program now has.
  Reach(llvm::ArrayRef<ModuleItem> changed, llvm::ArrayRef<ModuleItem> all);

  bool touches(ModuleId module, const NameSet& mentions) const;

 private:
  // The most upstream module in which each name changed. Modules before it cannot see that.
  llvm::DenseMap<NameHash, ModuleId> changed_from_;
};

}  // namespace dz::records
