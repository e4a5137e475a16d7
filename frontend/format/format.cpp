// One pass over the tokens, guided by the roles that the parser gave them. The tokens of macros are not parsed, so they
// keep their spacing, and only their lines are indented.
#include "frontend/format/format.h"

#include <llvm/ADT/BitVector.h>

#include "frontend/format/page.h"
#include "frontend/format/spacing.h"
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/parser.h"

namespace dz::format {
namespace {

using namespace syntax;
using enum TokenKind;

// Tries the arguments of `write!` and its kin, which may yet be the program's own macros with another syntax.
bool parses_as_built_in(ParsedFile& parsed, const Unexpanded& listed, const SourceFile& file, Names& names) {
  const auto call = parsed.tree.as<MacroCall>(listed.node);
  const llvm::StringRef name = names[parsed.tree[parsed.tree.as<Path>(call.path).segments].back().name.id];
  if (call.is_declaration || !is_library_macro(name)) return false;
  Diagnostics unheard;
  Parser parser(file, parsed.tokens, parsed.tree, names, unheard, {listed.nesting, 0});
  parser.seek(listed.tokens.first);
  parse_library_macro(parser, name);
  return !unheard.has_errors();
}

// The tokens before which the author's spacing stays.
llvm::BitVector find_unparsed(ParsedFile& parsed, const SourceFile& file, Names& names) {
  const std::vector<Token>& tokens = parsed.tokens.tokens;
  llvm::BitVector unparsed(tokens.size());
  while (!parsed.tree.unexpanded.empty()) {
    const Unexpanded listed = parsed.tree.unexpanded.back();
    parsed.tree.unexpanded.pop_back();
    const auto call = parsed.tree.try_as<MacroCall>(listed.node);
    if (call ? parses_as_built_in(parsed, listed, file, names) : !parsed.tree.is<Macro>(listed.node)) continue;
    unparsed.set(listed.tokens.first + (call && call->is_declaration ? 0 : 1), listed.tokens.end);
  }
  // The text of its operand is what `#expr_text` gives.
  for (uint32_t index = 0; index + 2 < tokens.size(); ++index) {
    if (tokens[index].kind != hash || tokens[index + 1].kind != name || tokens[index + 2].kind != open_paren) continue;
    if (tokens[index + 1].value == index_of(NameId::expr_text)) unparsed.set(index + 3, tokens[index + 2].value + 1);
  }
  return unparsed;
}

class Formatter {
 public:
  Formatter(const SourceFile& file, const ParsedFile& parsed, llvm::BitVector unparsed)
      : file_(file),
        tokens_(parsed.tokens.tokens),
        comments_(parsed.tree.comments),
        unparsed_(std::move(unparsed)),
        page_(file.text().size() + (file.text().size() / 8)),
        read_(file.base()) {
    groups_.push_back({.holds_lines = true});
  }

  std::string run() && {
    for (uint32_t index = 0; tokens_[index].kind != end_of_file; ++index) {
      add_gap(index);
      add_token(index);
    }
    add_comments(static_cast<uint32_t>(tokens_.size() - 1));
    return std::move(page_).finish();
  }

 private:
  // An open bracket, or the file.
  struct Group {
    uint32_t outer_indent = 0;  // of its closing bracket
    uint32_t indent = 0;        // of its entries
    uint32_t head_indent = 0;   // of the line that started what the next `{` is the body of
    bool holds_lines = false;
    bool spans_lines = false;  // only a block or a body is said to
    bool has_entry = false;
  };

  llvm::StringRef text_of(Span span) const {
    return file_.text().slice(span.begin - file_.base(), span.end - file_.base());
  }

  // Passes the blank space up to `position`. Two stands for any more.
  uint32_t take_line_breaks(uint32_t position) {
    uint32_t count = 0;
    for (const char byte : text_of({read_, position})) count += byte == '\n' ? 1 : 0;
    read_ = position;
    return std::min(count, 2U);
  }

  bool is_else(uint32_t index) const {
    return tokens_[index].kind == kw_else || (tokens_[index].kind == hash && tokens_[index + 1].kind == kw_else);
  }
  bool is_awaited_body(uint32_t index) const {
    const Token& token = tokens_[index];
    return token.has(Role::holds_lines) && !token.has(Role::entry) && token.follows_line_end;
  }

  // Whether a line that starts with this token goes on with what the line above began.
  bool continues(uint32_t index) const {
    static constexpr TokenSet before_entry{open_paren, open_square, open_brace, comma, semicolon};
    static constexpr TokenSet level{comma, semicolon, close_paren, close_square, close_brace, end_of_file};
    const Token& token = tokens_[index];
    if (index == 0 || token.has(Role::entry) || level.contains(token.kind) || is_else(index)) return false;
    if (unparsed_[index]) return !token.follows_line_end && !before_entry.contains(tokens_[index - 1].kind);
    if (is_awaited_body(index) || (token.kind == greater && !token.has(Role::infix))) return false;
    return groups_.back().holds_lines || !before_entry.contains(tokens_[index - 1].kind);
  }

