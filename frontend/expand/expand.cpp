// First each `#if` is decided, outer before inner, and left holding only its chosen entries. Then every list that
// holds one is rebuilt. What lies in a branch not taken is recognised by its position.
#include "frontend/expand/expand.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

#include "frontend/expand/flags.h"

namespace dz::expand {
namespace {

using namespace syntax;

// The stretches of a file that lie in branches not taken. They never overlap.
class DroppedText {
 public:
  void add(const Tree& tree, NodeList entries) {
    if (!entries.empty()) ends_[tree.span(tree[entries].front()).begin] = tree.span(tree[entries].back()).end;
  }
  bool contains(Span span) const {
    const auto after = ends_.upper_bound(span.begin);
    return after != ends_.begin() && span.begin < std::prev(after)->second;
  }

 private:
  std::map<uint32_t, uint32_t> ends_;
};

// The `#else #if` that continues a chain. Unlike a `#if` alone between the braces of an `#else`, it ends with it.
NodeId next_in_chain(const Tree& tree, NodeId link) {
  const llvm::ArrayRef<NodeId> otherwise = tree[tree.as<BuildIf>(link).otherwise];
  const bool continues = otherwise.size() == 1 && tree.is<BuildIf>(otherwise.front()) &&
                         tree.span(otherwise.front()).end == tree.span(link).end;
  return continues ? otherwise.front() : NodeId::none;
}

// Every condition of the chain is evaluated, so that an unknown flag is reported whatever the outcome.
void decide_chain(Tree& tree, NodeId first, const FlagScope& flags, DroppedText& dropped, Diagnostics& diagnostics) {
  std::optional<NodeList> chosen;
  const auto offer = [&](NodeList entries, bool applies) {
    if (applies && !chosen) {
      chosen = entries;
    } else {
      dropped.add(tree, entries);
    }
  };
  for (NodeId link = first; link != NodeId::none;) {
    const auto branch = tree.as<BuildIf>(link);
    const NodeId next = next_in_chain(tree, link);
    offer(branch.then, evaluate_condition(tree, branch.condition, flags, diagnostics));
    if (next == NodeId::none) offer(branch.otherwise, true);
    tree.replace(link, Error{});
    link = next;
  }
  tree.replace(first, BuildIf{NodeId::none, chosen.value_or(NodeList{}), {}});
}

void append_chosen(const Tree& tree, NodeList entries, llvm::SmallVectorImpl<NodeId>& result) {
  for (const NodeId entry : tree[entries]) {
    if (const auto decided = tree.try_as<BuildIf>(entry)) {
      append_chosen(tree, decided->then, result);
    } else {
      result.push_back(entry);
    }
  }
}

NodeList splice(Tree& tree, NodeList entries) {
  if (llvm::none_of(tree[entries], [&](NodeId entry) { return tree.is<BuildIf>(entry); })) return entries;
  llvm::SmallVector<NodeId, 32> result;
  append_chosen(tree, entries, result);
  return tree.add_list<NodeId>(result);
}

template <class T>
void splice_into(Tree& tree, NodeId id, NodeList T::* entries) {
  auto node = tree.as<T>(id);
  node.*entries = splice(tree, node.*entries);
  tree.replace(id, node);
}

// Scanning the store also visits nodes that nothing refers to, which does no harm here.
void splice_all(Tree& tree) {
  tree.items = splice(tree, tree.items);
  for (uint32_t index = 0; index < tree.size(); ++index) {
    switch (const auto id = static_cast<NodeId>(index); tree.kind(id)) {
      case NodeKind::Block: splice_into(tree, id, &Block::statements); break;
      case NodeKind::Struct: splice_into(tree, id, &Struct::members); break;
      case NodeKind::Union: splice_into(tree, id, &Union::members); break;
      case NodeKind::Trait: splice_into(tree, id, &Trait::members); break;
      case NodeKind::Impl: splice_into(tree, id, &Impl::members); break;
      default: break;
    }
  }
}

void update_item_blocks(Tree& tree, const DroppedText& dropped) {
  for (const ItemBlock& listed : tree.item_blocks) {
    auto block = tree.as<Block>(listed.block);
    block.has_items = !dropped.contains(tree.span(listed.block)) &&
                      llvm::any_of(tree[block.statements], [&](NodeId entry) { return is_item(tree.kind(entry)); });
    tree.replace(listed.block, block);
  }
  std::erase_if(tree.item_blocks, [&](const ItemBlock& listed) { return !tree.as<Block>(listed.block).has_items; });
  link_item_blocks(tree);
}

// Each declaration is reported, and so is each invocation that no declaration of this file accounts for.
void reject_macros(Tree& tree, llvm::ArrayRef<NodeId> nodes, const Names& names, Diagnostics& diagnostics) {
  llvm::DenseSet<NameId> declared;
  for (const NodeId id : nodes) {
    if (!tree.is<Macro>(id)) continue;
    const Ident name = tree[tree.as<Macro>(id).header].name;
    declared.insert(name.id);
    diagnostics.error(Code::Unsupported, name.span, "macros are not supported by this release");
  }
  for (const NodeId id : nodes) {
    if (const auto call = tree.try_as<MacroCall>(id); call && !declared.contains(sole_name(tree, call->path).id)) {
      diagnostics
          .error(Code::UnknownMacro, tree.span(call->path), "there is no macro named `{0}`",
                 names[tree[tree.as<Path>(call->path).segments].back().name.id])
          .note(call->is_declaration
                    ? "the intrinsics are `#file`, `#line`, `#column`, `#function`, `#module`, `#location`, "
                      "`#expr_text` and `#placement`"
                    : "the built-in macros are `print!`, `println!`, `eprint!`, `eprintln!`, `format!` and `panic!`");
    }
    tree.replace(id, Error{});
  }
}

}  // namespace

void expand(Tree& tree, const ProgramInput& program, ModuleId module, const Names& names, Diagnostics& diagnostics) {
  if (tree.unexpanded.empty()) return;
  const size_t errors_before = diagnostics.error_count();
  std::vector<NodeId> nodes = std::exchange(tree.unexpanded, {});
  std::ranges::sort(nodes, {}, [&](NodeId id) { return tree.span(id).begin; });

  const FlagScope flags{program, program.modules[module], names};
  DroppedText dropped;
  std::vector<NodeId> macros;
  for (const NodeId id : nodes) {
    if (dropped.contains(tree.span(id))) continue;
    if (tree.is<BuildIf>(id)) decide_chain(tree, id, flags, dropped, diagnostics);
    if (tree.is<Macro>(id) || tree.is<MacroCall>(id)) macros.push_back(id);
  }
  reject_macros(tree, macros, names, diagnostics);
  splice_all(tree);
  update_item_blocks(tree, dropped);
  tree.has_errors |= diagnostics.error_count() != errors_before;
}

}  // namespace dz::expand
