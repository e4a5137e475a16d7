// Tokens, as the lexer hands them to the parser.
#pragma once

#include <initializer_list>
#include <vector>

#include "frontend/syntax/tree.h"

namespace dz::syntax {

enum class TokenKind : uint8_t {
#define DZ_TOKEN(name, description) name,
#include "frontend/syntax/token_kinds.def"
};

class TokenSet {
 public:
  constexpr TokenSet(std::initializer_list<TokenKind> kinds) {
    for (const TokenKind kind : kinds) words_[word(kind)] |= bit(kind);
  }
  constexpr bool contains(TokenKind kind) const { return (words_[word(kind)] & bit(kind)) != 0; }

 private:
  static constexpr size_t word(TokenKind kind) { return static_cast<size_t>(kind) / 64; }
  static constexpr uint64_t bit(TokenKind kind) { return uint64_t{1} << (static_cast<size_t>(kind) % 64); }

  std::array<uint64_t, 2> words_{};
};

inline constexpr TokenSet opening_brackets{TokenKind::open_paren, TokenKind::open_square, TokenKind::open_brace,
                                           TokenKind::open_capture};

// Brackets are matched beforehand, so a closing one always ends a group that the parser is in.
inline constexpr TokenSet group_ends{TokenKind::close_paren, TokenKind::close_square, TokenKind::close_brace,
                                     TokenKind::close_capture, TokenKind::end_of_file};

constexpr TokenKind closer_of(TokenKind opener) {
  if (opener == TokenKind::open_paren) return TokenKind::close_paren;
  if (opener == TokenKind::open_capture) return TokenKind::close_capture;
  return opener == TokenKind::open_square ? TokenKind::close_square : TokenKind::close_brace;
}

// Whether a line break between two tokens may end a statement. The parser adds the cases that depend on context: after
// an operator `>`, before `#else` or an awaited `{`, and inside brackets.
inline bool break_ends_line(TokenKind before, TokenKind after) {
  using enum TokenKind;
  static constexpr TokenSet joins_next_line{
      plus,       minus,       star,       slash,       percent,    amp,         pipe,          caret_caret,
      tilde,      less_less,   amp_amp,    pipe_pipe,   bang,       equal_equal, bang_equal,    less,
      less_equal, equal,       plus_equal, minus_equal, star_equal, slash_equal, dot_dot,       kw_as,
      kw_or,      kw_mut,      comma,      dot,         colon,      colon_colon, arrow,         bang_arrow,
      open_paren, open_square, open_brace, kw_in,       kw_kills,   kw_sends,    percent_equal, dot_dot_equal};
  static constexpr TokenSet joins_previous_line{close_paren, close_square, kw_else, kw_or, kw_in, kw_kills, kw_sends};
  return !joins_next_line.contains(before) && !joins_previous_line.contains(after);
}

// Whether two tokens that a macro has brought together are shown without a space between them.
inline bool look_joined(TokenKind before, TokenKind after) {
  using enum TokenKind;
  static constexpr TokenSet openers{open_paren, open_square, open_capture};
  static constexpr TokenSet closers{close_paren, close_square, close_capture, comma};
  return openers.contains(before) || closers.contains(after);
}

constexpr bool is_keyword(TokenKind kind) { return kind >= TokenKind::kw_as && kind <= TokenKind::kw_while; }

// For messages: "a name", "`fn`".
inline llvm::StringRef describe(TokenKind kind) {
  static constexpr std::array descriptions{
#define DZ_TOKEN(name, description) description,
#include "frontend/syntax/token_kinds.def"
  };
  return descriptions[static_cast<size_t>(kind)];
}

// What the parser took a token for, where its kind does not tell. The formatter goes by it.
enum class Role : uint8_t {
  entry = 1,         // it starts a statement, a declaration or an arm
  infix = 2,         // it is, or is part of, a binary or assignment operator, or the `:` before a base
  dereference = 4,   // `^` after an operand
  holds_lines = 8,   // the `{` of a block or a body
  before_type = 16,  // the `]` of `[N]T` or `[]T`
};

struct Token {
  bool has(Role role) const { return (roles & static_cast<uint8_t>(role)) != 0; }

  Span span;
  // name: its NameId. literal: an index into `Tokens::literals`. tuple_index: the number.
  // An opening bracket: the index of the token that closes it, or `no_index`.
  uint32_t value = 0;
  TokenKind kind = TokenKind::end_of_file;
  // A line break stands before it, and neither neighbour of the break joins the two lines.
  bool follows_line_end = false;
  bool is_reserved_word = false;  // only a name can be
  uint8_t roles = 0;
};

// One expansion of one template.
enum class MarkId : uint32_t { none = no_index };

// What a token's span would tell, if a macro had not moved it.
struct Origin {
  llvm::StringRef text;
  Span written;                 // not valid for a token that nobody wrote
  MarkId mark = MarkId::none;   // none for captured code
  NameId alias = NameId::none;  // set by the parser
  bool is_joined = false;       // it touches the token before it
  bool starts_line = false;
  bool may_start_entry = false;  // a statement or member can end before it with no terminator
};

struct Tokens {
  std::vector<Token> tokens;      // the last is `end_of_file`
  std::vector<Payload> literals;  // an Error for one that is malformed
  std::vector<Origin> origins;    // one for each token, unless they are a file's
  std::vector<Comment> comments;
  bool is_cut_short = false;  // an unclosed comment or raw string took the rest of the file
};

}  // namespace dz::syntax
