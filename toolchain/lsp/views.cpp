// The requests for what an editor draws over or beside the text.
#include <llvm/ADT/StringExtras.h>

#include "toolchain/lsp/categories.h"
#include "toolchain/lsp/requests.h"

namespace dz::lsp {
namespace {

// Bit i of a token's modifiers.
constexpr std::array<llvm::StringRef, 6> modifier_names = {"declaration", "readonly",       "static",
                                                           "deprecated",  "defaultLibrary", "mutable"};

uint32_t modifiers_of(const ide::Colour& colour) {
  const std::array<bool, modifier_names.size()> are_set = {colour.is_declaration,
                                                           colour.category == ide::Category::constant,
                                                           colour.category == ide::Category::static_,
                                                           colour.is_deprecated,
                                                           colour.is_of_std,
                                                           colour.is_mutable};
  uint32_t bits = 0;
  for (const auto [bit, is_set] : llvm::enumerate(are_set)) bits |= (is_set ? 1U : 0U) << bit;
  return bits;
}

std::vector<llvm::StringRef> token_types() {
  std::vector<llvm::StringRef> types;
  for (const Kinds& kinds : kinds_by_category) {
    if (!llvm::is_contained(types, kinds.token)) types.push_back(kinds.token);
  }
  return types;
}

}  // namespace

json::Object token_legend() {
  return json::Object{{"tokenTypes", json::Array(token_types())}, {"tokenModifiers", json::Array(modifier_names)}};
}

// Five numbers for each token, which must lie on one line: its distance from the last in lines and in characters, its
// length, its type and its modifiers.
Answer answer_semantic_tokens(SourceRequest& request) {
  const std::vector<llvm::StringRef> types = token_types();
  json::Array data;
  Position last;
  for (const ide::Colour& colour : ide::colours(request.live, request.span)) {
    uint32_t begin = colour.span.begin;
    for (const llvm::StringRef line : llvm::split(request.live.sources().text_of(colour.span), '\n')) {
      const Position at = request.encoder.position(std::exchange(begin, begin + line.size() + 1));
      if (line.empty()) continue;
      data.push_back(at.line - last.line);
      data.push_back(at.character - (at.line == last.line ? last.character : 0));
      data.push_back(units_in(line));
      data.push_back(llvm::find(types, kinds_of(colour.category).token) - types.begin());
      data.push_back(modifiers_of(colour));
      last = at;
    }
  }
  return json::Object{{"data", std::move(data)}};
}

Answer answer_inlay_hints(SourceRequest& request) {
  constexpr int type_hint = 1;
  json::Array hints;
  for (const ide::Hint& hint : ide::hints(request.live, request.span)) {
    json::Object encoded{{"position", encode(request.encoder.position(hint.position))}, {"label", text(hint.label)}};
    if (hint.of == ide::Hint::Of::type) {
      encoded["kind"] = type_hint;
    } else {
      encoded["paddingLeft"] = true;
      encoded["tooltip"] = hint.of == ide::Hint::Of::drop
                               ? "Dropped here, in this order. With `?`, only if it has not been moved."
                               : "Where this value's memory comes from.";
    }
    hints.push_back(std::move(encoded));
  }
  return hints;
}

Answer answer_folding(SourceRequest& request) {
  const SourceFile& source = request.live.sources()[request.file];
  json::Array folds;
  for (const ide::Fold& fold : ide::folds(request.live, request.file)) {
    json::Object encoded{{"startLine", source.line(fold.span.begin) - 1}, {"endLine", source.line(fold.span.end) - 1}};
    if (fold.of != ide::Fold::Of::code) encoded["kind"] = fold.of == ide::Fold::Of::comment ? "comment" : "imports";
    folds.push_back(std::move(encoded));
  }
  return folds;
}

Answer answer_generated_cpp(SourceRequest& request) {
  request.project.finish_checks();
  if (request.project.has_errors()) return llvm::createStringError("there is no C++ while the program has errors");
  llvm::Expected<std::string> cpp = ide::generated_cpp(request.live, request.position());
  if (!cpp) return cpp.takeError();
  return json::Object{{"text", text(*cpp)}};
}

}  // namespace dz::lsp
