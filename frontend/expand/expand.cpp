// Each invocation is matched, its template is filled, and the tokens are parsed into the same tree. What that parse
// leaves unexpanded is dealt with at once, while those tokens still exist.
#include "frontend/expand/expand.h"

#include "frontend/expand/derive.h"
#include "frontend/expand/filling.h"
#include "frontend/expand/token_writer.h"
#include "frontend/syntax/grammar.h"

namespace dz::expand {
namespace {

using namespace syntax;
using Position = MacroCall::Position;

bool can_fill(MacroKind kind, Position position) {
  if (position == Position::statement) return true;
  return kind == MacroKind::expr ? position == Position::operand
                                 : kind == MacroKind::decl && position == Position::item;
}

llvm::StringRef describe(Position position) {
  static constexpr std::array descriptions{"an expression", "a statement", "a declaration", "a member of a type",
                                           "a type"};
  return descriptions[static_cast<size_t>(position)];
}

llvm::StringRef describe(MacroKind kind) {
  static constexpr std::array descriptions{"an expression", "statements", "declarations"};
  return descriptions[static_cast<size_t>(kind)];
}

// A run of tokens that has been parsed: the file, or an expansion.
struct Frame {
  Tokens& tokens;
  MarkId mark = MarkId::none;
  uint32_t depth = 0;
  uint32_t links = 0;
  std::vector<Replacement>* replacements = nullptr;  // for the listing
};

// A long name or string costs later stages more than one token does, and a byte string becomes a node for each byte.
size_t weight_of_long_tokens(const Tokens& tokens) {
  constexpr size_t bytes_per_token = 16;
  size_t weight = 0;
  llvm::StringRef previous;
  for (const Origin& origin : tokens.origins) {
    weight += previous == "b" ? origin.text.size() : origin.text.size() / bytes_per_token;
    previous = origin.text;
  }
  return weight;
}

class Expander {
 public:
  Expander(PreparedFile& file, const MacroTable& table, const Surroundings& around, Diagnostics& diagnostics,
           Options options)
      : file_(file),
        tree_(file.tree),
        source_(around.sources[tree_.file]),
        table_(table),
        around_(around),
        names_(around.names),
        diagnostics_(diagnostics),
        options_(options),
        hygiene_(tree_.expansions, around.names),
        budget_(source_.text().size()) {}

  void run() {
    for (const auto& [block, macro] : file_.block_macros) {
      const auto [first, is_new] = block_macros_.try_emplace({block, macro.name.id}, &macro);
      if (!is_new) report_duplicate(macro, *first->second, names_, diagnostics_);
    }
    note_imports();
    std::vector<Replacement> replacements;
    const Frame frame{.tokens = file_.tokens, .replacements = options_.listing == nullptr ? nullptr : &replacements};
    for (const Unexpanded& listed : file_.pending) {
      has_given_up_ = budget_.is_spent();
      expand(listed, frame);
    }
    hygiene_.finish();
    std::vector<Invocation>& invocations = tree_.expansions.invocations;
    std::ranges::stable_sort(invocations, {}, [](const Invocation& each) { return each.name.begin; });
    invocations.erase(std::ranges::unique(invocations, {}, &Invocation::name).begin(), invocations.end());
    if (options_.listing != nullptr) *options_.listing = list(source_, file_.tokens, replacements, hygiene_);
  }

 private:
  // ---- Finding the macro ----

  void note_use(const FoundMacro& found) {
    std::vector<NameId>& used = tree_.expansions.used_imports;
    if (found.import != NameId::none && !llvm::is_contained(used, found.import)) used.push_back(found.import);
    if (found.dependency != no_index) tree_.dependencies_used_by_flags.push_back(found.dependency);
  }

  void note_imports() {
    for (const ImportedName& import : file_.imports) {
      const Definition* macro = import.is_module ? nullptr : table_.declared(import.module, import.name);
      if (macro != nullptr && macro->is_public) tree_.expansions.imported_macros.push_back(import.name);
    }
    for (const NameId word : tree_.expansions.template_words) {
      note_use(table_.find(around_.module_of[tree_.file], file_.imports, word));
    }
  }

