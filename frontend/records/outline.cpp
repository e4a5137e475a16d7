#include "frontend/records/outline.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace dz::records {
namespace {

using syntax::NodeId;
using syntax::NodeKind;

// Items in the blocks of initializers are numbered through their module, so all that hold any share this name.
constexpr NameHash numbered_items{};

// The top bit is clear, since llvm::DenseSet keeps the greatest values for itself.
NameHash name_hash(llvm::StringRef name) { return static_cast<NameHash>(hash_of(name) >> 1U); }

// Words in comments and strings count too, which does no harm.
void add_words(llvm::StringRef text, llvm::DenseSet<NameHash>& seen, NameSet& names) {
  const auto is_word_byte = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  while (!(text = text.drop_until(is_word_byte)).empty()) {
    const llvm::StringRef word = text.take_while(is_word_byte);
    text = text.drop_front(word.size());
    if (llvm::isDigit(word.front())) continue;
    if (const NameHash name = name_hash(word); seen.insert(name).second) names.push_back(name);
  }
}

// Adds the names that a written type or trait is made of, less those of primitive types.
void add_type_names(const syntax::Tree& tree, NodeId type, const Names& names, NameSet& result) {
  using namespace syntax;
  const auto add = [&](NodeId part) { add_type_names(tree, part, names, result); };
  switch (type == NodeId::none ? NodeKind::Error : tree.kind(type)) {
    case NodeKind::Path:
      for (const PathSegment& segment : tree[tree.as<Path>(type).segments]) {
        const NameId name = tree.expansions.plain(segment.name.id);
        if (name < NameId::void_ || name > NameId::cstr) result.push_back(name_hash(names[name]));
        llvm::for_each(tree[segment.type_args], add);
      }
      break;
    case NodeKind::ReferenceType: add(tree.as<ReferenceType>(type).target); break;
    case NodeKind::PointerType: add(tree.as<PointerType>(type).target); break;
    case NodeKind::ArrayType: add(tree.as<ArrayType>(type).element); break;
    case NodeKind::SliceType: add(tree.as<SliceType>(type).element); break;
    case NodeKind::ConstType: add(tree.as<ConstType>(type).type); break;
    case NodeKind::OptionalType: add(tree.as<OptionalType>(type).value); break;
    case NodeKind::TupleType: llvm::for_each(tree[tree.as<TupleType>(type).elements], add); break;
    case NodeKind::Param: add(tree.as<Param>(type).type); break;
    case NodeKind::FunctionType:
      llvm::for_each(tree[tree[tree.as<FunctionType>(type).signature].params], add);
      add(tree[tree.as<FunctionType>(type).signature].result);
      break;
    default: break;
  }
}

OutlineItem::Kind kind_of(NodeKind kind) {
  if (kind == NodeKind::Struct || kind == NodeKind::Union || kind == NodeKind::Enum) return OutlineItem::Kind::type;
  if (kind == NodeKind::TypeAlias) return OutlineItem::Kind::alias;
  return kind == NodeKind::Macro ? OutlineItem::Kind::macro : OutlineItem::Kind::other;
}

class Outliner {
 public:
  Outliner(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context,
           std::vector<Span>& bodies)
      : tree_(tree), file_(file), names_(names), bodies_(bodies), context_(context), item_blocks_(tree.item_blocks) {
    for (const NodeId node : tree[tree.items]) {
      if (tree.is<syntax::Import>(node)) context_ = combined(context_, hash_of(text_of(tree.span(node))));
    }
    std::ranges::stable_sort(item_blocks_, {}, [&](const syntax::ItemBlock& block) { return start_of(block); });
    for (const syntax::Invocation& invocation : tree.expansions.invocations) {
      if (outermost_.empty() || outermost_.back().end <= invocation.whole.begin) outermost_.push_back(invocation.whole);
    }
  }

  void add(NodeId node, std::vector<OutlineItem>& items) {
    const Span invocation = invocation_around(node);
    if (invocation.valid() && invocation != invocation_) items.push_back(outline_invocation(invocation));
    invocation_ = invocation;
    items.push_back(outline(node));
  }

  llvm::StringRef text_of(Span span) const {
    return file_.text().slice(span.begin - file_.base(), span.end - file_.base());
  }

  NameSet words_of(llvm::StringRef text) {
    NameSet names;
    seen_.clear();
    add_words(text, seen_, names);
    return names;
  }

 private:
  // Not valid for an item that is written as it stands.
  Span invocation_around(NodeId item) const {
    const uint32_t position = tree_.span(item).begin;
    const auto after = std::ranges::upper_bound(outermost_, position, {}, &Span::begin);
    return after != outermost_.begin() && position < std::prev(after)->end ? *std::prev(after) : Span{};
  }

  void start_item() {
    item_ = {};
    item_.fingerprint = context_;
    seen_.clear();
  }

  // What a macro makes an item define can change while the item's text does not.
  OutlineItem finish_item() {
    for (const NameHash name : llvm::concat<const NameHash>(item_.defines, item_.target)) {
      item_.fingerprint = combined(item_.fingerprint, static_cast<Hash>(name));
    }
    return std::move(item_);
  }

