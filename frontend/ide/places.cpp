#include "frontend/ide/places.h"

#include "frontend/check/check.h"
#include "frontend/declare/visible.h"
#include "frontend/syntax/characters.h"
#include "frontend/syntax/children.h"
#include "frontend/syntax/lexer.h"

namespace dz::ide {
namespace {

using syntax::NodeId;
using syntax::Tree;
using Kind = Symbol::Kind;

bool is_word_byte(char byte) { return syntax::is_ascii_name_byte(byte) || !syntax::is_ascii(byte); }

class NodeFinder {
 public:
  NodeFinder(const Tree& tree, uint32_t position) : tree_(tree), position_(position) {
    for (const syntax::Invocation& each : tree.expansions.invocations) {
      if (!invocation_.valid() && touches(each.whole, position)) invocation_ = each.whole;
    }
  }

  // What a template made has the span of the macro's name, and so does not cover the code that it captured.
  void visit(NodeId node) {
    const Span span = tree_.span(node);
    const bool is_touched = touches(span, position_);
    if (!is_touched && !(invocation_.valid() && touches(invocation_, span.begin))) return;
    path_.push_back(node);
    if (is_touched && span.end - span.begin <= least_size_) {
      least_size_ = span.end - span.begin;
      best = path_;
    }
    for (const NodeId child : children_of(tree_, node)) visit(child);
    path_.pop_back();
  }

  llvm::SmallVector<NodeId, 16> best;

 private:
  const Tree& tree_;
  uint32_t position_;
  Span invocation_;
  uint32_t least_size_ = UINT32_MAX;
  llvm::SmallVector<NodeId, 16> path_;
};

}  // namespace

llvm::SmallVector<NodeId, 16> nodes_at(const Tree& tree, uint32_t position) {
  NodeFinder finder(tree, position);
  for (const NodeId item : llvm::concat<const NodeId>(tree[tree.items], tree[tree.expansions.macros]))
    finder.visit(item);
  return std::move(finder.best);
}

bool is_type_position(const Tree& tree, NodeId parent, NodeId child) {
  using enum syntax::NodeKind;
  switch (const syntax::NodeKind kind = tree.kind(parent)) {
    case ArrayType: return child == tree.as<syntax::ArrayType>(parent).element;
    case Param: return child == tree.as<syntax::Param>(parent).type;
    case Let: return child == tree.as<syntax::Let>(parent).type;
    case Cast: return child == tree.as<syntax::Cast>(parent).type;
    case Field: return child == tree.as<syntax::Field>(parent).type;
    case Const: return child == tree.as<syntax::Const>(parent).type;
    case Static: return child == tree.as<syntax::Static>(parent).type;
    case Member: return child != tree.as<syntax::Member>(parent).object;
    case OverloadPick: return child != tree.as<syntax::OverloadPick>(parent).function;
    case TiePath: return child != tree.as<syntax::TiePath>(parent).root;
    case Path:
    case AssociatedType:
    case TypeParam:
    case Closure:
    case TypeQuery: return true;
    default: return syntax::is_item(kind) || (kind >= ReferenceType && kind <= VariadicType);
  }
}

syntax::Tokens tokens_of(const LiveProgram& live, FileId file) {
  Diagnostics reported;
  return syntax::lex(live.sources()[file], live.names(), reported);
}

Span word_at(const SourceFile& file, uint32_t position) {
  const llvm::StringRef text = file.text();
  size_t begin = position - file.base();
  size_t end = begin;
  while (begin != 0 && is_word_byte(text[begin - 1])) --begin;
  while (end != text.size() && is_word_byte(text[end])) ++end;
  return {file.base() + static_cast<uint32_t>(begin), file.base() + static_cast<uint32_t>(end)};
}

bool has_word(llvm::StringRef text, llvm::StringRef word) {
  const std::string_view all = text;  // whose search is the faster for a short word
  const auto is_in_word = [&](size_t at) { return at < all.size() && syntax::is_ascii_name_byte(all[at]); };
  for (size_t at = all.find(word); at != std::string_view::npos; at = all.find(word, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
  }
  return false;
}

FileMap::FileMap(const LiveProgram& live, FileId file) : program_(live.program()), tree_(live.trees()[file]) {
  // A union comes before its `Kind`, which has the same node.
  const auto add = [&](Kind kind, const auto& ids) {
    for (const auto id : ids) {
      const Symbol symbol = Symbol::of(kind, id);
      symbols_.try_emplace(declaration_of(program_, symbol)->node, symbol);
    }
  };
  const Contents& contents = live.contents(file);
  add(Kind::function, contents.functions);
  add(Kind::nominal, contents.nominals);
  add(Kind::trait, contents.traits);
  add(Kind::impl, contents.impls);
  add(Kind::constant, contents.constants);
  add(Kind::static_, contents.statics);
  add(Kind::alias, contents.aliases);
  for (const declare::InitializerId id : contents.initializers) initializers_[program_.initializers[id].node] = id;
}

Setting FileMap::outermost() const { return {.scope = file_scope(program_, tree_.file)}; }

Setting FileMap::inside(NodeId node, Setting around) const {
  const syntax::NodeKind kind = tree_.kind(node);
  if (const Symbol symbol = kind <= syntax::NodeKind::UnionVariant ? symbol_at(node) : Symbol()) {
    Setting setting{.scope = declaration_of(program_, symbol)->scope};
    if (symbol.kind == Kind::nominal) setting.nominal = symbol.id<declare::NominalId>();
    if (symbol.kind == Kind::function) setting.function = symbol.id<declare::FunctionId>();
    return setting;
  }
  around.initializer = initializers_.lookup_or(node, around.initializer);
  if (kind == syntax::NodeKind::Block && tree_.as<syntax::Block>(node).has_items) {
    around.scope = block_scope(program_, tree_.file, node);
  }
  return around;
}

Setting FileMap::inside(llvm::ArrayRef<NodeId> nodes) const {
  Setting setting = outermost();
  for (const NodeId node : nodes) setting = inside(node, setting);
  return setting;
}

ExaminedBody::ExaminedBody(const declare::Program& program, const Setting& setting, uint32_t cursor) {
  notes.cursor = cursor;
  Diagnostics found;
  if (setting.initializer != declare::InitializerId::none) {
    body = check::check_initializer(program, setting.initializer, found, &notes);
  } else if (setting.function != declare::FunctionId::none && program.functions[setting.function].has_body) {
    body = check::check_function(program, setting.function, found, &notes);
  }
  errors = found.error_count();
  for (const auto& [of, span, type] : notes.subjects)
    subjects_[{span.begin, span.end, static_cast<uint8_t>(of)}] = type;
  for (const auto [index, callee] : llvm::enumerate(notes.callees)) {
    uint32_t& known = callees_.try_emplace(callee.name.begin, index).first->second;
    if (callee.is_chosen) known = index;
  }
}

declare::TypeId ExaminedBody::subject(check::Notes::Subject::Of of, Span span) const {
  return subjects_.lookup_or({span.begin, span.end, static_cast<uint8_t>(of)}, declare::TypeId::none);
}

const check::Notes::Callee* ExaminedBody::callee(Span name) const {
  const auto found = callees_.find(name.begin);
  return found == callees_.end() || notes.callees[found->second].name != name ? nullptr : &notes.callees[found->second];
}

}  // namespace dz::ide