  const Definition* find_in_blocks(NodeId block, NameId name) {
    if (block_macros_.empty()) return nullptr;
    for (; linked_blocks_ != tree_.item_blocks.size(); ++linked_blocks_) {
      enclosing_blocks_[tree_.item_blocks[linked_blocks_].block] = tree_.item_blocks[linked_blocks_].enclosing_block;
    }
    for (; block != NodeId::none; block = enclosing_blocks_.lookup_or(block, NodeId::none)) {
      if (const Definition* macro = block_macros_.lookup({block, name})) return macro;
    }
    return nullptr;
  }

  // A template's path is looked up where the template is written.
  FoundMacro find(const Unexpanded& listed, llvm::ArrayRef<PathSegment> segments, FileId home) {
    llvm::SmallVector<NameId, 4> path;
    for (const PathSegment& segment : segments) path.push_back(tree_.expansions.plain(segment.name.id));
    if (home != tree_.file) return table_.find(around_.module_of[home], table_.imports(home), path);
    if (const Definition* local = path.size() == 1 ? find_in_blocks(listed.enclosing_block, path.front()) : nullptr)
      return {local};
    const FoundMacro found = table_.find(around_.module_of[home], file_.imports, path);
    note_use(found);
    return found;
  }

  bool check_use(MacroCall call, MacroKind kind, llvm::StringRef name, Span declaration) {
    const Span span = tree_.span(call.path);
    const bool wants_hash = kind == MacroKind::decl;
    if (call.is_declaration != wants_hash) {
      diagnostics_
          .error(Code::MacroSigil, span, "`{0}` is invoked with `{1}`, not with `{2}`", name, wants_hash ? "#" : "!",
                 wants_hash ? "!" : "#")
          .also(declaration, ("it gives " + describe(kind)).str())
          .help(llvm::formatv(wants_hash ? "write `#{0} …`" : "write `{0}!(…)`", name));
    } else if (!can_fill(kind, call.position)) {
      diagnostics_
          .error(Code::MacroPosition, span, "the macro `{0}` gives {1}, but {2} is wanted here", name, describe(kind),
                 describe(call.position))
          .also(declaration, "declared here");
    } else {
      return true;
    }
    return false;
  }

  // ---- Expanding ----

  void expand(const Unexpanded& listed, const Frame& frame) {
    if (tree_.is<MacroCall>(listed.node)) {
      const auto call = tree_.as<MacroCall>(listed.node);
      tree_.replace(listed.node, Error{});
      if (!has_given_up_) expand_call(listed, call, frame);
    } else if (const auto macro = tree_.try_as<Macro>(listed.node)) {
      const Span span = tree_.span(listed.node);
      diagnostics_.error(Code::MacroDeclaresMacro, span, "an expansion cannot declare a macro")
          .label(llvm::formatv("this would declare `{0}`", names_[tree_[macro->header].name.id]));
      tree_.replace(listed.node, Error{});
    } else {
      expand_derive(listed, frame);
    }
  }

  void expand_call(const Unexpanded& listed, MacroCall call, const Frame& frame) {
    const llvm::ArrayRef<PathSegment> segments = tree_[tree_.as<Path>(call.path).segments];
    const FileId home = home_of(tree_, segments.front().name.id);
    const llvm::StringRef name = names_[segments.back().name.id];
    const FoundMacro found = find(listed, segments, home);
    if (found.macro != nullptr) {
      const Definition& macro = *found.macro;
      if (macro.is_sound && check_use(call, macro.kind, name, macro.name.span)) invoke(macro, listed, call, frame);
    } else if (found.other == nullptr && is_library_macro(name) &&
               (segments.size() == 1 || found.module == ModuleId::std)) {
      if (check_use(call, MacroKind::expr, name, {})) read_library_macro(listed, name, frame);
    } else {
      report_not_found(found, tree_, call, around_.module_of[home], table_, around_, diagnostics_);
    }
  }