  OutlineItem outline_invocation(Span whole) {
    start_item();
    add_text(whole);
    invocation_name_ = static_cast<NameHash>(item_.fingerprint >> 1U);
    item_.defines.push_back(invocation_name_);
    if (!item_blocks_in(whole).empty()) add_position(whole.begin);
    add_inner_items(whole);
    return finish_item();
  }

  OutlineItem outline(NodeId node) {
    start_item();
    const size_t first_body = bodies_.size();
    visit(node, false);
    add_definitions(node);
    if (invocation_.valid()) {
      item_.mentions.push_back(invocation_name_);
      item_.fingerprint = combined(item_.fingerprint, static_cast<Hash>(invocation_name_));
      return finish_item();
    }
    const Span whole = tree_.span(node);
    uint32_t from = whole.begin;
    for (const Span body : llvm::ArrayRef(bodies_).drop_front(first_body)) {
      add_text({from, file_.base() + body.begin});
      from = file_.base() + body.end;
    }
    add_text({from, whole.end});
    add_inner_items(whole);
    return finish_item();
  }

  void add_text(Span span) {
    item_.fingerprint = combined(item_.fingerprint, hash_of(text_of(span)));
    add_words(text_of(span), seen_, item_.mentions);
  }

  // In an expansion, all positions follow from that of the invocation and from its text.
  void add_position(NodeId node) { add_position(invocation_.valid() ? invocation_.begin : tree_.span(node).begin); }
  void add_position(uint32_t at) {
    item_.fingerprint = combined(item_.fingerprint, (Hash{file_.line(at)} << 32U) | file_.column(at));
  }

  // It is lowered wherever it is used, with its positions if it can panic or call anything.
  void visit_initializer(NodeId value) {
    if (value == NodeId::none) return;
    if (const auto negated = tree_.try_as<syntax::Unary>(value)) value = negated->operand;
    const NodeKind kind = tree_.kind(value);
    if (kind < NodeKind::IntLiteral || kind > NodeKind::NoneLiteral) add_position(value);
  }

  uint32_t start_of(const syntax::ItemBlock& block) const { return tree_.span(block.block).begin; }

  llvm::ArrayRef<syntax::ItemBlock> item_blocks_in(Span span) const {
    const auto start = [&](const syntax::ItemBlock& block) { return start_of(block); };
    const llvm::ArrayRef<syntax::ItemBlock> all = item_blocks_;
    return {std::ranges::lower_bound(all, span.begin, {}, start), std::ranges::lower_bound(all, span.end, {}, start)};
  }

  void visit_function(NodeId node, syntax::SignatureId signature, NodeId body, bool is_generic) {
    for (const NodeId parameter : tree_[tree_[signature].params]) {
      visit_initializer(tree_.as<syntax::Param>(parameter).default_value);
    }
    // `#[inline]` bodies go into other units, and a test is compiled only if something calls it.
    const auto travels = [](const syntax::Attribute& attribute) {
      return llvm::is_contained({NameId::inline_, NameId::test, NameId::bench}, attribute.name.id);
    };
    // What a `drop` kills is read from its body, wherever a value dies.
    const bool is_drop = tree_[header_of(tree_, node)].name.id == NameId::drop;
    const bool declares_items = body != NodeId::none && !item_blocks_in(tree_.span(body)).empty();
    if (is_generic || declares_items || llvm::any_of(tree_[tree_[header_of(tree_, node)].attributes], travels)) {
      add_position(node);
    } else if (body != NodeId::none && !invocation_.valid() && !is_drop) {
      bodies_.push_back({tree_.span(body).begin - file_.base(), tree_.span(body).end - file_.base()});
    }
  }

  void visit(NodeId node, bool is_generic) {
    const syntax::HeaderId header = header_of(tree_, node);
    is_generic |=
        tree_.is<syntax::Trait>(node) || (header != syntax::HeaderId::none && !tree_[header].type_params.empty());
    if (const auto function = tree_.try_as<syntax::Function>(node)) {
      visit_function(node, function->signature, function->body, is_generic);
    } else if (const auto constructor = tree_.try_as<syntax::Constructor>(node)) {
      visit_function(node, constructor->signature, constructor->body, is_generic);
    } else if (const auto field = tree_.try_as<syntax::Field>(node)) {
      visit_initializer(field->default_value);
    } else if (const auto constant = tree_.try_as<syntax::Const>(node)) {
      visit_initializer(constant->value);
    }
    for (const NodeId member : tree_[members_of(tree_, node)]) visit(member, is_generic);
  }

  void define(NodeId node) {
    const syntax::HeaderId header = header_of(tree_, node);
    if (header != syntax::HeaderId::none && tree_[header].name.present()) {
      item_.defines.push_back(name_hash(names_[tree_[header].name.id]));
    }
  }

