// Works out what kind of name is wanted at the cursor. Where nothing is typed yet, a placeholder is tried there, so
// that the parser and the checker see whole code.
#include "frontend/declare/attributes.h"
#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"
#include "frontend/ide/describe.h"
#include "frontend/ide/mending.h"
#include "frontend/ide/offers.h"
#include "frontend/ide/stubs.h"
#include "frontend/syntax/children.h"
#include "frontend/syntax/lexer.h"

namespace dz::ide {
namespace {

using namespace declare;
using syntax::NodeId;
using syntax::NodeKind;
using syntax::Token;
using syntax::TokenKind;
using Of = check::Notes::Subject::Of;

constexpr llvm::StringLiteral placeholder = "_dz_cursor";
constexpr llvm::StringLiteral item_keywords =
    "const enum extern fn impl import macro pub static struct trait type union unsafe view";
constexpr llvm::StringLiteral member_keywords = "const fn override own protected pub tie type unsafe virtual";
constexpr llvm::StringLiteral statement_keywords = "break const continue defer for let loop return while";
constexpr llvm::StringLiteral expression_keywords =
    "alignof error false fn if none null sizeof switch true unreachable unsafe";
constexpr llvm::StringLiteral built_in_macros =
    "eprint! eprintln! format! join! panic! print! println! spawn! write! writeln!";
constexpr llvm::StringLiteral intrinsics = "column expr_text file function if line location module placement";

// What the text before the word says, whatever the parser makes of it.
struct Lead {
  TokenKind last = TokenKind::end_of_file;
  TokenKind before_last = TokenKind::end_of_file;
  bool starts_entry = true;  // a statement, a member or an item

  bool is_path_or_member() const { return last == TokenKind::dot || last == TokenKind::colon_colon; }
  bool is_attribute() const { return last == TokenKind::open_square && before_last == TokenKind::hash; }
};

Lead lead_of(const SourceFile& source, llvm::ArrayRef<Token> before, uint32_t word) {
  if (before.empty()) return {};
  const TokenKind last = before.back().kind;
  const bool is_on_new_line = source.line(before.back().span.end) != source.line(word);
  static constexpr syntax::TokenSet separators{TokenKind::open_brace, TokenKind::close_brace, TokenKind::semicolon,
                                               TokenKind::kw_pub};
  return {last, before.size() > 1 ? before[before.size() - 2].kind : TokenKind::end_of_file,
          separators.contains(last) || (is_on_new_line && break_ends_line(last, TokenKind::name))};
}

class Completer {
 public:
  Completer(const LiveProgram& live, FileId file, uint32_t position, Lead lead, llvm::StringRef typed)
      : live_(live),
        program_(live.program()),
        tree_(live.trees()[file]),
        position_(position),
        lead_(lead),
        map_(live, file),
        nodes_(nodes_at(tree_, position)),
        setting_(map_.inside(nodes_)),
        examined_(program_, setting_, position),
        offers_(live, setting_.scope, typed) {}

  Completions run(Span replaced) {
    if (lead_.is_attribute()) {
      for (const NameId name : attribute_names())
        offers_.add(Rank::item, {program_.names[name].str(), Category::attribute});
    } else if (lead_.last == TokenKind::hash) {
      offers_.add_macros(expand::MacroKind::decl);
      offers_.add_words(Rank::keyword, Category::keyword, intrinsics);
    } else if (!offer_in_import() && !offer_by_node() && !lead_.is_path_or_member()) {
      offer_in_unparsed();
    }
    return offers_.finish(replaced);
  }

 private:
  // 0 is the innermost. None past the outermost.
  NodeId node(size_t out) const { return out < nodes_.size() ? nodes_[nodes_.size() - 1 - out] : NodeId::none; }

  template <class T>
  bool is(NodeId id) const {
    return id != NodeId::none && tree_.is<T>(id);
  }

  // The innermost that is neither an error nor a declaration's name being typed.
  NodeId container() const {
    const auto found = llvm::find_if(llvm::reverse(nodes_), [&](NodeId id) {
      return !tree_.is<syntax::Error>(id) && !touches(declared_name(tree_, id).span, position_);
    });
    return found == nodes_.rend() ? NodeId::none : *found;
  }

  bool offer_in_import() {
    if (lead_.last == TokenKind::kw_import) {
      for (const DependencyInput& each : program_.input.modules[live_.module_of(tree_.file)].dependencies) {
        offers_.add(Rank::item, {each.key, Category::module});
      }
      return true;
    }
    if (nodes_.empty() || !is<syntax::Import>(nodes_.front())) return false;
    const NodeId path = tree_.as<syntax::Import>(nodes_.front()).path;
    if (is<syntax::Path>(path) && lead_.last != TokenKind::kw_as) {
      const auto segments = tree_[tree_.as<syntax::Path>(path).segments];
      const size_t count = llvm::count_if(segments, [&](const auto& each) { return each.name.span.end < position_; });
      const Entity module = count == 0 ? Entity() : follow_path(program_, setting_.scope, path, count, PathUse::prefix);
      if (module.kind != Entity::Kind::module || module.module() == ModuleId::none) return true;
      for_each_export(program_, module.module(), [&](NameId name, const Entity& entity) {
        offers_.add(Rank::item, name, symbol_of(program_, setting_.scope, entity, name));
      });
      if (module.index < program_.input.modules.size())
        offers_.add_macros_of(module.module(), Rank::item, std::nullopt, false);
    }
    return true;
  }

