// The parts of the frontend's interface that need only the syntax stage.
#include "frontend/format/format.h"
#include "frontend/frontend.h"
#include "frontend/syntax/dump.h"
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parser.h"

namespace dz {

std::string dump_tokens(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  Names names;
  return syntax::dump(syntax::lex(sources[file], names, diagnostics), sources);
}

std::string dump_syntax_tree(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  Names names;
  return syntax::dump(syntax::parse(sources, file, names, diagnostics), sources);
}

std::optional<std::string> format_source(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  return format::format(sources, file, diagnostics);
}

bool is_name(llvm::StringRef text) { return syntax::is_name(text); }

}  // namespace dz