  // The names in a written type that may be those of declared types.
  NameSet declared_types_in(NodeId type, syntax::HeaderId header) const {
    NameSet names;
    add_type_names(tree_, type, names_, names);
    for (const NodeId parameter : tree_[tree_[header].type_params]) {
      std::erase(names, name_hash(names_[tree_[header_of(tree_, parameter)].name.id]));
    }
    return names;
  }

  // A trait's methods can be called without naming it.
  void add_definitions(NodeId node) {
    const NodeKind kind = tree_.kind(node);
    item_.kind = kind_of(kind);
    if (const auto impl = tree_.try_as<syntax::Impl>(node)) {
      add_type_names(tree_, impl->trait, names_, item_.defines);
      item_.target = declared_types_in(impl->target, impl->header);
    } else if (const auto alias = tree_.try_as<syntax::TypeAlias>(node)) {
      item_.target = declared_types_in(alias->value, alias->header);
    }
    define(node);
    if (kind != NodeKind::Trait && kind != NodeKind::Impl) return;
    for (const NodeId member : tree_[members_of(tree_, node)]) define(member);
  }

  // An `impl` in a block serves the whole program, for any type that it names, also through an alias of a block.
  void add_inner_item(NodeId statement) {
    if (const auto alias = tree_.try_as<syntax::TypeAlias>(statement))
      add_type_names(tree_, alias->value, names_, item_.defines);
    const auto impl = tree_.try_as<syntax::Impl>(statement);
    if (!impl) return;
    add_type_names(tree_, impl->trait, names_, item_.defines);
    add_type_names(tree_, impl->target, names_, item_.defines);
    for (const NodeId member : tree_[impl->members]) define(member);
    if (item_.kind != OutlineItem::Kind::alias) llvm::append_range(item_.defines, std::exchange(item_.target, {}));
  }

  void add_inner_items(Span whole) {
    for (const syntax::ItemBlock& inner : item_blocks_in(whole)) {
      if (!tree_.is<syntax::Function>(inner.owner) && !tree_.is<syntax::Constructor>(inner.owner)) {
        item_.mentions.push_back(numbered_items);
        item_.defines.push_back(numbered_items);
      }
      for (const NodeId statement : tree_[tree_.as<syntax::Block>(inner.block).statements]) add_inner_item(statement);
    }
  }

  const syntax::Tree& tree_;
  const SourceFile& file_;
  const Names& names_;
  std::vector<Span>& bodies_;
  Hash context_;                                // what gives the names in an item their meaning
  std::vector<syntax::ItemBlock> item_blocks_;  // by position
  std::vector<Span> outermost_;                 // the invocations that lie in no other
  Span invocation_;                             // that made the current item
  NameHash invocation_name_{};                  // made from its text
  OutlineItem item_;
  llvm::DenseSet<NameHash> seen_;
};

}  // namespace

Outline outline_of(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context,
                   std::vector<Span>& bodies) {
  Outliner outliner(tree, file, names, context, bodies);
  Outline outline;
  for (const NodeId node : llvm::concat<const NodeId>(tree[tree.expansions.macros], tree[tree.items])) {
    if (syntax::is_item(tree.kind(node))) outliner.add(node, outline.items);
    if (tree.is<syntax::Import>(node)) llvm::append_range(outline.imports, words_in(outliner.text_of(tree.span(node))));
  }
  outline.mentions = outliner.words_of(file.text());
  const auto is_numbered = [](const OutlineItem& item) { return llvm::is_contained(item.mentions, numbered_items); };
  if (llvm::any_of(outline.items, is_numbered)) outline.mentions.push_back(numbered_items);
  return outline;
}

NameSet words_in(llvm::StringRef text) {
  NameSet names;
  llvm::DenseSet<NameHash> seen;
  add_words(text, seen, names);
  return names;
}

Outline outline_of_macros(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context) {
  Outline outline;
  if (tree.expansions.macros.empty()) return outline;
  std::vector<Span> bodies;
  Outliner outliner(tree, file, names, context, bodies);
  for (const NodeId node : tree[tree.expansions.macros]) outliner.add(node, outline.items);
  return outline;
}

NameSet Outline::declared_words() const {
  NameSet words = imports;
  for (const OutlineItem& item : items) llvm::append_range(words, item.mentions);
  return words;
}

void Outline::write(ByteWriter& out) const {
  out.put_list(mentions).put_list(imports);
  for (const OutlineItem& item : items) {
    out.put(item.fingerprint).put(item.kind).put_list(item.defines).put_list(item.mentions).put_list(item.target);
  }
}

Outline Outline::read(ByteReader in) {
  Outline outline;
  if (in.rest().empty()) return outline;
  outline.mentions = in.get_list<NameHash>();
  outline.imports = in.get_list<NameHash>();
  while (!in.rest().empty()) {
    outline.items.push_back({in.get<Hash>(), in.get<OutlineItem::Kind>(), in.get_list<NameHash>(),
                             in.get_list<NameHash>(), in.get_list<NameHash>()});
  }
  return outline;
}

}  // namespace dz::records
