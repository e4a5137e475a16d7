#include "frontend/syntax/habits.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::syntax {
namespace {

using enum TokenKind;
using Of = Cursor::Entry::Of;

bool fits(const Cursor& cursor, uint32_t index, llvm::StringRef choice) {
  static constexpr TokenSet values{name, literal, kw_self, kw_self_type, kw_true, kw_false, kw_none, kw_null};
  static constexpr TokenSet before_value{open_paren, open_square, minus, bang, amp};
  static constexpr TokenSet after_value{close_paren, close_square, tuple_index, caret};
  const TokenKind kind = cursor.token_at(index).kind;
  if (choice == "ANY") return kind != end_of_file;
  if (choice == "NAME") return kind == name;
  if (choice == "BAR") return kind == pipe || kind == pipe_pipe;
  if (choice == "VALUE") return values.contains(kind) || before_value.contains(kind);
  if (choice == "ENDED") return values.contains(kind) || after_value.contains(kind);
  return kind != literal && cursor.spelling_at(index) == choice;
}

// The lexer's own note of a line end will not do: it sees none after `++`.
bool ends_statement(const Cursor& cursor, uint32_t index) {
  const Token& token = cursor.token_at(index);
  if (token.kind == semicolon || token.kind == close_brace || token.kind == end_of_file) return true;
  if (cursor.is_expansion() || index == 0) return token.follows_line_end;
  return cursor.text_of({cursor.token_at(index - 1).span.end, token.span.begin}).contains('\n');
}

// ---- The table ----

enum Where : uint8_t {
  anywhere,
  in_file,
  in_block,
  in_type,
  in_switch,
  in_impl_head,
  in_signature,
  after_field,  // the pattern starts what was read as the field before this member
  at_entry,
  for_type,
  for_value,
};

struct Edit {
  enum class Form : uint8_t { none, guess, sure, sure_in_statement, unwrap };

