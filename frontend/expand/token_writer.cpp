#include "frontend/expand/token_writer.h"

namespace dz::expand {
namespace {

using namespace syntax;
using enum TokenKind;

// It can continue a statement, and cannot start one.
bool only_continues(TokenKind kind) {
  static constexpr TokenSet also_starts{minus, amp, bang, tilde, dot, open_paren, open_square, open_brace};
  return kind == greater || (!break_ends_line(kind, name) && !also_starts.contains(kind));
}

Origin origin_in_file(const Tokens& tokens, uint32_t index, const SourceFile& file) {
  const auto text_of = [&](uint32_t begin, uint32_t end) {
    return file.text().slice(begin - file.base(), end - file.base());
  };
  const Span span = tokens.tokens[index].span;
  const llvm::StringRef before = text_of(index == 0 ? file.base() : tokens.tokens[index - 1].span.end, span.begin);
  return {.text = text_of(span.begin, span.end),
          .written = span,
          .is_joined = before.empty(),
          .starts_line = before.contains('\n')};
}

}  // namespace

void TokenWriter::break_as(const Tokens& from, uint32_t index) {
  gap_.ends_line |= from.tokens[index].follows_line_end;
  gap_.starts_line |= from.origins[index].starts_line;
  gap_.may_start_entry |= from.origins[index].may_start_entry;
}

void TokenWriter::add(Token token, Origin origin, const Payload& literal) {
  const TokenKind previous = result_.tokens.empty() ? open_brace : result_.tokens.back().kind;
  const auto index = static_cast<uint32_t>(result_.tokens.size());
  const Gap gap = std::exchange(gap_, {});
  const bool breaks = gap.ends_line || (gap.ends_unless_continued && !only_continues(token.kind));
  token.follows_line_end = breaks && break_ends_line(previous, token.kind);
  token.roles = 0;
  origin.starts_line = gap.starts_line;
  origin.may_start_entry = gap.may_start_entry;
  origin.alias = NameId::none;

  if (token.kind == TokenKind::literal) {
    const std::optional<IntLiteral> number = literal.try_as<IntLiteral>();
    if (previous == dot && number && number->suffix == NameId::none) {  // `pair.$index`
      token.kind = tuple_index;
      token.value = static_cast<uint32_t>(std::min<uint64_t>(number->magnitude, UINT32_MAX));
    } else {
      token.value = static_cast<uint32_t>(result_.literals.size());
      result_.literals.push_back(literal);
    }
  } else if (token.kind == less) {
    token.value = 0;  // the parser's note of where type arguments end
  } else if (opening_brackets.contains(token.kind)) {
    open_.push_back(index);
  } else if (group_ends.contains(token.kind) && token.kind != end_of_file) {
    result_.tokens[open_.pop_back_val()].value = index;
  }
  result_.tokens.push_back(token);
  result_.origins.push_back(origin);
}

void TokenWriter::add_from(const Tokens& from, uint32_t index, Token token, const Origin& origin) {
  add(token, origin, token.kind == literal ? from.literals[from.tokens[index].value] : Payload{});
}

void TokenWriter::add_captured(const Tokens& from, TokenRange range) {
  for (uint32_t index = range.first; index != range.end; ++index) {
    Origin origin = from.origins[index];
    origin.is_joined &= index != range.first;
    if (index != range.first) break_as(from, index);
    add_from(from, index, from.tokens[index], origin);
  }
}

void TokenWriter::add_template(const Tokens& from, TokenRange range, Span site, MarkId mark) {
  for (uint32_t index = range.first; index != range.end; ++index) {
    Token token = from.tokens[index];
    Origin origin = from.origins[index];
    token.span = site;
    origin.mark = mark;
    break_as(from, index);
    add_from(from, index, token, origin);
  }
}

void TokenWriter::add_made(TokenKind kind, uint32_t value, llvm::StringRef text, Span span, MarkId mark,
                           const Payload& literal) {
  add({span, value, kind}, {.text = text, .written = {}, .mark = mark}, literal);
}

Tokens TokenWriter::finish(uint32_t end) && {
  gap_ = {};
  add_made(end_of_file, 0, "", {end, end}, MarkId::none);
  return std::move(result_);
}

Tokens TokenWriter::copy(const Tokens& from, TokenRange range, const SourceFile& file) {
  TokenWriter out;
  out.result_.tokens.reserve(range.size() + 1);
  out.result_.origins.reserve(range.size() + 1);
  for (uint32_t index = range.first; index != range.end; ++index) {
    const Origin origin = from.origins.empty() ? origin_in_file(from, index, file) : from.origins[index];
    out.gap_ = {from.tokens[index].follows_line_end, false, origin.starts_line, origin.may_start_entry};
    out.add_from(from, index, from.tokens[index], origin);
  }
  return std::move(out).finish(from.tokens[range.end - 1].span.end);
}

}  // namespace dz::expand
