// One file's syntax tree. Read it as `tree.kind(id)`, `tree.span(id)`, `tree.as<Call>(id)` and `tree[call.args]`.
#pragma once

#include <tuple>
#include <vector>

#include "frontend/base/tagged.h"
#include "frontend/syntax/expansions.h"
#include "frontend/syntax/nodes.h"

namespace dz::syntax {

using Payload = Tagged<NodeKind, 24>;

struct Node {
  Span span;
  Payload payload;
};

struct Comment {
  enum class Form : uint8_t { line, block, documentation };

  Span span;  // with its markers, without the line end
  Form form;
};

// A block with items among its statements.
struct ItemBlock {
  NodeId block = NodeId::none;
  // The nearest such block around it, even one outside `owner`.
  NodeId enclosing_block = NodeId::none;
  // The innermost item or member around it: a Function or Constructor, unless the block is in, say, a constant's value.
  NodeId owner = NodeId::none;
};

struct TokenRange {
  uint32_t first = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - first; }
  bool empty() const { return first == end; }
};

// A BuildIf, a Macro, a MacroCall, or a type with `#[derive]`.
struct Unexpanded {
  NodeId node;
  TokenRange tokens;  // a Macro's braces, a MacroCall's arguments, all of a type
  uint32_t nesting = 0;
  NodeId enclosing_block = NodeId::none;  // these two are as an ItemBlock's
  NodeId owner = NodeId::none;
};

// Nodes are reached from `items`. The store also holds nodes that nothing refers to, so never scan it.
class Tree {
 public:
  FileId file = FileId::none;
  NodeList items;                      // Import and the items, in source order
  std::vector<ItemBlock> item_blocks;  // in source order, outer before inner
  std::vector<Comment> comments;       // in source order
  std::vector<Unexpanded> unexpanded;  // inner before outer; `expand` empties it
  // Left by `expand`: the index of each of the module's dependencies through which it reached a flag or a macro.
  std::vector<uint32_t> dependencies_used_by_flags;
  Expansions expansions;
  // An error was reported while parsing or expanding, so declarations may be missing.
  bool has_errors = false;

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  const Header& operator[](HeaderId id) const { return headers_[id]; }
  const Signature& operator[](SignatureId id) const { return signatures_[id]; }
  template <class T>
  llvm::ArrayRef<T> operator[](Run<T> run) const {
    return std::get<Pool<T>>(pools_)[run];
  }

  NodeKind kind(NodeId id) const { return nodes_[id].payload.kind(); }
  Span span(NodeId id) const { return nodes_[id].span; }
  template <class T>
  bool is(NodeId id) const {
    return nodes_[id].payload.is<T>();
  }
  template <class T>
  T as(NodeId id) const {
    return nodes_[id].payload.as<T>();
  }
  template <class T>
  std::optional<T> try_as(NodeId id) const {
    return nodes_[id].payload.try_as<T>();
  }

  NodeId add(Span span, Payload payload) { return nodes_.add({span, payload}); }
  HeaderId add(const Header& header) { return headers_.add(header); }
  SignatureId add(const Signature& signature) { return signatures_.add(signature); }
  template <class T>
  Run<T> add_list(llvm::ArrayRef<T> elements) {
    return std::get<Pool<T>>(pools_).add(elements);
  }
  void replace(NodeId id, Payload payload) { nodes_[id].payload = payload; }
  void replace(HeaderId id, const Header& header) { headers_[id] = header; }
  void reserve(size_t nodes) { nodes_.reserve(nodes); }
  uint32_t size() const { return nodes_.size(); }

 private:
  Store<NodeId, Node> nodes_;
  Store<HeaderId, Header> headers_;
  Store<SignatureId, Signature> signatures_;
  std::tuple<Pool<NodeId>, Pool<PathSegment>, Pool<Ident>, Pool<Attribute>, Pool<TieStep>> pools_;
};

// Function, Struct, Union, Enum, Trait, Impl, Const, Static, TypeAlias or Macro.
bool is_item(NodeKind kind);

// `HeaderId::none` for a node that has no header.
HeaderId header_of(const Tree& tree, NodeId id);

NodeId without_parens(const Tree& tree, NodeId id);

// The name of a Path with one segment and no type arguments; absent for any other node.
Ident sole_name(const Tree& tree, NodeId id);

// The members of a type, trait or impl, the variants of an enum, or the fields of a variant. Empty for any other node.
NodeList members_of(const Tree& tree, NodeId id);

void sort_item_blocks(Tree& tree);

// The `///` lines directly above a declaration, whose span starts at its first attribute.
llvm::ArrayRef<Comment> documentation_of(const Tree& tree, const Sources& sources, NodeId declaration);

}  // namespace dz::syntax