  Form form = Form::none;
  uint32_t first = 0;
  uint32_t count = 0;
  const char* text = "";
};

constexpr Edit no_fix;
constexpr Edit guess(uint32_t first, uint32_t count, const char* text) {
  return {Edit::Form::guess, first, count, text};
}
constexpr Edit sure(uint32_t first, uint32_t count, const char* text) { return {Edit::Form::sure, first, count, text}; }
// Only if the statement is a place and no more, up to these tokens.
constexpr Edit sure_in_statement(uint32_t first, uint32_t count, const char* text) {
  return {Edit::Form::sure_in_statement, first, count, text};
}
// Keeps only what lies between the parentheses among these tokens.
constexpr Edit unwrap(uint32_t first, uint32_t count) { return {Edit::Form::unwrap, first, count}; }

struct Known {
  Where where;
  const char* before;  // null if the pattern is the start of the entry
  const char* pattern;
  const char* message;
  const char* help;
  Edit edit;
};

constexpr const char* own_impl = "an `impl` needs a trait";
constexpr const char* own_impl_help = "a type's own functions are written in its body, beside its fields";
constexpr const char* no_sections = "there are no visibility sections";
constexpr const char* sections_help = "a member is private unless `pub`, `pub(module)` or `protected` stands before it";
constexpr const char* no_const_method = "a method is not marked `const`";
constexpr const char* const_method_help = "one that only reads takes `&self`, and one that writes takes `&mut self`";
constexpr const char* by_value_help = "a value that is passed or assigned is moved; to borrow it, write `&` or `&mut`";
constexpr const char* no_exceptions = "there are no exceptions";
constexpr const char* exceptions_help =
    "a function declared with `!->` can `return error(…)`, and its caller uses `or`";
constexpr const char* no_c_for = "a `for` walks a range or a sequence";
constexpr const char* for_help = "write `for i in 0..count { … }` or `for item in items { … }`, or use `while`";
constexpr const char* no_arrow_arm = "there is no `=>`";
constexpr const char* arm_help = "write `case Label { … }` and `default { … }`; nothing falls through";
constexpr const char* no_increment = "there is no `++`";
constexpr const char* no_decrement = "there is no `--`";
constexpr const char* no_question = "there is no `?` operator";
constexpr const char* question_help = "to pass a failure on, write `or return`";
constexpr const char* no_lambda = "a closure starts with `fn`";
constexpr const char* closure_help = "a closure is written `fn(x) { return x + 1 }`";
constexpr const char* no_designator = "a field is given with `:`";
constexpr const char* designator_help = "write `Name{ field: value }`";

constexpr Known known_habits[] = {
#define DZ_ENTRY(where, pattern, message, help, edit) {where, nullptr, pattern, message, help, edit},
#define DZ_HERE(where, before, pattern, message, help, edit) {where, before, pattern, message, help, edit},
#include "frontend/syntax/habits.def"
};

// ---- Using it ----

constexpr uint32_t field_tokens = 3;  // NAME ":" NAME

// The first `word` of the entry that is before the cursor and is no member's name, or `no_index`.
uint32_t find_in_entry(const Cursor& cursor, llvm::StringRef word) {
  static constexpr TokenSet before_name{dot, colon_colon, kw_fn, kw_let};
  constexpr uint32_t farthest = 200;  // keeps the search short in a huge statement with many errors
  const uint32_t start = cursor.entry().start;
  for (uint32_t index = start; index < std::min(cursor.position(), start + farthest); ++index) {
    if (cursor.spelling_at(index) == word && (index == start || !before_name.contains(cursor.token_at(index - 1).kind)))
      return index;
  }
  return no_index;
}

// A function's signature has ended where its body should start, or its result.
bool follows_signature(const Cursor& cursor) {
  return cursor.entry().of != Of::block && find_in_entry(cursor, "fn") != no_index;
}

bool applies(const Known& habit, const Cursor& cursor, Code code) {
  const Cursor::Entry entry = cursor.entry();
  switch (habit.where) {
    case anywhere: return true;
    case in_impl_head: return cursor.token_at(entry.start).kind == kw_impl;
    case after_field: return entry.of == Of::type && entry.start >= field_tokens;
    case in_file: return entry.of == Of::file;
    case in_block: return entry.of == Of::block;
    case in_type: return entry.of == Of::type;
    case in_switch: return entry.of == Of::switch_;
    case in_signature: return follows_signature(cursor);
    case at_entry: return entry.of == Of::block && entry.start == cursor.position();
    case for_type: return code == Code::ExpectedType;
    case for_value: return code == Code::ExpectedExpression;
  }
  return false;
}

// The matched tokens; empty if it does not match. `pub` may stand before a declaration.
TokenRange match(const Known& habit, const Cursor& cursor) {
  uint32_t first = cursor.entry().start;
  if (habit.before == nullptr) {
    if (habit.where == after_field) first -= field_tokens;
    if (cursor.token_at(first).kind == kw_pub) ++first;
    const uint32_t end = match_tokens(cursor, first, habit.pattern);
    return end == no_index ? TokenRange{} : TokenRange{first, end};
  }
  const llvm::StringRef before = habit.before;
  const auto count = static_cast<uint32_t>(before.empty() ? 0 : before.count(' ') + 1);
  if (cursor.position() - first < count) return {};
  first = cursor.position() - count;
  if (match_tokens(cursor, first, before) == no_index) return {};
  const uint32_t end = match_tokens(cursor, cursor.position(), habit.pattern);
  return end == no_index ? TokenRange{} : TokenRange{first, end};
}

bool is_plain_place(const Cursor& cursor, TokenRange tokens) {
  static constexpr TokenSet parts{name, kw_self, dot, colon_colon, tuple_index};
  return llvm::all_of(llvm::seq(tokens.first, tokens.end),
                      [&](uint32_t i) { return parts.contains(cursor.token_at(i).kind); });
}

Fix fix_for(const Edit& edit, const Cursor& cursor, TokenRange tokens) {
  Span span = cursor.token_at(tokens.first).span.to(cursor.token_at(tokens.end - 1).span);
  if (edit.form == Edit::Form::unwrap) {
    uint32_t opener = tokens.first;
    while (cursor.token_at(opener).kind != open_paren) ++opener;
    const std::string inside = cursor.spelling_of({opener + 1, tokens.end - 1});
    const std::string space = cursor.is_joined_at(tokens.first) ? " " : "";
    return {"write `" + inside + "`", true, {{span, space + inside + (cursor.is_joined_at(tokens.end) ? " " : "")}}};
  }
  const llvm::StringRef text = edit.text;
  // A word that goes, or that gives way to a sigil, takes the space after it along.
  const Span next = cursor.token_at(tokens.end).span;
  if ((text.empty() || text == "^" || text == "!") && next.begin == span.end + 1) span.end = next.begin;
  bool is_certain = edit.form != Edit::Form::guess;
  if (edit.form == Edit::Form::sure_in_statement)
    is_certain = is_plain_place(cursor, {cursor.entry().start, tokens.first});
  return {text.empty() ? "remove it" : ("write `" + text.trim() + "`").str(), is_certain, {{span, text.str()}}};
}

void rewrite(const Known& habit, const Cursor& cursor, TokenRange matched, Diagnostic& error) {
  error.message = habit.message;
  error.help(habit.help);
  const uint32_t shown = habit.before == nullptr ? matched.first : std::min(cursor.position(), matched.end - 1);
  error.primary.span = cursor.token_at(shown).span;
  if (habit.edit.form == Edit::Form::none) return;
  const TokenRange edited{matched.first + habit.edit.first, matched.first + habit.edit.first + habit.edit.count};
  error.primary.span = cursor.token_at(edited.first).span.to(cursor.token_at(edited.end - 1).span);
  error.suggest(fix_for(habit.edit, cursor, edited));
}

// `match` can stand anywhere in an expression, and the parser may fail well after it.
bool explain_match(const Cursor& cursor, Diagnostic& error) {
  const uint32_t word = find_in_entry(cursor, "match");
  if (word == no_index || match_tokens(cursor, word + 1, "VALUE|*") == no_index) return false;
  error.message = "there is no `match`";
  error.primary.span = cursor.token_at(word).span;
  error.help("write `switch value { case A { … } case B(payload) { … } default { … } }`");
  return true;
}

void advise_braces(const Cursor& cursor, Diagnostic& error) {
  if (cursor.entry().of == Of::block && llvm::StringRef(error.message).starts_with("expected `{`")) {
    error.help("a branch or a loop always has braces around its body, and needs no parentheses around its head");
  }
}

}  // namespace

