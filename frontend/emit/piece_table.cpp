#include "frontend/emit/piece_table.h"

namespace dz::emit {

PieceTable::PieceTable(size_t file_count, const records::Reuse* reuse, llvm::StringRef fileless) : roots_(file_count) {
  if (reuse == nullptr) return;
  constexpr size_t typical_piece_bytes = 400;
  size_t bytes = 0;
  for (const records::Stored& stored : reuse->archive.stored()) bytes += stored.bytes.size();
  vertices_.reserve(bytes / typical_piece_bytes);
  ids_.reserve(bytes / typical_piece_bytes);
  for (const records::Stored& stored : reuse->archive.stored()) {
    load(stored.sections.pieces, stored.file, reuse->is_current(stored.file));
  }
  load(fileless, FileId::none, false);
  for (const std::vector<PieceId>& roots : roots_) revive(roots);
}

PieceId PieceTable::id_of(PieceKey key) {
  const auto [entry, added] = ids_.try_emplace(key, PieceId::none);
  if (added) entry->second = vertices_.add({});
  return entry->second;
}

void PieceTable::load(llvm::StringRef bytes, FileId file, bool with_roots) {
  for (ByteReader in(bytes); !in.rest().empty();) {
    const Piece piece = Piece::read(in);
    if (piece.is_root && !with_roots) continue;
    const PieceId id = id_of(piece.key);
    vertices_[id].piece = piece;
    vertices_[id].file = file;
    if (piece.is_root) roots_[file].push_back(id);
  }
}

void PieceTable::link(PieceId id) {
  llvm::SmallVector<PieceId, 32> uses;
  for (const uint64_t key : llvm::ArrayRef(vertices_[id].piece.use_keys)) uses.push_back(id_of(PieceKey{key}));
  const PieceId owner = vertices_[id].piece.owner == PieceKey::none ? PieceId::none : id_of(vertices_[id].piece.owner);
  vertices_[id].owner = owner;
  vertices_[id].uses = edges_.add(uses);
}

// It stops at the roots of other files, which have no piece yet.
void PieceTable::revive(std::vector<PieceId> pending) {
  while (!pending.empty()) {
    const PieceId id = pending.back();
    pending.pop_back();
    if (std::exchange(vertices_[id].is_live, true)) continue;
    link(id);
    for (const PieceId use : uses(id)) {
      if (!vertices_[use].is_live) pending.push_back(use);
    }
  }
}

}  // namespace dz::emit