  // The span that the template's tokens get. An invocation in a template has that of the one that it came from.
  Span note_invocation(const Definition& macro, NodeId node, MacroCall call, NameId spelling) {
    const Ident first = tree_[tree_.as<Path>(call.path).segments].front().name;
    if (tree_.expansions.alias(first.id) != nullptr) return first.span;
    const Span name = tree_.span(call.path);
    const Span whole = tree_.span(node);
    tree_.expansions.invocations.push_back({name, whole.end >= name.end ? whole : name, macro.name.span, spelling});
    return name;
  }

  void invoke(const Definition& macro, const Unexpanded& listed, MacroCall call, const Frame& frame) {
    const llvm::StringRef name = names_[macro.name.id];
    const NameId spelling = names_.intern(call.is_declaration ? "#" + name.str() : name.str() + "!");
    const Span site = note_invocation(macro, listed.node, call, spelling);
    if (frame.depth == max_expansion_depth) {
      give_up(site, llvm::formatv("expansions are nested more than {0} deep", max_expansion_depth))
          .help("a macro that invokes itself must stop, by an `#if` on what is left of its input");
      return;
    }
    const bool is_foreign = around_.module_of[macro.file] != around_.module_of[tree_.file];
    const MarkId mark = hygiene_.add_mark(frame.mark, macro.file, is_foreign);
    Tokens invocation = TokenWriter::copy(frame.tokens, listed.tokens, source_);
    budget_.spend(invocation.tokens.size());
    const std::optional<Capture> captures =
        match(macro, names_[spelling], invocation, source_, scratch(), names_, budget_, diagnostics_);
    std::optional<Tokens> tokens;
    if (captures) tokens = fill({macro, invocation, *captures, site, mark}, names_, budget_, diagnostics_);
    if (tokens) budget_.spend(weight_of_long_tokens(*tokens));
    if (budget_.is_spent()) {
      give_up(site, "the macros of this file expand to too much")
          .note(llvm::formatv("they may read and write {0} tokens, and {1} more for each byte of the file",
                              Budget::per_file, Budget::per_byte));
    }
    if (!tokens || budget_.is_spent()) return;

    const uint32_t path_and_sigil = 2 * tree_.as<Path>(call.path).segments.size;
    Replacement replacement{{listed.tokens.first - path_and_sigil, listed.tokens.end}, std::move(*tokens)};
    const Frame inner{replacement.tokens, mark, frame.depth + 1, frame.links,
                      frame.replacements == nullptr ? nullptr : &replacement.inner};
    read(listed, inner, site, 0, [&](Parser& p) { read_result(p, macro.kind, listed.node); });
    if (frame.replacements == nullptr) return;
    replacement.brackets = brackets_for(listed.node, call.position, frame.tokens, replacement.replaced.first);
    frame.replacements->push_back(std::move(replacement));
  }

  // What keeps the text of an expansion together, in place of the invocation that starts at token `first`.
  llvm::StringRef brackets_for(NodeId call, Position position, const Tokens& tokens, uint32_t first) const {
    if (const auto result = tree_.try_as<Paren>(call)) {
      return position == Position::operand && needs_parentheses(tree_.kind(result->inner)) ? "()" : "";
    }
    return first != 0 && tokens.tokens[first - 1].kind == TokenKind::kw_defer ? "{}" : "";
  }

  void read_result(Parser& p, MacroKind kind, NodeId call) {
    if (kind != MacroKind::expr) {
      file_.splices.replace(call, kind == MacroKind::stmt ? parse_statements(p) : parse_items(p));
      return;
    }
    const Cursor::Nested nested(p);
    tree_.replace(call, Paren{parse_expression(p)});
    skip_terminators(p);
    if (p.at(TokenKind::end_of_file)) return;
    p.expected(Code::ExpectedToken, "the end of the expansion")
        .help("an `expr` macro gives one expression: put several statements in a block, `{ … }`");
  }

