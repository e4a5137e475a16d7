// The structure of a file, and the search for a declaration by its name.
#include "frontend/ide/describe.h"
#include "frontend/ide/matching.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"
#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using syntax::NodeId;
using syntax::NodeKind;
using Kind = Symbol::Kind;

Category category_of(const syntax::Tree& tree, NodeId node) {
  switch (tree.kind(node)) {
    case NodeKind::Function:
      return signature_of(tree, node)->receiver == syntax::Receiver::none ? Category::function : Category::method;
    case NodeKind::Constructor: return Category::constructor;
    case NodeKind::Struct: return Category::struct_;
    case NodeKind::Union: return Category::union_;
    case NodeKind::Enum: return Category::enum_;
    case NodeKind::Trait: return Category::trait;
    case NodeKind::Impl: return Category::impl;
    case NodeKind::Const: return Category::constant;
    case NodeKind::Static: return Category::static_;
    case NodeKind::TypeAlias:
    case NodeKind::AssociatedType: return Category::alias;
    case NodeKind::UnionVariant:
    case NodeKind::EnumVariant: return Category::variant;
    case NodeKind::Macro: return Category::macro;
    default: return Category::field;
  }
}

Span covering(Span a, Span b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }

void add_headings(const LiveProgram& live, const syntax::Tree& tree, llvm::ArrayRef<NodeId> nodes,
                  std::vector<Heading>& headings) {
  for (const NodeId node : nodes) {
    const syntax::Ident name = declared_name(tree, node);
    const bool is_impl = tree.is<syntax::Impl>(node);
    const llvm::StringRef written = name.span.valid() ? live.sources().text_of(name.span) : "";
    if (written.empty() || (is_impl ? written != "impl" : !name.present() || written != live.names()[name.id]))
      continue;
    const std::string head = head_of(live, tree, node);
    Heading heading{is_impl && !head.empty() ? head : written.str(), is_impl ? "" : head, category_of(tree, node),
                    covering(tree.span(node), name.span), name.span};
    add_headings(live, tree, tree[members_of(tree, node)], heading.members);
    for (const Heading& member : heading.members) heading.whole = covering(heading.whole, member.whole);
    headings.push_back(std::move(heading));
  }
}

void for_each_named(const LiveProgram& live, llvm::function_ref<void(NameId, Symbol)> visit) {
  const declare::Program& program = live.program();
  const auto visit_all = [&](Kind kind, const auto& declarations) {
    for (const auto id : declarations.ids()) {
      if (declarations[id].node != NodeId::none) visit(declarations[id].name, Symbol::of(kind, id));
    }
  };
  visit_all(Kind::function, program.functions);
  visit_all(Kind::trait, program.traits);
  visit_all(Kind::constant, program.constants);
  visit_all(Kind::static_, program.statics);
  visit_all(Kind::alias, program.aliases);
  for (const declare::NominalId id : program.nominals.ids()) {
    const declare::Nominal& nominal = program.nominals[id];
    if (nominal.node == NodeId::none || nominal.parent_union != declare::NominalId::none) continue;
    visit(nominal.name, Symbol::of(Kind::nominal, id));
    for (const auto [part, variant] : llvm::enumerate(nominal.variants))
      visit(variant.name, Symbol::of(Kind::variant, id, part));
  }
  for (const FileId file : live.files()) {
    for (const auto [part, macro] : llvm::enumerate(live.reading(file).macros))
      visit(macro.name.id, Symbol::of(Kind::macro, file, part));
  }
}

// Joins the spans that follow each other line by line.
void add_runs(const SourceFile& source, llvm::ArrayRef<Span> spans, Fold::Of of, std::vector<Fold>& folds) {
  const size_t first = folds.size();
  for (const Span span : spans) {
    if (folds.size() != first && source.line(folds.back().span.end) + 1 >= source.line(span.begin)) {
      folds.back().span.end = span.end;
    } else {
      folds.push_back({span, of});
    }
  }
}

}  // namespace

std::vector<Heading> outline(const LiveProgram& live, FileId file) {
  const syntax::Tree& tree = live.trees()[file];
  std::vector<Heading> headings;
  add_headings(live, tree, tree[tree.items], headings);
  add_headings(live, tree, tree[tree.expansions.macros], headings);
  std::ranges::stable_sort(headings, {}, [](const Heading& heading) { return heading.whole.begin; });
  return headings;
}

Heading heading_of(const LiveProgram& live, Symbol symbol) {
  const Span span = declared_span(live, symbol);
  Heading heading{live.sources().text_of(span).str(), owner_path(live, symbol), category_of(live.program(), symbol),
                  span, span};
  if (const declare::Declaration* declaration = declaration_of(live.program(), symbol)) {
    heading.name = live.names()[declaration->name];
    if (declaration->node != NodeId::none)
      heading.whole = covering(live.trees()[declaration->file].span(declaration->node), span);
  }
  return heading;
}

std::vector<Heading> search_symbols(const LiveProgram& live, llvm::StringRef query, size_t limit) {
  std::vector<std::tuple<Fit, bool, llvm::StringRef, Symbol>> found;
  for_each_named(live, [&](NameId id, Symbol symbol) {
    if (id == NameId::none || id == NameId::empty) return;
    const llvm::StringRef name = live.names()[id];
    const Fit fit = fit_of(name, query);
    if (fit == Fit::none) return;
    const Span span = declared_span(live, symbol);
    if (live.sources().text_of(span) != name) return;  // a macro made it up
    found.emplace_back(fit, live.module_of(live.sources().file_id_of(span)) == ModuleId::std, name, symbol);
  });
  const auto kept = llvm::MutableArrayRef(found).take_front(limit);
  std::partial_sort(kept.begin(), kept.end(), found.data() + found.size());
  std::vector<Heading> headings;
  for (const auto& each : kept) headings.push_back(heading_of(live, std::get<Symbol>(each)));
  return headings;
}

std::vector<Fold> folds(const LiveProgram& live, FileId file) {
  const SourceFile& source = live.sources()[file];
  const syntax::Tree& tree = live.trees()[file];
  const syntax::Tokens lexed = tokens_of(live, file);
  std::vector<Fold> folds;
  for (const syntax::Token& token : lexed.tokens) {
    if (!syntax::opening_brackets.contains(token.kind) || token.value == no_index) continue;
    // The line of the closing bracket stays in sight.
    const uint32_t last_line = source.line_start(source.line(lexed.tokens[token.value].span.begin));
    if (last_line > token.span.end) folds.push_back({{token.span.begin, last_line - 1}, Fold::Of::code});
  }
  std::vector<Span> comments;
  for (const syntax::Comment& comment : lexed.comments) {
    const Span before{source.line_start(source.line(comment.span.begin)), comment.span.begin};
    if (live.sources().text_of(before).rtrim().empty()) comments.push_back(comment.span);
  }
  add_runs(source, comments, Fold::Of::comment, folds);
  std::vector<Span> imports;
  for (const NodeId item : tree[tree.items]) {
    if (tree.is<syntax::Import>(item)) imports.push_back(tree.span(item));
  }
  add_runs(source, imports, Fold::Of::imports, folds);
  std::erase_if(folds, [&](const Fold& fold) { return source.line(fold.span.begin) == source.line(fold.span.end); });
  std::ranges::stable_sort(folds, {}, [](const Fold& fold) { return fold.span.begin; });
  return folds;
}

}  // namespace dz::ide
