// Types in terms that outlast an analysis.
#pragma once

#include <optional>

#include "frontend/emit/mangler.h"

namespace dz::emit {

using Keys = llvm::SmallVector<PieceKey, 4>;

// The keys of the structs, unions, enums, tuples and traits that make up a value of `type`, outermost ones only.
void add_layout_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys);
// Those, the ones behind its references and pointers, and those of its function types.
void add_reached_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys);

// Function types that differ only in their clauses have one key, since values convert between them.
PieceKey key_of_function_type(const Program& program, Mangler& mangler, TypeId type);

std::string type_code(const Program& program, Mangler& mangler, TypeId type);

// Finds types again, perhaps in a later version of the program.
class TypeDecoder {
 public:
  TypeDecoder(const Program& program, Mangler& mangler);

  // Nothing if the program no longer declares some part of it, or if that is a function type with clauses.
  std::optional<TypeId> decode(llvm::StringRef code) const;

 private:
  std::optional<TypeId> decode(ByteReader& in) const;

  const Program& program_;
  llvm::DenseMap<PieceKey, TypeId> declared_;  // each at its own parameters
};

}  // namespace dz::emit
