// The targets that need no `std`: the lexer and parser, macros, and the formatter.
#include "frontend/syntax/lexer.h"
#include "tests/fuzz/program.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/syntax/parsed.h"

namespace dz::fuzz {
namespace {

std::optional<std::string> formatted(llvm::StringRef text) {
  Sources sources;
  Diagnostics diagnostics;
  return format_source(sources, sources.add({}, text.str()), diagnostics);
}

// Its tokens, its comments and its tree.
std::string meaning_of(llvm::StringRef text) {
  syntax::Parsed parsed(text.str());
  const syntax::Tokens lexed = syntax::lex(parsed.sources[parsed.tree.file], parsed.names, parsed.diagnostics);
  std::string meaning;
  for (const syntax::Token& token : lexed.tokens) meaning += parsed.sources.text_of(token.span).str() + "\n";
  for (const syntax::Comment& comment : lexed.comments)
    meaning += parsed.sources.text_of(comment.span).rtrim(" \t").str() + "\n";
  std::string tree = parsed.outline();
  std::erase(tree, ' ');  // the dump shows some nodes as they are written
  return meaning + tree;
}

}  // namespace

void fuzz_syntax(llvm::StringRef bytes) {
  const syntax::Parsed parsed(bytes.str());
  require(parsed.tree.has_errors == parsed.diagnostics.has_errors(), "a tree knows whether it has errors");
  require_presentable(parsed.diagnostics, parsed.sources);
  syntax::dump(parsed.tree, parsed.sources);
}

void fuzz_macros(llvm::StringRef bytes) {
  const Program program({bytes.str()}, Program::Std::empty);
  const FileId file = program.input.modules[program.input.root()].files.front();
  Diagnostics diagnostics;
  expand_source(program.sources, program.input, Host(), file, diagnostics);
  require_presentable(diagnostics, program.sources);
}

void fuzz_format(llvm::StringRef bytes) {
  const std::optional<std::string> once = formatted(bytes);
  if (!once) return;
  require_same(meaning_of(*once), meaning_of(bytes), "formatting keeps the tokens, the comments and the tree");
  require_same(formatted(*once).value_or("(syntax errors)"), *once, "formatting again changes nothing");
}

}  // namespace dz::fuzz