  // False if the parser made nothing of the word.
  bool offer_by_node() {
    const NodeId inner = node(0);
    switch (inner == NodeId::none ? NodeKind::Error : tree_.kind(inner)) {
      case NodeKind::Member:
        offers_.add_members(examined_.subject(Of::member, tree_.as<syntax::Member>(inner).name.span));
        return true;
      case NodeKind::DotName:
        if (!offer_labels())
          offers_.add_variants(examined_.subject(Of::dot_name, tree_.as<syntax::DotName>(inner).name.span));
        return true;
      case NodeKind::Named: offer_fields(node(1), ""); return true;
      case NodeKind::Path: offer_in_path(inner); return true;
      case NodeKind::FormatCall: offer_values(); return true;
      case NodeKind::Binding:
      case NodeKind::Param:
      case NodeKind::TypeParam: return true;  // a new name
      default: return false;
    }
  }

  void offer_in_path(NodeId path) {
    const auto segments = tree_[tree_.as<syntax::Path>(path).segments];
    const size_t index = llvm::count_if(segments, [&](const auto& each) { return each.name.span.end < position_; });
    const bool is_type = is_type_position(tree_, node(1), path);
    if (index != 0) {
      offers_.add_inside(follow_path(program_, setting_.scope, path, index, PathUse::prefix), is_type);
    } else if (is_type ||
               (is<syntax::StructLiteral>(node(1)) && tree_.as<syntax::StructLiteral>(node(1)).type == path)) {
      offer_types();
    } else if (!offer_labels() && !offer_fields(node(1), ": ")) {
      offer_values();
    }
  }

  void offer_types() {
    offers_.add_names_in_scope(true);
    offers_.add_unopened(true);
  }

  void offer_values() {
    offers_.add_variants(examined_.notes.surroundings.wanted, ".");
    offers_.add_locals(examined_);
    offers_.add_names_in_scope(false);
    offers_.add_unopened(false);
    offers_.add_macros(expand::MacroKind::expr);
    offers_.add_words(Rank::item, Category::macro, built_in_macros);
    offers_.add_words(Rank::keyword, Category::keyword, expression_keywords);
    if (lead_.starts_entry) offers_.add_words(Rank::keyword, Category::keyword, statement_keywords);
    if (lead_.last == TokenKind::close_brace) offers_.add_words(Rank::keyword, Category::keyword, "else");
  }

  // The variants that a `switch` does not cover yet. False if it has no such subject.
  bool offer_variants(NodeId switch_, llvm::StringRef prefix) {
    const TypeId subject = examined_.subject(Of::switch_, tree_.span(switch_));
    if (subject == TypeId::none || nominal_of(program_, subject) == nullptr) return false;
    offers_.add_variants(subject, missing_variants(program_, tree_, switch_, subject), prefix);
    return true;
  }

  bool offer_labels() {
    const size_t arm = is<syntax::PayloadLabel>(node(1)) ? 2 : 1;
    return is<syntax::Case>(node(arm)) && offer_variants(node(arm + 1), "");
  }

  // The value of a static or a constant is not checked while a name in it is unknown, so its path must tell.
  TypeId type_of_literal(NodeId literal) const {
    const TypeId checked = examined_.subject(Of::literal, tree_.span(literal));
    const NodeId path = tree_.as<syntax::StructLiteral>(literal).type;
    if (checked != TypeId::none || !is<syntax::Path>(path)) return checked;
    const size_t count = tree_[tree_.as<syntax::Path>(path).segments].size();
    const Entity named = follow_path(program_, setting_.scope, path, count, PathUse::type);
    return named.kind == Entity::Kind::type ? named.type : TypeId::none;
  }

  // Those that a literal does not give yet. False if the entry may also be a value without a name.
  bool offer_fields(NodeId literal, llvm::StringRef suffix) {
    const TypeId type = is<syntax::StructLiteral>(literal) ? type_of_literal(literal) : TypeId::none;
    if (type == TypeId::none || !is_struct(program_, type)) return false;
    llvm::SmallVector<NameId> given;
    for (const NodeId entry : tree_[tree_.as<syntax::StructLiteral>(literal).entries]) {
      if (entry == node(0)) continue;
      if (!tree_.is<syntax::Named>(entry)) return false;
      given.push_back(tree_.as<syntax::Named>(entry).name.id);
    }
    for (const NameId name : member_names(program_, type, Member::Kind::field)) {
      const Member field = find_member(program_, type, name);
      if (!field || llvm::is_contained(given, name) || !can_access(program_, setting_.scope, field)) continue;
      const std::string label = program_.names[name].str();
      offers_.add(Rank::expected, {label, Category::field, label + suffix.str()}, symbol_of(program_, field));
    }
    return !given.empty();
  }

