// The nodes of a program's summaries, with their facts closed over what they use. Only what is asked about is read.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>

#include <deque>

#include "frontend/ties/summary.h"

namespace dz::ties {

// A record of a file's summary.
struct StoredNode {
  Record record;
  const SourceFile* file;
  std::optional<Node> node{};
  uint32_t first_fact = no_index;  // its facts are numbered from here

  Span span(Span stored) const {
    return stored.valid() ? Span{stored.begin - 1 + file->base(), stored.end - 1 + file->base()} : stored;
  }
};

// What running some code may do.
struct Reach {
  llvm::BitVector facts;
  bool holds_inner_views = false;
  llvm::SmallSetVector<Hash, 2> methods;  // that it calls on its type parameters
  llvm::SmallDenseMap<std::pair<uint32_t, uint32_t>, uint32_t, 2>
      separated;  // pairs of parameters, with the fact that says so
};

class CallGraph {
 public:
  // Only facts of these `topics` are kept.
  CallGraph(std::vector<StoredNode> nodes, uint32_t topics);

  llvm::MutableArrayRef<StoredNode> nodes() { return nodes_; }
  static const Node& contents(StoredNode& stored);

  struct NumberedFact {
    const StoredNode* owner;
    const Fact* fact;
  };
  llvm::ArrayRef<NumberedFact> facts() const { return facts_; }

  Reach reach_of(const Node& asker, llvm::ArrayRef<Use> uses);

 private:
  struct Vertex {
    llvm::SmallVector<uint32_t, 1> nodes;
    Reach reach;
    llvm::SmallSetVector<uint32_t, 2> users;
    bool is_visited = false;
    bool is_queued = false;
  };

  // `user` is the vertex to look at again when the use changes, if any. `own_view` gets the pairs of parameters that
  // the callee itself separates.
  bool absorb(Reach& into, uint32_t user, const Node& node, const Use& use, bool takes_any_type, Reach* own_view);
  bool update(uint32_t vertex);
  void settle();

  std::vector<StoredNode> nodes_;
  bool separates_;
  std::vector<NumberedFact> facts_;
  llvm::DenseMap<Hash, uint32_t> vertex_named_;
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> queue_;
};

}  // namespace dz::ties
