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

class Outliner {
 public:
  Outliner(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context,
           std::vector<Span>& bodies)
      : tree_(tree), file_(file), names_(names), bodies_(bodies), context_(context) {
    for (const NodeId node : tree[tree.items]) {
      if (tree.is<syntax::Import>(node)) context_ = combined(context_, hash_of(text_of(tree.span(node))));
    }
  }

  OutlineItem outline(NodeId node) {
    item_ = {};
    item_.fingerprint = context_;
    const size_t first_body = bodies_.size();
    visit(node, false);

    seen_.clear();
    const Span whole = tree_.span(node);
    uint32_t from = whole.begin;
    for (const Span body : llvm::ArrayRef(bodies_).drop_front(first_body)) {
      add_text({from, file_.base() + body.begin});
      from = file_.base() + body.end;
    }
    add_text({from, whole.end});
    add_definitions(node);
    add_inner_items(whole);
    return std::move(item_);
  }

  NameSet words_of(llvm::StringRef text) {
    NameSet names;
    seen_.clear();
    add_words(text, seen_, names);
    return names;
  }

 private:
  llvm::StringRef text_of(Span span) const {
    return file_.text().slice(span.begin - file_.base(), span.end - file_.base());
  }

  void add_text(Span span) {
    item_.fingerprint = combined(item_.fingerprint, hash_of(text_of(span)));
    add_words(text_of(span), seen_, item_.mentions);
  }

  void add_position(NodeId node) {
    const uint32_t at = tree_.span(node).begin;
    item_.fingerprint = combined(item_.fingerprint, (Hash{file_.line(at)} << 32U) | file_.column(at));
  }

  // It is lowered wherever it is used, with its positions if it can panic or call anything.
  void visit_initializer(NodeId value) {
    if (value == NodeId::none) return;
    if (const auto negated = tree_.try_as<syntax::Unary>(value)) value = negated->operand;
    const NodeKind kind = tree_.kind(value);
    if (kind < NodeKind::IntLiteral || kind > NodeKind::NoneLiteral) add_position(value);
  }

  llvm::ArrayRef<syntax::ItemBlock> item_blocks_in(Span span) const {
    const auto start = [&](const syntax::ItemBlock& block) { return tree_.span(block.block).begin; };
    const llvm::ArrayRef<syntax::ItemBlock> all = tree_.item_blocks;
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
    const bool declares_items = body != NodeId::none && !item_blocks_in(tree_.span(body)).empty();
    if (is_generic || declares_items || llvm::any_of(tree_[tree_[header_of(tree_, node)].attributes], travels)) {
      add_position(node);
    } else if (body != NodeId::none) {
      bodies_.push_back({tree_.span(body).begin - file_.base(), tree_.span(body).end - file_.base()});
    }
  }

  syntax::NodeList members_of(NodeId node) const {
    switch (tree_.kind(node)) {
      case NodeKind::Struct: return tree_.as<syntax::Struct>(node).members;
      case NodeKind::Union: return tree_.as<syntax::Union>(node).members;
      case NodeKind::UnionVariant: return tree_.as<syntax::UnionVariant>(node).fields;
      case NodeKind::Trait: return tree_.as<syntax::Trait>(node).members;
      case NodeKind::Impl: return tree_.as<syntax::Impl>(node).members;
      default: return {};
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
    for (const NodeId member : tree_[members_of(node)]) visit(member, is_generic);
  }

  void define(NodeId node) {
    const syntax::HeaderId header = header_of(tree_, node);
    if (header != syntax::HeaderId::none && tree_[header].name.present()) {
      item_.defines.push_back(name_hash(names_[tree_[header].name.id]));
    }
  }

  // The names in a written type that may be those of declared types. None, if a comment makes that unsure.
  NameSet declared_types_in(NodeId type, syntax::NodeList parameters) {
    const llvm::StringRef text = text_of(tree_.span(type));
    NameSet names = text.contains('/') ? NameSet() : words_of(text);
    for (const NodeId parameter : tree_[parameters])
      std::erase(names, name_hash(names_[tree_[header_of(tree_, parameter)].name.id]));
    for (uint32_t primitive = index_of(NameId::void_); primitive <= index_of(NameId::cstr); ++primitive) {
      std::erase(names, name_hash(names_[NameId{primitive}]));
    }
    return names;
  }

  // A trait's methods can be called without naming it.
  void add_definitions(NodeId node) {
    const NodeKind kind = tree_.kind(node);
    item_.is_type = kind == NodeKind::Struct || kind == NodeKind::Union || kind == NodeKind::Enum;
    if (const auto impl = tree_.try_as<syntax::Impl>(node)) {
      item_.defines = words_of(text_of(tree_.span(impl->trait)));
      item_.target = declared_types_in(impl->target, tree_[impl->header].type_params);
    }
    define(node);
    if (kind != NodeKind::Trait && kind != NodeKind::Impl) return;
    for (const NodeId member : tree_[members_of(node)]) define(member);
  }

  // An `impl` in a block serves the whole program, for any type that it names.
  void add_inner_items(Span whole) {
    for (const syntax::ItemBlock& inner : item_blocks_in(whole)) {
      if (!tree_.is<syntax::Function>(inner.owner) && !tree_.is<syntax::Constructor>(inner.owner)) {
        item_.mentions.push_back(numbered_items);
        item_.defines.push_back(numbered_items);
      }
      for (const NodeId statement : tree_[tree_.as<syntax::Block>(inner.block).statements]) {
        if (!tree_.is<syntax::Impl>(statement)) continue;
        llvm::append_range(item_.defines, words_of(text_of(tree_.span(statement))));
        item_.target.clear();
      }
    }
  }

  const syntax::Tree& tree_;
  const SourceFile& file_;
  const Names& names_;
  std::vector<Span>& bodies_;
  Hash context_;  // what gives the names in an item their meaning
  OutlineItem item_;
  llvm::DenseSet<NameHash> seen_;
};

}  // namespace

Outline outline_of(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context,
                   std::vector<Span>& bodies) {
  Outliner outliner(tree, file, names, context, bodies);
  Outline outline;
  for (const NodeId node : tree[tree.items]) {
    if (syntax::is_item(tree.kind(node))) outline.items.push_back(outliner.outline(node));
  }
  outline.mentions = outliner.words_of(file.text());
  const auto is_numbered = [](const OutlineItem& item) { return llvm::is_contained(item.mentions, numbered_items); };
  if (llvm::any_of(outline.items, is_numbered)) outline.mentions.push_back(numbered_items);
  return outline;
}

void Outline::write(ByteWriter& out) const {
  out.put_list(mentions);
  for (const OutlineItem& item : items) {
    out.put(item.fingerprint).put(item.is_type).put_list(item.defines).put_list(item.mentions).put_list(item.target);
  }
}

Outline Outline::read(ByteReader in) {
  Outline outline;
  outline.mentions = in.get_list<NameHash>();
  while (!in.rest().empty()) {
    outline.items.push_back(
        {in.get<Hash>(), in.get<bool>(), in.get_list<NameHash>(), in.get_list<NameHash>(), in.get_list<NameHash>()});
  }
  return outline;
}

}  // namespace dz::records
