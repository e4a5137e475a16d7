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

inline constexpr TokenSet opening_brackets{TokenKind::open_paren, TokenKind::open_square, TokenKind::open_brace};

// Brackets are matched beforehand, so a closing one always ends a group that the parser is in.
inline constexpr TokenSet group_ends{TokenKind::close_paren, TokenKind::close_square, TokenKind::close_brace,
                                     TokenKind::end_of_file};

constexpr TokenKind closer_of(TokenKind opener) {
  if (opener == TokenKind::open_paren) return TokenKind::close_paren;
  return opener == TokenKind::open_square ? TokenKind::close_square : TokenKind::close_brace;
}

// For messages: "a name", "`fn`".
inline llvm::StringRef describe(TokenKind kind) {
  static constexpr std::array descriptions{
#define DZ_TOKEN(name, description) description,
#include "frontend/syntax/token_kinds.def"
  };
  return descriptions[static_cast<size_t>(kind)];
}

struct Token {
  Span span;
  // name: its NameId. literal: an index into `Tokens::literals`. tuple_index: the number.
  // An opening bracket: the index of the token that closes it, or `no_index`.
  uint32_t value = 0;
  TokenKind kind = TokenKind::end_of_file;
  // A line break stands before it, and neither neighbour of the break joins the two lines.
  bool follows_line_end = false;
  bool is_reserved_word = false;  // only a name can be
};

struct Tokens {
  std::vector<Token> tokens;      // the last is `end_of_file`
  std::vector<Payload> literals;  // an Error for one that is malformed
  std::vector<Comment> comments;
  bool is_cut_short = false;  // an unclosed comment or raw string took the rest of the file
};

}  // namespace dz::syntax
