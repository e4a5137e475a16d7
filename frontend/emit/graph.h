// Every piece of a program, linked by use, with the place where each is defined.
#pragma once

#include <deque>

#include "frontend/emit/draft.h"
#include "frontend/emit/piece_table.h"
#include "frontend/emit/speller.h"

namespace dz::emit {

// A stored piece serves again if a file that is current still reaches it. All that such a file depends on is unchanged,
// so its pieces are too. Any other piece that is wanted is written afresh.
class Graph : public PieceTable {
 public:
  // `reuse` may be null.
  Graph(const Emission& emission, const Host& host, const records::Reuse* reuse, PieceTable stored);
  // Only what `roots` and `wanted` need declared. The roots are written afresh, and so is whatever `whole` lacks. That
  // is the graph of a program with the same files and declarations, and must outlast this one.
  Graph(const Emission& emission, const Host& host, const Graph& whole, std::vector<Item> roots,
        llvm::ArrayRef<Item> wanted);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  const Emission& emission;
  // The live pieces: first the roots, file by file in declaration order, then the rest in no fixed order.
  std::vector<PieceId> pieces;
  std::vector<llvm::StringRef> type_order;  // the names in the type table

 private:
  struct Written;

  void write(std::vector<Item> items, bool are_roots, const Host& host);
  void write_missing(llvm::ArrayRef<Item> wanted, const Host& host);
  bool adopt(PieceKey key);
  void write_batch(llvm::ArrayRef<Item> items, bool are_roots, std::string& bytes, Written& written) const;
  std::vector<Item> methods_of_std() const;
  void write_whole_program();
  void add_program_root(Speller& speller, Draft draft, const std::vector<PieceKey>& uses);
  void mark_std();
  void find_recursion();

  std::unique_ptr<const NoteTaker> notes_;
  const Graph* whole_ = nullptr;
  std::vector<PieceId> program_roots_;  // the entry and its kin
  std::deque<std::string> new_bytes_;
  std::vector<TypeId> new_types_;
};

// Whether each unit that calls it has its body. `std`'s are inlined even in a debug build, to make that fast.
inline bool is_inlined(const Graph& graph, const Piece& piece) {
  return piece.form == Form::inline_ && (graph.emission.options.optimized || piece.space == ModuleId::std);
}

}  // namespace dz::emit
