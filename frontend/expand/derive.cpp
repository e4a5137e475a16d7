#include "frontend/expand/derive.h"

#include <llvm/ADT/StringSwitch.h>

#include "frontend/base/nearest.h"
#include "frontend/expand/derived_code.h"

namespace dz::expand {
namespace {

using namespace syntax;

constexpr std::array<llvm::StringLiteral, 4> derivable_names{"Eq", "Ord", "Hash", "Format"};

void report_not_derivable(Ident trait, const Names& names, Diagnostics& diagnostics) {
  const llvm::StringRef text = names[trait.id];
  Diagnostic& error = diagnostics.error(Code::BadDerive, trait.span, "`{0}` cannot be derived", text)
                          .note("the traits that can be are `Eq`, `Ord`, `Hash` and `Format`");
  const llvm::StringRef counterpart = llvm::StringSwitch<llvm::StringRef>(text)
                                          .Case("PartialEq", "Eq")
                                          .Case("PartialOrd", "Ord")
                                          .Cases({"Debug", "Display"}, "Format")
                                          .Default("");
  if (!counterpart.empty()) {
    error.help(("write `" + counterpart + "`").str())
        .suggest({("write `" + counterpart + "`").str(), false, {{trait.span, counterpart.str()}}});
  } else if (text == "Clone" || text == "Copy") {
    error.help("leave it out: a type without a `Drop` is copied if its fields are, and can be cloned if they can");
  } else if (text == "Default") {
    error.help("leave it out: `let value: Type` gives each field its default");
  } else {
    Nearest nearest(text);
    for (const llvm::StringRef each : derivable_names) nearest.offer(each);
    nearest.suggest(error, trait.span);
  }
}

void read_traits(const Tree& tree, const Attribute& attribute, const Names& names,
                 llvm::SmallVectorImpl<DerivedTrait>& traits, Diagnostics& diagnostics) {
  const auto is_name = [&](NodeId value) { return sole_name(tree, value).present(); };
  if (attribute.values.empty() || !llvm::all_of(tree[attribute.values], is_name)) {
    diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[derive]` takes the names of traits")
        .help("write `#[derive(Eq, Hash)]`");
    return;
  }
  for (const NodeId value : tree[attribute.values]) {
    Ident written = sole_name(tree, value);
    written.id = tree.expansions.plain(written.id);
    const auto* found = llvm::find(derivable_names, names[written.id]);
    if (found == derivable_names.end()) {
      report_not_derivable(written, names, diagnostics);
    } else if (llvm::any_of(traits, [&](const DerivedTrait& each) { return each.written.id == written.id; })) {
      diagnostics.error(Code::MisplacedAttribute, written.span, "`{0}` is derived twice", names[written.id]);
    } else {
      traits.push_back({static_cast<Derivable>(found - derivable_names.begin()), written});
    }
  }
}

}  // namespace

Tokens derive(const Deriving& deriving, Names& names, Diagnostics& diagnostics) {
  Tree& tree = deriving.tree;
  const HeaderId id = header_of(tree, deriving.type.node);
  Header header = tree[id];
  llvm::SmallVector<DerivedTrait, 4> traits;
  llvm::SmallVector<Attribute, 2> others;
  for (const Attribute& attribute : tree[header.attributes]) {
    if (attribute.name.id == NameId::derive) {
      read_traits(tree, attribute, names, traits, diagnostics);
    } else {
      others.push_back(attribute);
    }
  }
  header.attributes = tree.add_list<Attribute>(others);
  tree.replace(id, header);

  TokenWriter out;
  if (tree.has_errors || diagnostics.has_errors()) traits.clear();  // the type may be incomplete
  for (const DerivedTrait& asked : traits) {
    if (tree.is<Enum>(deriving.type.node) && asked.trait != Derivable::format) continue;  // it has those already
    const NameId spelling = names.intern(("#[derive(" + names[asked.written.id] + ")]").str());
    tree.expansions.invocations.push_back({asked.written.span, asked.written.span, {}, spelling});
    write_impl(deriving, asked, names, out);
  }
  return std::move(out).finish(header.name.span.end);
}

llvm::SmallVector<TokenRange, 1> derive_attributes(const Tokens& tokens, const Unexpanded& type) {
  llvm::SmallVector<TokenRange, 1> found;
  for (uint32_t index = type.tokens.first; tokens.tokens[index].kind == TokenKind::hash;) {
    const uint32_t closer = tokens.tokens[index + 1].value;
    if (closer == no_index) break;
    if (tokens.tokens[index + 2].value == index_of(NameId::derive)) found.push_back({index, closer + 1});
    index = closer + 1;
    while (tokens.tokens[index].kind == TokenKind::semicolon) ++index;
  }
  return found;
}

}  // namespace dz::expand
