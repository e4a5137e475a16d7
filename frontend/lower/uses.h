// Collects the items that a definition needs.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "frontend/lower/item.h"

namespace dz::lower {

class Uses {
 public:
  explicit Uses(const Program& program) : program_(program) {}

  // Gives the item's index in the list.
  uint32_t add(Item item);
  Item operator[](size_t index) const { return items_[index]; }
  // The type is written in a declaration, for which forward declarations are enough.
  void name(TypeId type);
  // The type is held by value in another, whose definition must follow this one's.
  void hold(TypeId type);
  // Code has a value of the type.
  void handle(TypeId type);

  std::vector<Item> take() { return std::move(items_); }

 private:
  enum class Need : uint8_t { name, hold, handle, handle_address };
  void visit(TypeId type, Need need);

  const Program& program_;
  std::vector<Item> items_;
  llvm::SmallDenseMap<Item, uint32_t, 32> indices_;
  llvm::SmallDenseSet<uint64_t, 32> visited_;
};

}  // namespace dz::lower
