// The changes that `#if`, macros and `#[derive]` make to lists of statements and declarations. They are gathered first,
// so that each list is rebuilt once.
#pragma once

#include <llvm/ADT/BitVector.h>

#include "frontend/expand/surroundings.h"

namespace dz::expand {

class Splices {
 public:
  // Decides each `#if` among `listed`. The result is the rest of them, less what lies in a branch not taken.
  std::vector<syntax::Unexpanded> decide_branches(syntax::Tree& tree, std::vector<syntax::Unexpanded> listed,
                                                  const Surroundings& around, Diagnostics& diagnostics);

  void replace(syntax::NodeId entry, syntax::NodeList entries) { replacements_[entry] = entries; }
  void add_after(syntax::NodeId entry, syntax::NodeList entries) { followers_[entry] = entries; }

  // What a list will hold, as far as is known.
  llvm::SmallVector<syntax::NodeId, 16> entries_of(const syntax::Tree& tree, syntax::NodeList list) const;

  // Also leaves in `item_blocks` just the blocks that have items in the end.
  void apply(syntax::Tree& tree) const;

 private:
  bool is_dropped(syntax::NodeId node) const { return index_of(node) < dropped_.size() && dropped_[index_of(node)]; }
  void decide_chain(syntax::Tree& tree, syntax::NodeId first, const Surroundings& around, Diagnostics& diagnostics);
  void append(const syntax::Tree& tree, syntax::NodeList list, llvm::SmallVectorImpl<syntax::NodeId>& result) const;
  syntax::NodeList spliced(syntax::Tree& tree, syntax::NodeList list) const;
  void update_item_blocks(syntax::Tree& tree) const;

  llvm::DenseMap<syntax::NodeId, syntax::NodeList> replacements_;
  llvm::DenseMap<syntax::NodeId, syntax::NodeList> followers_;
  llvm::BitVector dropped_;  // by NodeId
};

}  // namespace dz::expand
