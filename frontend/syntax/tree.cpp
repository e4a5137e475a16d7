// Small questions about a syntax tree that several stages ask.
#include "frontend/syntax/tree.h"

namespace dz::syntax {

bool is_item(NodeKind kind) {
  switch (kind) {
    case NodeKind::Function:
    case NodeKind::Struct:
    case NodeKind::Union:
    case NodeKind::Enum:
    case NodeKind::Trait:
    case NodeKind::Impl:
    case NodeKind::Const:
    case NodeKind::Static:
    case NodeKind::TypeAlias:
    case NodeKind::Macro: return true;
    default: return false;
  }
}

HeaderId header_of(const Tree& tree, NodeId id) {
  switch (tree.kind(id)) {
    case NodeKind::Function: return tree.as<Function>(id).header;
    case NodeKind::Constructor: return tree.as<Constructor>(id).header;
    case NodeKind::Struct: return tree.as<Struct>(id).header;
    case NodeKind::Union: return tree.as<Union>(id).header;
    case NodeKind::Enum: return tree.as<Enum>(id).header;
    case NodeKind::Trait: return tree.as<Trait>(id).header;
    case NodeKind::Impl: return tree.as<Impl>(id).header;
    case NodeKind::Const: return tree.as<Const>(id).header;
    case NodeKind::Static: return tree.as<Static>(id).header;
    case NodeKind::TypeAlias: return tree.as<TypeAlias>(id).header;
    case NodeKind::Field: return tree.as<Field>(id).header;
    case NodeKind::AssociatedType: return tree.as<AssociatedType>(id).header;
    case NodeKind::TypeParam: return tree.as<TypeParam>(id).header;
    case NodeKind::Macro: return tree.as<Macro>(id).header;
    default: return HeaderId::none;
  }
}

NodeId without_parens(const Tree& tree, NodeId id) {
  while (const auto paren = tree.try_as<Paren>(id)) id = paren->inner;
  return id;
}

Ident sole_name(const Tree& tree, NodeId id) {
  const auto path = tree.try_as<Path>(id);
  if (!path || path->segments.size != 1) return {};
  const PathSegment& segment = tree[path->segments].front();
  return segment.type_args.empty() ? segment.name : Ident{};
}

NodeList members_of(const Tree& tree, NodeId id) {
  switch (tree.kind(id)) {
    case NodeKind::Struct: return tree.as<Struct>(id).members;
    case NodeKind::Union: return tree.as<Union>(id).members;
    case NodeKind::UnionVariant: return tree.as<UnionVariant>(id).fields;
    case NodeKind::Enum: return tree.as<Enum>(id).variants;
    case NodeKind::Trait: return tree.as<Trait>(id).members;
    case NodeKind::Impl: return tree.as<Impl>(id).members;
    default: return {};
  }
}

// In an expansion a block can have the position of the one around it, or an earlier one.
void sort_item_blocks(Tree& tree) {
  if (tree.item_blocks.size() < 2) return;
  llvm::DenseMap<NodeId, NodeId> enclosing;
  for (const ItemBlock& listed : tree.item_blocks) enclosing[listed.block] = listed.enclosing_block;
  llvm::DenseMap<NodeId, std::pair<uint32_t, uint32_t>> ranks;
  for (const ItemBlock& listed : tree.item_blocks) {
    auto& [position, depth] = ranks[listed.block];
    for (NodeId block = listed.block; block != NodeId::none; block = enclosing.at(block), ++depth) {
      position = std::max(position, tree.span(block).begin);
    }
  }
  std::ranges::stable_sort(tree.item_blocks, {}, [&](const ItemBlock& listed) { return ranks.at(listed.block); });
}

llvm::ArrayRef<Comment> documentation_of(const Tree& tree, const Sources& sources, NodeId declaration) {
  uint32_t next = tree.span(declaration).begin;
  const auto above =
      llvm::ArrayRef(tree.comments)
          .take_front(llvm::partition_point(tree.comments, [&](const Comment& c) { return c.span.begin < next; }) -
                      tree.comments.begin());
  size_t count = 0;
  for (const Comment& comment : llvm::reverse(above)) {
    const bool adjacent = sources.text_of({comment.span.end, next}).trim().empty();
    if (comment.form != Comment::Form::documentation || !adjacent) break;
    next = comment.span.begin;
    ++count;
  }
  return above.take_back(count);
}

}  // namespace dz::syntax