uint32_t match_tokens(const Cursor& cursor, uint32_t index, llvm::StringRef pattern) {
  const uint32_t first = index;
  for (llvm::StringRef step : llvm::split(pattern, ' ')) {
    if (step.empty()) continue;
    if (step == "END") {
      if (!ends_statement(cursor, index)) return no_index;
      continue;
    }
    if (step.size() > 1 && step.consume_front("~") && !cursor.is_joined_at(index)) return no_index;
    if (index != first && cursor.token_at(index).follows_line_end) return no_index;
    if (llvm::none_of(llvm::split(step, '|'), [&](llvm::StringRef choice) { return fits(cursor, index, choice); })) {
      return no_index;
    }
    ++index;
  }
  return index;
}

Habit explain_habit(const Cursor& cursor, Diagnostic& error) {
  static constexpr std::array codes{Code::ExpectedToken,         Code::ExpectedDeclaration, Code::ExpectedExpression,
                                    Code::ExpectedType,          Code::ExpectedBinding,     Code::ChainedComparison,
                                    Code::AssignmentInExpression};
  constexpr uint32_t most_explained = 200;  // more errors than anyone reads
  if (!llvm::is_contained(codes, error.code) || cursor.fault_count() > most_explained) return Habit::none;
  if (cursor.mark_at(cursor.position()) != MarkId::none) return Habit::none;
  if (explain_match(cursor, error)) return Habit::spoils_entry;
  for (const Known& habit : known_habits) {
    // What stands after a line end that was not wanted has no bearing on the error.
    if (!applies(habit, cursor, error.code) || (habit.before != nullptr && cursor.at(line_end))) continue;
    const TokenRange matched = match(habit, cursor);
    if (matched.empty()) continue;
    rewrite(habit, cursor, matched, error);
    return habit.where == in_switch ? Habit::spoils_body : Habit::spoils_entry;
  }
  if (explain_c_declaration(cursor, error)) return Habit::spoils_entry;
  advise_braces(cursor, error);
  return Habit::none;
}

}  // namespace dz::syntax
