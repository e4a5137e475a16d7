#include "frontend/emit/piece.h"

namespace dz::emit {

void Piece::write(std::string& bytes, const PieceFacts& facts, llvm::StringRef name, llvm::StringRef declaration,
                  llvm::StringRef definition, llvm::StringRef notes, const std::vector<PieceKey>& uses) {
  const size_t start = bytes.size();
  ByteWriter out(bytes);
  out.put(facts).put_text(name).put_text(declaration).put_list(uses);
  const Hash outside = hash_of(llvm::StringRef(bytes).drop_front(start));
  const Hash whole = combined(outside, hash_of(definition)) + (notes.empty() ? 0 : hash_of(notes));
  out.put_text(definition).put_text(notes).put(whole).put(facts.form <= Form::inline_ ? whole : outside);
}

Piece Piece::read(ByteReader& in) {
  const llvm::StringRef start = in.rest();
  Piece piece;
  static_cast<PieceFacts&>(piece) = in.get<PieceFacts>();
  piece.name = in.get_text();
  piece.declaration = in.get_text();
  const llvm::StringRef keys = in.get_text();
  piece.use_keys = {reinterpret_cast<const UnalignedKey*>(keys.data()), keys.size() / sizeof(PieceKey)};
  piece.definition = in.get_text();
  piece.notes = in.get_text();
  piece.hash = in.get<Hash>();
  piece.header_hash = in.get<Hash>();
  piece.bytes = start.drop_back(in.rest().size());
  return piece;
}

}  // namespace dz::emit
