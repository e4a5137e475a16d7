#include "frontend/ide/mending.h"

#include "frontend/ide/places.h"

namespace dz::ide {

using syntax::Token;
using enum syntax::TokenKind;

TokensAt::TokensAt(const LiveProgram& live, uint32_t position)
    : file(live.sources().file_id_of({position, position})),
      position(position),
      source_(live.sources()[file]),
      lexed_(tokens_of(live, file)) {}

llvm::StringRef TokensAt::text(uint32_t begin, uint32_t end) const {
  return source_.text().slice(begin - source_.base(), end - source_.base());
}

llvm::ArrayRef<Token> TokensAt::before(uint32_t end) const {
  const llvm::ArrayRef<Token> written = all().drop_back();
  return {written.begin(), llvm::partition_point(written, [&](const Token& token) { return token.span.end <= end; })};
}

bool TokensAt::is_in_comment_or_literal() const {
  const auto holds_cursor = [&](const syntax::Comment& comment) {
    return comment.span.begin < position &&
           position < comment.span.end + (comment.form == syntax::Comment::Form::block ? 0 : 1);
  };
  const llvm::ArrayRef<Token> earlier = before(position - 1);
  const Token& token = all()[earlier.size()];
  const bool is_inside =
      token.span.begin < position && (token.kind == literal || token.kind == invalid || token.kind == tuple_index);
  return is_inside || llvm::any_of(lexed_.comments, holds_cursor);
}

// A brace without a partner takes that of the block around it, so the one at fault is told by its line.
std::string TokensAt::missing_closers() const {
  const uint32_t line = source_.line(position);
  bool lacks_brace =
      llvm::any_of(all(), [](const Token& token) { return token.kind == open_brace && token.value == no_index; });
  std::string closers;
  for (const Token& token : llvm::reverse(before(position))) {
    if (!syntax::opening_brackets.contains(token.kind)) continue;
    const bool is_closed = token.value != no_index;
    if (is_closed && all()[token.value].span.begin < position) continue;
    if (token.kind != open_brace) {
      if (!is_closed) closers += token.kind == open_paren ? ')' : ']';
    } else if (lacks_brace && source_.line(token.span.begin) == line &&
               (!is_closed || source_.line(all()[token.value].span.begin) != line)) {
      closers += '}';
      lacks_brace = false;
    } else if (source_.line(token.span.begin) != line) {
      break;
    }
  }
  return closers;
}

std::string TokensAt::mended(llvm::StringRef word) const {
  const uint32_t end_of_line = position + text(position, whole_of(source_).end).split('\n').first.size();
  uint32_t end_of_code = position;
  for (const Token& token : before(end_of_line).drop_front(before(position).size())) {
    if (token.kind == close_brace || token.kind == open_brace) break;
    end_of_code = token.span.end;
  }
  return (text(source_.base(), position) + word + text(position, end_of_code) + missing_closers() +
          text(end_of_code, whole_of(source_).end))
      .str();
}

uint32_t TokensAt::start_of_chain() const {
  llvm::ArrayRef<Token> rest = before(position);
  uint32_t start = position;
  bool wants_operand = true;
  while (!rest.empty()) {
    const Token& last = rest.back();
    if (last.kind == dot || last.kind == colon_colon) {
      wants_operand = true;
    } else if (wants_operand && (last.kind == close_paren || last.kind == close_square)) {
      const size_t closer = rest.size() - 1;
      const auto opens_it = [&](const Token& token) {
        return syntax::opening_brackets.contains(token.kind) && token.value == closer;
      };
      while (rest.size() > 1 && !opens_it(rest.back())) rest = rest.drop_back();
    } else if (wants_operand &&
               (last.kind == name || last.kind == kw_self || last.kind == kw_self_type || last.kind == tuple_index)) {
      wants_operand = false;
    } else {
      break;
    }
    start = rest.consume_back().span.begin;
  }
  return start;
}

std::string TokensAt::with_chain_alone(Span span, llvm::StringRef word) const {
  const uint32_t start = std::max(span.begin, start_of_chain());
  return (text(source_.base(), span.begin) + std::string(start - span.begin, ' ') + text(start, position) + word +
          text(span.end, whole_of(source_).end))
      .str();
}

}  // namespace dz::ide
