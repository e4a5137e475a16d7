#include "frontend/format/spacing.h"

namespace dz::format {
namespace {

using namespace syntax;
using enum TokenKind;

constexpr TokenSet ranges{dot_dot, dot_dot_equal};

bool ends_operand(const Token& token) {
  static constexpr TokenSet always{name,    literal, tuple_index, kw_self,      kw_self_type, kw_true,       kw_false,
                                   kw_none, kw_null, close_paren, close_square, close_brace,  kw_unreachable};
  return always.contains(token.kind) || token.has(Role::dereference) ||
         (token.kind == greater && !token.has(Role::infix));
}

// A prefix, or something else that leans on what follows.
bool leans_right(const Token& token) {
  static constexpr TokenSet always{open_paren, open_square, dot,  colon_colon, at_sign,
                                   hash,       tilde,       bang, dot_dot,     dot_dot_equal};
  static constexpr TokenSet as_prefix{minus, amp, caret, caret_caret, less};
  if (always.contains(token.kind) || token.has(Role::before_type)) return true;
  return as_prefix.contains(token.kind) && !token.has(Role::infix) && !token.has(Role::dereference);
}

bool looks_best_apart(const Token& before, const Token& token, bool is_joined) {
  if (token.has(Role::infix) && !ranges.contains(token.kind)) return !(is_joined && before.has(Role::infix));
  if (leans_right(before)) return false;
  if (token.has(Role::entry)) return true;
  switch (token.kind) {
    case comma:
    case semicolon:
    case colon:
    case colon_colon:
    case question:
    case close_paren:
    case close_square:
    case less:
    case greater: return false;
    case open_paren: return !ends_operand(before) && before.kind != kw_fn && before.kind != kw_pub;
    case open_square:
    case dot:
    case dot_dot:
    case dot_dot_equal:
    case at_sign:
    case bang: return !ends_operand(before);
    case caret: return !token.has(Role::dereference);
    case open_brace: return token.has(Role::holds_lines);
    case close_brace: return before.kind != open_brace;
    case literal: return !is_joined || before.kind != name;  // `b'a'`
    default: return true;
  }
}

// Whether the lexer would read other tokens if these two characters touched.
bool would_fuse(char last, char first) {
  if (last == first) return llvm::StringRef("&|^<:.").contains(last);
  return (first == '=' && llvm::StringRef("<.!-").contains(last)) || (last == '-' && first == '>');
}

}  // namespace

bool needs_space(llvm::ArrayRef<Token> tokens, uint32_t index, const SourceFile& file) {
  const Token& before = tokens[index - 1];
  const Token& token = tokens[index];
  const bool is_joined = before.span.end == token.span.begin;
  if (looks_best_apart(before, token, is_joined)) return true;
  if (is_joined) return false;
  if (before.kind == literal && token.kind == dot && tokens[index + 1].kind == tuple_index) return true;
  return would_fuse(file.text()[before.span.end - 1 - file.base()], file.text()[token.span.begin - file.base()]);
}

}  // namespace dz::format