  uint32_t indent_before(uint32_t index) const { return groups_.back().indent + (continues(index) ? 1 : 0); }

  // A blank line does not open a group.
  void start_line(uint32_t indent, uint32_t line_breaks) {
    page_.start_line(indent, line_breaks == 2 && !is_after_opener_);
    is_after_opener_ = false;
  }

  // Those before the token at `index`. The result is whether there were any.
  bool add_comments(uint32_t index) {
    const size_t left = comments_.size();
    while (!comments_.empty() && comments_.front().span.begin < tokens_[index].span.begin) {
      const Comment& comment = comments_.consume_front();
      const bool is_block = comment.form == Comment::Form::block;
      const llvm::StringRef text = is_block ? text_of(comment.span) : text_of(comment.span).rtrim(" \t");
      const uint32_t line_breaks = take_line_breaks(comment.span.begin);
      read_ = comment.span.end;
      if (line_breaks != 0 || page_.is_empty()) {
        start_line(indent_before(index), line_breaks);
      } else if (!is_block) {
        page_.add_trailing_comment(text);
        continue;
      } else if (left != comments_.size() + 1 || !is_after_opener_ || tokens_[index - 1].kind == open_brace) {
        page_.add_space();
      }
      page_.add(text);
    }
    return comments_.size() != left;
  }

  // These move up: the `{` of a body unless its head is wrapped, an `else` after a `}` that starts its line, and the
  // closer of an empty group.
  bool joins_line_above(uint32_t index) const {
    if (unparsed_[index]) return false;
    if (is_else(index)) return is_after_lone_closer_;
    if (is_awaited_body(index)) return page_.indent() == groups_.back().head_indent;
    return is_after_opener_ && group_ends.contains(tokens_[index].kind);
  }

  void add_gap(uint32_t index) {
    const Token& token = tokens_[index];
    const bool has_comments = add_comments(index);
    const bool was_joined = read_ == token.span.begin;
    const uint32_t line_breaks = take_line_breaks(token.span.begin);
    Group& group = groups_.back();
    const bool is_closer = group_ends.contains(token.kind);
    const bool is_first_entry = token.has(Role::entry) && !std::exchange(group.has_entry, true);
    const bool breaks = line_breaks != 0 || (group.spans_lines && (is_closer || is_first_entry)) || page_.is_empty();
    const bool starts_line = breaks && (has_comments || index == 0 || !joins_line_above(index));
    if (starts_line) {
      start_line(is_closer ? group.outer_indent : indent_before(index), is_closer ? 1 : line_breaks);
    } else if (has_comments) {
      static constexpr TokenSet hug_comment{comma, semicolon, close_paren, close_square};
      if (!hug_comment.contains(token.kind)) page_.add_space();
    } else if (unparsed_[index] ? !was_joined : needs_space(tokens_, index, file_)) {
      page_.add_space();
    }
    is_after_lone_closer_ = starts_line && is_closer;
    is_line_start_ = starts_line;
  }

  void add_token(uint32_t index) {
    static constexpr TokenSet heads{kw_fn, kw_if, kw_else, kw_switch, kw_unsafe, kw_or};
    const Token& token = tokens_[index];
    page_.add(text_of(token.span));
    read_ = token.span.end;
    is_after_opener_ = opening_brackets.contains(token.kind);
    const bool starts_operand = token.has(Role::holds_lines) && is_line_start_ && !is_awaited_body(index);
    if (token.has(Role::entry) || heads.contains(token.kind) || starts_operand)
      groups_.back().head_indent = page_.indent();
    if (group_ends.contains(token.kind)) groups_.pop_back();
    if (!is_after_opener_) return;

    const bool is_body = token.has(Role::holds_lines) && !unparsed_[index + 1];
    const uint32_t outer = is_body ? groups_.back().head_indent : page_.indent();
    const bool spans_lines = is_body && text_of(token.span.to(tokens_[token.value].span)).contains('\n');
    groups_.push_back({outer, outer + 1, outer, is_body, spans_lines});
  }

  const SourceFile& file_;
  llvm::ArrayRef<Token> tokens_;
  llvm::ArrayRef<Comment> comments_;  // those yet to come
  llvm::BitVector unparsed_;
  Page page_;
  llvm::SmallVector<Group, 16> groups_;
  uint32_t read_;  // how far the file has been read
  bool is_after_opener_ = false;
  bool is_after_lone_closer_ = false;
  bool is_line_start_ = false;
};

}  // namespace

std::optional<std::string> format(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  Names names;
  ParsedFile parsed = parse_with_tokens(sources, file, names, diagnostics);
  if (parsed.tree.has_errors) return std::nullopt;
  llvm::BitVector unparsed = find_unparsed(parsed, sources[file], names);
  return Formatter(sources[file], parsed, std::move(unparsed)).run();
}

}  // namespace dz::format
