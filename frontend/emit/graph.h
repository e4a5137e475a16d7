// Every piece of a program, linked by use, with the place where each is defined.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/emit/piece.h"

namespace dz::emit {

enum class PieceId : uint32_t { none = no_index };

struct Vertex {
  Piece piece;
  std::vector<PieceId> uses{};
  std::vector<PieceId> declaration_uses{};
  PieceId owner = PieceId::none;  // the class that declares it

  bool is_root = false;       // its module's own: not an instance, nor made on demand
  bool is_std = false;        // `std` needs it, so it is the same in every program
  bool is_recursive = false;  // an `#[inline]` function that can reach itself through others
  // Where it is defined. An instance goes with its most downstream type argument, so that an edit touches few units.
  // It has no file if that argument is `std`'s.
  ModuleId module = ModuleId::none;
  FileId file = FileId::none;
};

class Graph {
 public:
  Graph(const Emission& emission, const Host& host);

  const Emission& emission;
  // Roots come in declaration order. The order of the rest is the same from run to run.
  Store<PieceId, Vertex> vertices;
  // For the readable headers: every method that a class must declare there.
  llvm::DenseMap<PieceId, std::vector<PieceId>> methods;

  const Vertex& operator[](PieceId id) const { return vertices[id]; }

 private:
  PieceId find_or_add(Item item);
  void write_pending(const Host& host);
  void declare_all_methods();
  void link(PieceId id);
  void place(Vertex& vertex, Mangler& mangler) const;
  void find_recursion();

  llvm::DenseMap<Item, PieceId> ids_;
  uint32_t written_ = 0;
};

}  // namespace dz::emit
