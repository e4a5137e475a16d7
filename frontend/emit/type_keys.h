// Types in terms that outlast an analysis.
#pragma once

#include <optional>

#include "frontend/emit/mangler.h"
#include "frontend/emit/notes.h"

namespace dz::emit {

using Keys = llvm::SmallVector<PieceKey, 4>;

// The keys of the structs, unions, enums, tuples and traits that make up a value of `type`, outermost ones only.
void add_layout_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys);
// Those, the ones behind its references and pointers, and those of its function types.
void add_reached_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys);

// Function types that differ only in their clauses have one key, since values convert between them.
PieceKey key_of_function_type(const Program& program, Mangler& mangler, TypeId type);

std::string type_code(const Program& program, Mangler& mangler, TypeId type);
// Of a type, a table, or an instance of a generic function.
Origin origin_of(const Program& program, Mangler& mangler, Item item);

// Finds types again, perhaps in a later version of the program.
class TypeDecoder {
 public:
  TypeDecoder(const Program& program, Mangler& mangler);

  // Nothing if the program no longer declares or allows some part of it, or if that is a function type with clauses.
  std::optional<TypeId> decode(llvm::StringRef code) const;
  // Nothing if there can no longer be such an item.
  std::optional<Item> find(const Origin& origin) const;

 private:
  std::optional<TypeId> decode(ByteReader& in) const;

  const Program& program_;
  Mangler& mangler_;
  llvm::DenseMap<PieceKey, TypeId> declared_;  // each at its own parameters
};

}  // namespace dz::emit