  void offer_missing_members(ImplId impl) {
    for (const MissingMember& member : missing_members(live_, impl)) {
      const llvm::StringRef head = lead_.starts_entry ? member.head : llvm::StringRef(member.head).split("fn ").second;
      if (head.empty()) continue;
      offers_.add(Rank::expected, {.label = member.name,
                                   .category = member.is_function ? Category::method : Category::alias,
                                   .text = head.str() + (member.is_function ? " {}" : " "),
                                   .snippet = member.is_function ? head.str() + " {\n\t$0\n}" : "",
                                   .detail = member.head});
    }
  }

  void offer_in_unparsed() {
    static constexpr syntax::TokenSet before_types{TokenKind::colon,   TokenKind::arrow,  TokenKind::bang_arrow,
                                                   TokenKind::kw_impl, TokenKind::kw_for, TokenKind::less,
                                                   TokenKind::amp};
    const NodeId around = container();
    const bool is_in_body = llvm::any_of(nodes_, [&](NodeId id) { return tree_.is<syntax::Block>(id); }) ||
                            setting_.initializer != InitializerId::none;
    if (is<syntax::Switch>(around) && (lead_.starts_entry || lead_.last == TokenKind::kw_case)) {
      offer_variants(around, lead_.starts_entry ? "case " : "");
      if (lead_.starts_entry) offers_.add_words(Rank::local, Category::keyword, "case default");
    } else if (is_in_body) {
      offer_values();
    } else if (is<syntax::Impl>(around) && map_.symbol_at(around) &&
               (lead_.starts_entry || lead_.last == TokenKind::kw_fn)) {
      offer_missing_members(map_.symbol_at(around).id<ImplId>());
    } else if (lead_.starts_entry) {
      offers_.add_words(Rank::keyword, Category::keyword, around == NodeId::none ? item_keywords : member_keywords);
    } else if (before_types.contains(lead_.last)) {
      offer_types();
    }
  }

  const LiveProgram& live_;
  const Program& program_;
  const syntax::Tree& tree_;
  const uint32_t position_;
  const Lead lead_;
  const FileMap map_;
  const llvm::SmallVector<NodeId, 16> nodes_;
  const Setting setting_;
  const ExaminedBody examined_;
  Offers offers_;
};

bool is_in_body(const syntax::Tree& tree, uint32_t position) {
  return llvm::any_of(nodes_at(tree, position), [&](NodeId node) { return tree.is<syntax::Block>(node); });
}

// Where only a new declaration can start.
bool is_between_declarations(const syntax::Tree& tree, uint32_t position, Lead lead) {
  const bool opens_import_list = lead.last == TokenKind::open_brace && lead.before_last == TokenKind::colon_colon;
  const auto is_code = [&](NodeId node) {
    return tree.is<syntax::Block>(node) || tree.is<syntax::StructLiteral>(node);
  };
  return lead.starts_entry && !opens_import_list && llvm::none_of(nodes_at(tree, position), is_code);
}

}  // namespace

Completions complete(LiveProgram& live, uint32_t position) {
  const TokensAt tokens(live, position);
  const FileId file = tokens.file;
  const SourceFile& source = live.sources()[file];
  const Span word = word_at(source, position);
  const Span replaced{word.begin, position};
  if (tokens.is_in_comment_or_literal()) return {replaced, {}};
  const std::string typed = live.sources().text_of(replaced).str();
  const Lead lead = lead_of(source, tokens.before(word.begin), word.begin);
  const uint32_t offset = position - source.base();

  // Between declarations the keywords are all there is to offer, and a trial would declare the program again.
  const bool needs_name = !syntax::is_name(live.sources().text_of(word)) && !lead.is_attribute() &&
                          !is_between_declarations(live.trees()[file], position, lead);
  const llvm::StringRef added = needs_name ? llvm::StringRef(placeholder) : "";
  const auto try_text = [&](std::string text) {
    std::optional<Trial> trial;
    if (text != source.text()) trial.emplace(live, std::vector<NewText>{{file, std::move(text)}});
    if (!live.is_declared()) return Completions{replaced, {}};
    return Completer(live, file, live.sources()[file].base() + offset, lead, typed).run(replaced);
  };
  Completions found = try_text(tokens.mended(added));
  if (!found.items.empty() || !lead.is_path_or_member()) return found;

  // In a statement that still does not parse, or an invocation that does not match yet, the chain may be whole.
  const syntax::Tree& tree = live.trees()[file];
  Span unparsed;
  for (const NodeId node : nodes_at(tree, position)) {
    if (tree.is<syntax::Error>(node)) unparsed = tree.span(node);
  }
  if (!unparsed.valid() || !is_in_body(tree, position)) return found;
  return try_text(tokens.with_chain_alone(unparsed, syntax::is_name(typed) ? "" : placeholder));
}

}  // namespace dz::ide
