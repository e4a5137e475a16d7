#include "frontend/syntax/parser.h"

#include "frontend/syntax/grammar.h"
#include "frontend/syntax/lexer.h"

namespace dz::syntax {
namespace {

// Indented lines after an error are more likely the inside of a broken declaration than new ones.
void skip_to_next_item(Parser& p) {
  do {
    p.set_recovering(true);
    if (p.at(TokenKind::stray_closer)) p.advance();
    skip_rest_of_entry(p);
    skip_terminators(p);
  } while (!p.at(group_ends) && (p.at(TokenKind::stray_closer) || (!p.at_first_column() && !at_item(p))));
}

// file = { import END | item END }
NodeList parse_file(Parser& p) {
  Nodes items;
  for (skip_terminators(p); !p.at(TokenKind::end_of_file); skip_terminators(p)) {
    if (p.at(group_ends)) {  // its opener was skipped as part of an error
      p.advance();
      continue;
    }
    p.give_role(Role::entry);
    p.set_entry({p.position(), Cursor::Entry::Of::file});
    if (p.at(TokenKind::kw_import)) {
      items.push_back(parse_import(p));
    } else {
      items.push_back(at_build_if(p) ? parse_build_if(p, {parse_item, Cursor::Entry::Of::file}) : parse_item(p));
    }
    expect_terminator(p);
    if (p.is_recovering()) skip_to_next_item(p);
  }
  return p.list(items);
}

}  // namespace

ParsedFile parse_with_tokens(const Sources& sources, FileId file, Names& names, Diagnostics& diagnostics,
                             llvm::ArrayRef<Span> skipped) {
  const size_t errors_before = diagnostics.error_count();
  ParsedFile parsed{lex(sources[file], names, diagnostics, skipped), {}};
  Tree& tree = parsed.tree;
  tree.reserve(parsed.tokens.tokens.size() * 3 / 4);
  tree.comments = std::move(parsed.tokens.comments);
  Parser parser(sources[file], parsed.tokens, tree, names, diagnostics);
  tree.items = parse_file(parser);
  if (parser.has_stopped()) tree = {};

  sort_item_blocks(tree);
  tree.file = file;
  tree.has_errors = diagnostics.error_count() != errors_before;
  return parsed;
}

Tree parse(const Sources& sources, FileId file, Names& names, Diagnostics& diagnostics, llvm::ArrayRef<Span> skipped) {
  return parse_with_tokens(sources, file, names, diagnostics, skipped).tree;
}

}  // namespace dz::syntax
