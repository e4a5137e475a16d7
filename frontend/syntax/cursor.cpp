#include "frontend/syntax/cursor.h"

#include <llvm/ADT/SmallVector.h>

#include "frontend/syntax/habits.h"
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parser.h"

namespace dz::syntax {

using enum TokenKind;

Cursor::Cursor(const SourceFile& file, Tokens& tokens, Diagnostics& diagnostics, Depth outer)
    : file_(file),
      diagnostics_(diagnostics),
      tokens_(tokens.tokens),
      origins_(tokens.origins),
      literals_(tokens.literals),
      last_(static_cast<uint32_t>(tokens_.size() - 1)),
      nesting_(outer.nesting),
      outer_links_(outer.links),
      is_cut_short_(tokens.is_cut_short) {
  move_to(0);
}

std::string Cursor::spelling_of(TokenRange range) const {
  while (range.size() > 2 && tokens_[range.first].kind == open_capture && tokens_[range.first].value == range.end - 1) {
    range = {range.first + 1, range.end - 1};
  }
  if (range.empty()) return "";
  const auto follows_on = [&](uint32_t i) {
    return mark_at(i) == MarkId::none && (i == range.first || tokens_[i - 1].span.end <= tokens_[i].span.begin);
  };
  const Span whole = tokens_[range.first].span.to(tokens_[range.end - 1].span);
  if (llvm::all_of(llvm::seq(range.first, range.end), follows_on)) return text_of(whole).str();
  std::string text;
  for (const uint32_t i : llvm::seq(range.first, range.end)) {
    if (i != range.first && !is_joined_at(i) && !look_joined(tokens_[i - 1].kind, tokens_[i].kind)) text += ' ';
    text += spelling_at(i);
  }
  return text;
}

// The last `{` after this one whose `}` starts a line and is indented less than the line of the `{`.
Span Cursor::misaligned_brace() const {
  const auto line_of = [&](const Token& token) { return file_.line_text(file_.line(token.span.begin)); };
  for (const Token& opener : llvm::reverse(tokens_.drop_front(position_ + 1))) {
    if (opener.kind != open_brace || opener.value == no_index || !tokens_[opener.value].follows_line_end) continue;
    if (line_of(tokens_[opener.value]).find_first_not_of(" \t") < line_of(opener).find_first_not_of(" \t")) {
      return opener.span;
    }
  }
  return {};
}

void Cursor::report_if_unclosed() {
  constexpr uint32_t most_searched = 10;  // each search may read the rest of the file
  if (token().value != no_index || is_cut_short_) return;
  Diagnostic& error = report(Code::UnclosedBracket, token().span, "this " + describe(token().kind) + " is never closed")
                          .label(("no " + describe(closer_of(token().kind)) + " matches it").str());
  if (token().kind == open_brace && !is_recovering_ && faults_ <= most_searched) {
    error.also(misaligned_brace(), "by the indentation, it is this one that lacks its `}`");
  }
}

void Cursor::skip() {
  const bool is_opener = opening_brackets.contains(token().kind);
  if (is_opener) report_if_unclosed();
  move_to((is_opener && token().value != no_index ? token().value : position_) + 1);
}

void Cursor::skip_unparsed() {
  const bool is_group = opening_brackets.contains(token().kind) && token().value != no_index;
  const uint32_t end = (is_group ? token().value : position_) + 1;
  for (uint32_t index = position_; index != end && !is_expansion() && !is_recovering_; ++index) {
    seek(index);
    const uint32_t faults = faults_;
    if (at(opening_brackets)) report_if_unclosed();
    if (at(stray_closer)) report(Code::ExpectedToken, token().span, "this bracket closes nothing");
    is_recovering_ = faults_ != faults;
  }
  move_to(end);
}

Cursor::Group Cursor::open(Contents contents) {
  const Group group{position_, context_};
  report_if_unclosed();
  // Where an unclosed list was meant to end is a guess, so it ends with its line and nothing in it is reported.
  const bool is_unclosed_list = token().value == no_index && contents == Contents::list;
  is_recovering_ |= is_unclosed_list;
  context_ = {.lines_matter = contents == Contents::lines || is_unclosed_list};
  if (contents == Contents::lines) give_role(Role::holds_lines);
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
  static constexpr TokenSet never_in_type{open_brace,         close_paren,  close_square, close_brace, end_of_file,
                                          semicolon,          equal,        amp_amp,      pipe_pipe,   equal_equal,
                                          TokenKind::literal, close_capture};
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
  unreported_ = {};
  if (!is_held_back) {
    Diagnostic& diagnostic = diagnostics_.add(code, Severity::error, span, message.str());
    if (mark_at(position_) != MarkId::none)
      diagnostic.also(origins_[position_].written, "at this token of the template");
    const Habit habit = explain_habit(*this, diagnostic);
    if (habit == Habit::none) return diagnostic;
    is_recovering_ = true;
    spoils_body_ = habit == Habit::spoils_body;
  }
  return unreported_.add(code, Severity::error, span, message.str());
}

Diagnostic& Cursor::fail(Code code, Span span, const llvm::Twine& message) {
  Diagnostic& diagnostic = report(code, span, message);
  is_recovering_ = true;
  return diagnostic;
}

Diagnostic& Cursor::expected(Code code, const llvm::Twine& what) {
  static constexpr TokenSet shown_as_written{name, stray_closer, TokenKind::literal};
  const llvm::StringRef text = spelling_at(position_);
  const bool is_quoted = at(shown_as_written) && text.size() <= 40 && !text.starts_with("`");
  Span span = token().span;
  if ((at(line_end) || at(end_of_file)) && position_ != 0) span.begin = span.end = tokens_[position_ - 1].span.end;
  const std::string found = is_quoted                           ? ("`" + text + "`").str()
                            : at(end_of_file) && is_expansion() ? "nothing more"
                                                                : describe(kind_).str();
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
  if (!is_expansion()) report_deep_nesting(token().span, diagnostics_);
  stop();
}

void Cursor::add_link(uint32_t at) {
  longest_chain_ = std::max(longest_chain_, ++links_);
  if (outer_links_ + links_ <= max_tree_depth || has_stopped_) return;
  if (!is_expansion()) {
    diagnostics_
        .error(Code::NestingTooDeep, {at, at}, "the chain that passes here has more than {0} links", max_tree_depth)
        .help("split it into several statements, or use a loop or a `switch`");
  }
  stop();
}

void Cursor::stop() {
  has_stopped_ = true;
  tokens_[last_].follows_line_end = false;
  move_to(last_);
}

}  // namespace dz::syntax
