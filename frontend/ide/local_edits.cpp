#include "frontend/ide/local_edits.h"

#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using syntax::NodeId;
using syntax::Tree;

bool is_strictly_inside(Span inner, Span outer) { return outer.begin < inner.begin && inner.end < outer.end; }

bool declares_items(const Tree& tree, Span body) {
  return llvm::any_of(tree.item_blocks, [&](const auto& each) { return contains(body, tree.span(each.block)); });
}

// A macro may put the text that it is given anywhere, and not only in a body.
bool is_captured(const Tree& tree, Span span) {
  return llvm::any_of(tree.expansions.invocations, [&](const auto& each) { return contains(each.whole, span); });
}

// A line comment may grow at its end.
bool is_in_comment(const Tree& before, const Tree& after, const Shift& shift) {
  const auto holds = [](const syntax::Comment& comment, Span changed) {
    return comment.span.begin + 2 <= changed.begin && changed.end <= comment.span.end;
  };
  const auto old = llvm::find_if(before.comments, [&](const auto& each) { return holds(each, shift.removed); });
  if (old == before.comments.end() || is_captured(before, old->span)) return false;
  return llvm::any_of(after.comments,
                      [&](const auto& each) { return each.span == shift(old->span) && holds(each, shift.added); });
}

class Matcher {
 public:
  Matcher(const Tree& before, const Tree& after, const Shift& shift) : before_(before), after_(after), shift_(shift) {
    edit_.nodes = Store<NodeId, NodeId>(before.size(), NodeId::none);
  }

  std::optional<LocalEdit> run() {
    const auto has_counterpart = [&](const syntax::ItemBlock& old, const syntax::ItemBlock& now) {
      return edit_.nodes[old.block] == now.block;
    };
    const bool is_alike = match_all(before_[before_.items], after_[after_.items]) &&
                          std::ranges::equal(before_.item_blocks, after_.item_blocks, has_counterpart);
    if (!is_alike || !(is_in_body_ || is_in_comment(before_, after_, shift_))) return std::nullopt;
    return std::move(edit_);
  }

 private:
  bool match_all(llvm::ArrayRef<NodeId> old, llvm::ArrayRef<NodeId> now) {
    return std::ranges::equal(old, now, [&](NodeId a, NodeId b) { return match(a, b); });
  }

  bool is_edited_body(NodeId old, NodeId now) const {
    const Span span = before_.span(old);
    return is_strictly_inside(shift_.removed, span) && shift_(span) == after_.span(now) &&
           !is_captured(before_, span) && !declares_items(before_, span) && !declares_items(after_, after_.span(now));
  }

  bool match(NodeId old, NodeId now) {
    if (before_.kind(old) != after_.kind(now) || shift_(before_.span(old)) != after_.span(now)) return false;
    edit_.nodes[old] = now;
    if (const auto parameter = before_.try_as<syntax::Param>(old)) {
      const NameId name = parameter->name.id;
      if (before_.expansions.alias(name) != nullptr) edit_.aliases[name] = after_.as<syntax::Param>(now).name.id;
    }
    auto old_children = children_of(before_, old);
    auto new_children = children_of(after_, now);
    const NodeId old_body = body_of(before_, old);
    const NodeId new_body = body_of(after_, now);
    if (old_body != NodeId::none && new_body != NodeId::none && is_edited_body(old_body, new_body)) {
      is_in_body_ = true;
      edit_.is_in_drop = before_[header_of(before_, old)].name.id == NameId::drop;
      old_children.pop_back();
      new_children.pop_back();
    }
    return match_all(old_children, new_children);
  }

  const Tree& before_;
  const Tree& after_;
  const Shift& shift_;
  LocalEdit edit_;
  bool is_in_body_ = false;
};

void add_bodies(const Tree& tree, llvm::ArrayRef<NodeId> nodes, std::vector<Span>& bodies) {
  for (const NodeId node : nodes) {
    if (const NodeId body = body_of(tree, node); body == NodeId::none) {
      add_bodies(tree, children_of(tree, node), bodies);
    } else if (const auto block = tree.try_as<syntax::Block>(body); block && !declares_items(tree, tree.span(body))) {
      bodies.push_back(tree.span(body));
    }
  }
}

}  // namespace

LocalEdit LocalEdit::reversed(const Tree& after) const {
  LocalEdit back{Store<NodeId, NodeId>(after.size(), NodeId::none), llvm::DenseMap<NameId, NameId>(), is_in_drop};
  for (const NodeId old : nodes.ids()) {
    if (nodes[old] != NodeId::none) back.nodes[nodes[old]] = old;
  }
  for (const auto& [old, now] : aliases) back.aliases[now] = old;
  return back;
}

std::optional<LocalEdit> match_trees(const Tree& before, const Tree& after, const Shift& shift) {
  // `declare` reads these too.
  if (before.has_errors != after.has_errors || before.expansions.used_imports != after.expansions.used_imports ||
      before.dependencies_used_by_flags != after.dependencies_used_by_flags) {
    return std::nullopt;
  }
  return Matcher(before, after, shift).run();
}

bool damages_declarations(const Tree& tree, const SourceFile& file, llvm::ArrayRef<Diagnostic> diagnostics) {
  if (diagnostics.empty()) return false;
  std::vector<Span> bodies;
  add_bodies(tree, tree[tree.items], bodies);
  std::ranges::sort(bodies, {}, &Span::begin);
  return llvm::any_of(diagnostics, [&](const Diagnostic& error) {
    if (error.severity != Severity::error) return false;
    const Span span = error.primary.span;
    const bool takes_the_rest = error.code == Code::UnclosedComment || error.code == Code::UnclosedRawString ||
                                (error.code == Code::UnclosedBracket && file.text()[span.begin - file.base()] == '{');
    const auto next = std::ranges::upper_bound(bodies, span.begin, {}, &Span::begin);
    return takes_the_rest || next == bodies.begin() || !contains(*std::prev(next), span);
  });
}

}  // namespace dz::ide
