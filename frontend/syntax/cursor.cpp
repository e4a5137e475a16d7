#include "frontend/syntax/cursor.h"

#include <llvm/ADT/SmallVector.h>

#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parser.h"

namespace dz::syntax {

using enum TokenKind;

Cursor::Cursor(const SourceFile& file, Tokens tokens, Diagnostics& diagnostics)
    : file_(file),
      diagnostics_(diagnostics),
      tokens_(std::move(tokens.tokens)),
      literals_(std::move(tokens.literals)),
      last_(static_cast<uint32_t>(tokens_.size() - 1)),
      is_cut_short_(tokens.is_cut_short) {
  move_to(0);
}

void Cursor::report_if_unclosed() {
  if (token().value != no_index || is_cut_short_) return;
  report(Code::UnclosedBracket, token().span, "this " + describe(token().kind) + " is never closed")
      .label(("no " + describe(closer_of(token().kind)) + " matches it").str());
}

void Cursor::skip() {
  const bool is_opener = opening_brackets.contains(token().kind);
  if (is_opener) report_if_unclosed();
  move_to((is_opener && token().value != no_index ? token().value : position_) + 1);
}

Cursor::Group Cursor::open(Contents contents) {
  const Group group{position_, context_};
  report_if_unclosed();
  // Where an unclosed list was meant to end is a guess, so it ends with its line and nothing in it is reported.
  const bool is_unclosed_list = token().value == no_index && contents == Contents::list;
  is_recovering_ |= is_unclosed_list;
  context_ = {.lines_matter = contents == Contents::lines || is_unclosed_list};
  enter();
  advance();
  return group;
}

void Cursor::close(const Group& group, llvm::StringRef wanted) {
  const Token& opener = tokens_[group.opener];
  const bool held_lines = context_.lines_matter;
  --nesting_;
  if (opener.value == no_index) {
    context_ = group.outer;
    is_recovering_ = true;
    move_to(position_);
    return;
  }
  if (position_ != opener.value) {
    expected(Code::ExpectedToken, wanted + (wanted.empty() ? "" : " or ") + describe(closer_of(opener.kind)));
  }
  context_ = group.outer;
  move_to(opener.value + 1);
  if (held_lines) after_block_ = position_;
}

// Pairs up `<` and `>` as far as the tokens could be types, and records the answer in each `<` that it passes.
uint32_t Cursor::find_closing_angle() {
  static constexpr TokenSet never_in_type{open_brace,        close_paren, close_square, close_brace, end_of_file,
                                          semicolon,         equal,       amp_amp,      pipe_pipe,   equal_equal,
                                          TokenKind::literal};
  if (token().value != 0) return token().value;
  llvm::SmallVector<uint32_t, 8> open_angles{position_};
  for (uint32_t index = position_ + 1; !open_angles.empty(); ++index) {
    const Token& next = tokens_[index];
    const bool is_opener = opening_brackets.contains(next.kind);
    if (never_in_type.contains(next.kind) || (is_opener && next.value == no_index)) break;
    if (is_opener) index = next.value;
    if (next.kind == less) open_angles.push_back(index);
    if (next.kind == greater) tokens_[open_angles.pop_back_val()].value = index;
  }
  for (const uint32_t angle : open_angles) rule_out_type_arguments(angle);
  return token().value;
}

Diagnostic& Cursor::report(Code code, Span span, const llvm::Twine& message) {
  ++faults_;
  const bool lexer_reported_it = token().kind == invalid || (is_cut_short_ && position_ == last_);
  const bool is_held_back = is_recovering_ || has_stopped_ || attempts_ != 0 || lexer_reported_it;
  if (is_held_back) unreported_ = {};
  return (is_held_back ? unreported_ : diagnostics_).add(code, Severity::error, span, message.str());
}

Diagnostic& Cursor::fail(Code code, Span span, const llvm::Twine& message) {
  Diagnostic& diagnostic = report(code, span, message);
  is_recovering_ = true;
  return diagnostic;
}

Diagnostic& Cursor::expected(Code code, const llvm::Twine& what) {
  static constexpr TokenSet shown_as_written{name, stray_closer, TokenKind::literal};
  const llvm::StringRef text = text_of(token().span);
  const bool is_quoted = at(shown_as_written) && text.size() <= 40 && !text.starts_with("`");
  Span span = token().span;
  if ((at(line_end) || at(end_of_file)) && position_ != 0) span.begin = span.end = tokens_[position_ - 1].span.end;
  const std::string found = is_quoted ? ("`" + text + "`").str() : describe(kind_).str();
  Diagnostic& diagnostic = fail(code, span, "expected " + what + ", found " + found);
  return at(stray_closer) ? diagnostic.label("this closes no bracket") : diagnostic;
}

Cursor::Attempt Cursor::begin_attempt() {
  ++attempts_;
  return {position_, faults_, set_recovering(false)};
}

bool Cursor::end_attempt(const Attempt& attempt) {
  --attempts_;
  is_recovering_ = attempt.was_recovering;
  if (std::exchange(faults_, attempt.faults) == attempt.faults) return true;
  move_to(attempt.position);
  return false;
}

void Cursor::enter() {
  if (++nesting_ <= max_nesting || has_stopped_) return;
  report_deep_nesting(token().span, diagnostics_);
  stop();
}

void Cursor::add_link(uint32_t at) {
  if (++links_ <= max_tree_depth || has_stopped_) return;
  diagnostics_
      .error(Code::NestingTooDeep, {at, at}, "the chain that passes here has more than {0} links", max_tree_depth)
      .help("split it into several statements, or use a loop or a `switch`");
  stop();
}

void Cursor::stop() {
  has_stopped_ = true;
  tokens_[last_].follows_line_end = false;
  move_to(last_);
}

}  // namespace dz::syntax
