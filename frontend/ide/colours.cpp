// What each token is, for highlighting. Keywords and literals are included, for editors that have no grammar.
#include <llvm/ADT/StringExtras.h>

#include "frontend/ide/occurrences.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using syntax::Token;
using syntax::TokenKind;

Colour colour_of(const LiveProgram& live, const Occurrence& name) {
  const declare::Program& program = live.program();
  const declare::Declaration* declaration = declaration_of(program, name.symbol);
  return {.span = name.span,
          .category = category_of(program, name.symbol),
          .is_declaration = name.is_declaration,
          .is_mutable = name.is_mutable,
          .is_deprecated = is_deprecated(program, name.symbol),
          .is_of_std = declaration != nullptr && declaration->module == ModuleId::std};
}

// For a token that names nothing. The last one is the end of the file, so there is always a next.
std::optional<Category> lexical_category(const Sources& sources, llvm::ArrayRef<Token> tokens, size_t at) {
  const Token& token = tokens[at];
  const auto follows = [&](size_t back, TokenKind kind) { return at >= back && tokens[at - back].kind == kind; };
  if (is_keyword(token.kind)) return Category::keyword;
  if (token.kind == TokenKind::literal)
    return llvm::isDigit(sources.text_of(token.span).front()) ? Category::number : Category::text;
  if (token.kind != TokenKind::name) return std::nullopt;
  if (follows(1, TokenKind::open_square) && follows(2, TokenKind::hash)) return Category::attribute;
  if (follows(1, TokenKind::hash) ||
      (tokens[at + 1].kind == TokenKind::bang && tokens[at + 1].span.begin == token.span.end)) {
    return Category::macro;
  }
  const auto word = static_cast<NameId>(token.value);
  if (word >= NameId::view && word <= NameId::alignof_ && !follows(1, TokenKind::dot)) return Category::keyword;
  return std::nullopt;
}

}  // namespace

std::vector<Colour> colours(const LiveProgram& live, Span range) {
  const FileId file = live.sources().file_id_of(range);
  const auto is_wanted = [&](Span span) { return span.begin <= range.end && range.begin <= span.end; };
  const Occurrences names = find_occurrences(live, file, is_wanted);
  const syntax::Tokens lexed = tokens_of(live, file);

  std::vector<Colour> found;
  llvm::ArrayRef<Occurrence> rest = names.all;
  for (const auto [at, token] : llvm::enumerate(lexed.tokens)) {
    if (!is_wanted(token.span)) continue;
    rest = rest.drop_while([&](const Occurrence& name) { return name.span.begin < token.span.begin; });
    if (token.kind == TokenKind::name && !rest.empty() && rest.front().span == token.span) {
      found.push_back(colour_of(live, rest.front()));
    } else if (const std::optional<Category> category = lexical_category(live.sources(), lexed.tokens, at)) {
      found.push_back({token.span, *category});
    }
  }
  for (const syntax::Comment& comment : lexed.comments) {
    if (is_wanted(comment.span)) found.push_back({comment.span, Category::comment});
  }
  std::ranges::sort(found, {}, [](const Colour& colour) { return colour.span.begin; });
  return found;
}

}  // namespace dz::ide
