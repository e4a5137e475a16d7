// Every piece of a program, linked by use, with the place where each is defined.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>

#include "frontend/emit/piece.h"
#include "frontend/emit/speller.h"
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

// A stored piece serves again if a file that is current still reaches it. All that such a file depends on is unchanged,
// so its pieces are too. Any other piece that is wanted is written afresh.
class Graph {
 public:
  // `reuse` may be null. `fileless` are the stored pieces that belong to no file.
  Graph(const Emission& emission, const Host& host, const records::Reuse* reuse, llvm::StringRef fileless);

  const Emission& emission;
  // The live pieces: first the roots, file by file in declaration order, then the rest in no fixed order.
  std::vector<PieceId> pieces;

  const Vertex& operator[](PieceId id) const { return vertices_[id]; }
  llvm::ArrayRef<PieceId> uses(PieceId id) const { return edges_[vertices_[id].uses]; }
  llvm::ArrayRef<PieceId> declaration_uses(PieceId id) const {
    return uses(id).take_front(vertices_[id].piece.declaration_use_count);
  }

 private:
  struct Written;

  PieceId id_of(PieceKey key);
  void load(llvm::StringRef bytes, FileId file, bool with_roots);
  void link(PieceId id);
  void revive(std::vector<PieceId> pending);
  void write(std::vector<Item> roots, const Host& host);
  void write_batch(llvm::ArrayRef<Item> items, bool are_roots, std::string& bytes, Written& written) const;
  std::vector<Item> methods_of_std() const;
  void mark_std();
  void find_recursion();

  Store<PieceId, Vertex> vertices_;
  Pool<PieceId> edges_;
  llvm::DenseMap<PieceKey, PieceId> ids_;
  Store<FileId, std::vector<PieceId>> roots_;
  std::vector<PieceId> program_roots_;  // the entry and its kin
  std::deque<std::string> new_bytes_;
  std::vector<TypeId> new_types_;
};

}  // namespace dz::emit
