#include "frontend/expand/splices.h"

#include "frontend/expand/flags.h"

namespace dz::expand {
namespace {

using namespace syntax;

// The `#else #if` that continues a chain. Unlike a `#if` alone between the braces of an `#else`, it ends with it.
NodeId next_in_chain(const Tree& tree, NodeId link) {
  const llvm::ArrayRef<NodeId> otherwise = tree[tree.as<BuildIf>(link).otherwise];
  const bool continues = otherwise.size() == 1 && tree.is<BuildIf>(otherwise.front()) &&
                         tree.span(otherwise.front()).end == tree.span(link).end;
  return continues ? otherwise.front() : NodeId::none;
}

}  // namespace

// Every condition of the chain is evaluated, so that an unknown flag is reported whatever the outcome.
// A node is added after its parts, so the nodes of a branch are those from its condition to its last entry.
void Splices::decide_chain(Tree& tree, NodeId first, const Surroundings& around, Diagnostics& diagnostics) {
  std::optional<NodeList> chosen;
  uint32_t start = 0;
  const auto offer = [&](NodeList entries, bool applies) {
    const uint32_t end = entries.empty() ? start : index_of(tree[entries].back()) + 1;
    if (applies && !chosen) {
      chosen = entries;
    } else {
      dropped_.set(start, end);
    }
    start = end;
  };
  for (NodeId link = first; link != NodeId::none;) {
    const auto branch = tree.as<BuildIf>(link);
    const NodeId next = next_in_chain(tree, link);
    start = index_of(branch.condition) + 1;
    offer(branch.then, evaluate_condition(tree, branch.condition, around, diagnostics));
    if (next == NodeId::none) offer(branch.otherwise, true);
    dropped_.set(index_of(link));
    link = next;
  }
  replace(first, chosen.value_or(NodeList{}));
}

std::vector<Unexpanded> Splices::decide_branches(Tree& tree, std::vector<Unexpanded> listed, const Surroundings& around,
                                                 Diagnostics& diagnostics) {
  for (const Unexpanded& each : llvm::reverse(listed)) {
    if (!tree.is<BuildIf>(each.node) || is_dropped(each.node)) continue;
    dropped_.resize(tree.size());
    decide_chain(tree, each.node, around, diagnostics);
  }
  std::erase_if(listed, [&](const Unexpanded& each) { return is_dropped(each.node); });
  return listed;
}

void Splices::append(const Tree& tree, NodeList list, llvm::SmallVectorImpl<NodeId>& result) const {
  for (const NodeId entry : tree[list]) {
    if (const auto replaced = replacements_.find(entry); replaced != replacements_.end()) {
      append(tree, replaced->second, result);
    } else {
      result.push_back(entry);
      llvm::append_range(result, tree[followers_.lookup(entry)]);
    }
  }
}

llvm::SmallVector<NodeId, 16> Splices::entries_of(const Tree& tree, NodeList list) const {
  llvm::SmallVector<NodeId, 16> entries;
  append(tree, list, entries);
  return entries;
}

NodeList Splices::spliced(Tree& tree, NodeList list) const {
  const auto changes = [&](NodeId entry) { return replacements_.contains(entry) || followers_.contains(entry); };
  return llvm::any_of(tree[list], changes) ? tree.add_list<NodeId>(entries_of(tree, list)) : list;
}

// Only a listed block can hold an entry that changes.
void Splices::update_item_blocks(Tree& tree) const {
  llvm::DenseMap<NodeId, NodeId> emptied;  // each with its enclosing block
  for (const ItemBlock& listed : tree.item_blocks) {
    auto block = tree.as<Block>(listed.block);
    block.statements = spliced(tree, block.statements);
    block.has_items = !is_dropped(listed.block) &&
                      llvm::any_of(tree[block.statements], [&](NodeId entry) { return is_item(tree.kind(entry)); });
    tree.replace(listed.block, block);
    if (!block.has_items) emptied[listed.block] = listed.enclosing_block;
  }
  std::erase_if(tree.item_blocks, [&](const ItemBlock& listed) { return emptied.contains(listed.block); });
  for (ItemBlock& listed : tree.item_blocks) {
    while (emptied.contains(listed.enclosing_block)) listed.enclosing_block = emptied.at(listed.enclosing_block);
  }
  sort_item_blocks(tree);
}

// Only a `#if` changes a type's members. Scanning the store also visits nodes that nothing refers to, which is
// harmless.
void Splices::apply(Tree& tree) const {
  const auto splice_members = [&]<class T>(NodeId id, T node) {
    node.members = spliced(tree, node.members);
    tree.replace(id, node);
  };
  tree.items = spliced(tree, tree.items);
  for (uint32_t index = 0; index < tree.size() && !dropped_.empty(); ++index) {
    switch (const auto id = static_cast<NodeId>(index); tree.kind(id)) {
      case NodeKind::Struct: splice_members(id, tree.as<Struct>(id)); break;
      case NodeKind::Union: splice_members(id, tree.as<Union>(id)); break;
      case NodeKind::Trait: splice_members(id, tree.as<Trait>(id)); break;
      case NodeKind::Impl: splice_members(id, tree.as<Impl>(id)); break;
      default: break;
    }
  }
  update_item_blocks(tree);
}

}  // namespace dz::expand