  void read_library_macro(const Unexpanded& listed, llvm::StringRef name, const Frame& frame) {
    read(listed, frame, tree_.span(listed.node), listed.tokens.first,
         [&](Parser& p) { tree_.replace(listed.node, parse_library_macro(p, name)); });
  }

  void expand_derive(const Unexpanded& listed, const Frame& frame) {
    const MarkId mark = hygiene_.add_mark_of_derive(around_.input.modules[ModuleId::std].files.front());
    const Deriving deriving{tree_, listed, frame.tokens, source_, file_.splices, mark, options_.skips_bodies};
    Replacement impls{{listed.tokens.end, listed.tokens.end}, derive(deriving, names_, diagnostics_)};
    read(listed, {impls.tokens}, tree_.span(listed.node), 0,
         [&](Parser& p) { file_.splices.add_after(listed.node, parse_items(p)); });
    if (frame.replacements == nullptr) return;
    for (const TokenRange attribute : derive_attributes(frame.tokens, listed))
      frame.replacements->push_back({attribute});
    frame.replacements->push_back(std::move(impls));
  }

  // Parses the tokens of `frame` from `first` on with `rule`, as code that stands where `listed` does.
  void read(const Unexpanded& listed, Frame frame, Span site, uint32_t first, llvm::function_ref<void(Parser&)> rule) {
    const Checkpoint start(tree_);
    Parser p(source_, frame.tokens, tree_, names_, diagnostics_, {listed.nesting, frame.links});
    p.hygiene = &hygiene_;
    p.seek(first);
    p.set_entry({first, Cursor::Entry::Of::block});
    rule(p);
    if (p.has_stopped()) {
      has_given_up_ = true;
      if (p.is_expansion()) {
        give_up(site, "this expands to code that is nested too deeply")
            .note(llvm::formatv("the limits are {0} levels, and {1} links in a chain such as `a + b + c`", max_nesting,
                                max_tree_depth));
      }
    }
    start.set_enclosing_block(tree_, listed.enclosing_block);
    start.set_owner(tree_, listed.owner);
    frame.links = p.depth().links;
    for (const Unexpanded& inner :
         file_.splices.decide_branches(tree_, std::exchange(tree_.unexpanded, {}), around_, diagnostics_)) {
      expand(inner, frame);
    }
  }

  // On the rest of the outermost invocation.
  Diagnostic& give_up(Span site, std::string message) {
    has_given_up_ = true;
    return diagnostics_.add(Code::MacroTooDeep, Severity::error, site, std::move(message));
  }

  // For the nodes of matching, which nothing keeps.
  Tree& scratch() {
    constexpr uint32_t most_kept = 4096;
    if (scratch_.size() > most_kept) scratch_ = {};
    return scratch_;
  }

  PreparedFile& file_;
  Tree& tree_;
  const SourceFile& source_;
  const MacroTable& table_;
  const Surroundings& around_;
  Names& names_;
  Diagnostics& diagnostics_;
  Options options_;
  Hygiene hygiene_;
  Budget budget_;
  Tree scratch_;
  llvm::DenseMap<std::pair<NodeId, NameId>, const Definition*> block_macros_;
  llvm::DenseMap<NodeId, NodeId> enclosing_blocks_;  // of the first `linked_blocks_` item blocks
  size_t linked_blocks_ = 0;
  bool has_given_up_ = false;
};

}  // namespace

Tree expand(PreparedFile file, const MacroTable& table, const Surroundings& around, Diagnostics& diagnostics,
            Options options) {
  const size_t errors_before = diagnostics.error_count();
  Expander(file, table, around, diagnostics, options).run();
  if (file.needs_splicing) file.splices.apply(file.tree);
  file.tree.has_errors |= diagnostics.error_count() != errors_before;
  return std::move(file.tree);
}

}  // namespace dz::expand
