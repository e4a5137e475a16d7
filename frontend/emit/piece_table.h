// Pieces by id, and the links between them. Loading the stored ones needs nothing of the program's declarations.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/emit/piece.h"
#include "frontend/records/reuse.h"

namespace dz::emit {

enum class PieceId : uint32_t { none = no_index };

struct Vertex {
  Piece piece;
  Run<PieceId> uses;
  PieceId owner = PieceId::none;
  // An instance goes with the file of its most downstream type argument, so that an edit touches few units. If that is
  // one of `std`'s, or there is none, the instance is shared.
  FileId file = FileId::none;

  bool is_live = false;       // the program needs it
  bool is_new = false;        // this build wrote it
  bool is_std = false;        // `std` needs it, so it is the same in every program
  bool is_recursive = false;  // an `#[inline]` function that can reach itself through others

  ModuleId module() const { return is_std ? ModuleId::std : piece.module; }
};

class PieceTable {
 public:
  // Holds the stored pieces, with those that a current file reaches marked live.
  // `reuse` may be null. `fileless` are the stored pieces that belong to no file.
  PieceTable(size_t file_count, const records::Reuse* reuse, llvm::StringRef fileless);

  const Vertex& operator[](PieceId id) const { return vertices_[id]; }
  // None unless the piece is live.
  PieceId find(PieceKey key) const {
    const PieceId id = ids_.lookup_or(key, PieceId::none);
    return id != PieceId::none && vertices_[id].is_live ? id : PieceId::none;
  }
  llvm::ArrayRef<PieceId> uses(PieceId id) const { return edges_[vertices_[id].uses]; }
  llvm::ArrayRef<PieceId> declaration_uses(PieceId id) const {
    return uses(id).take_front(vertices_[id].piece.declaration_use_count);
  }

 private:
  friend class Graph;  // which adds the pieces that this build writes

  PieceId id_of(PieceKey key);
  void load(llvm::StringRef bytes, FileId file, bool with_roots);
  void link(PieceId id);
  void revive(std::vector<PieceId> pending);

  Store<PieceId, Vertex> vertices_;
  Pool<PieceId> edges_;
  llvm::DenseMap<PieceKey, PieceId> ids_;
  Store<FileId, std::vector<PieceId>> roots_;
};

}  // namespace dz::emit
