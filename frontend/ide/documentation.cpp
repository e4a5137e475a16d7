#include "frontend/ide/documentation.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::ide {

std::string documentation_text(const syntax::Tree& tree, const Sources& sources, syntax::NodeId declaration) {
  std::string text;
  for (const syntax::Comment& comment : documentation_of(tree, sources, declaration)) {
    llvm::StringRef line = sources.text_of(comment.span).drop_front(3).rtrim();
    line.consume_front(" ");
    text.append(text.empty() ? "" : "\n").append(line);
  }
  return text;
}

std::string pattern_of(llvm::StringRef braces) {
  const llvm::StringRef inside = braces.drop_front().drop_back().split("expand {").first.rtrim();
  const size_t indent = inside.take_while(llvm::isSpace).rsplit('\n').second.size();
  std::string pattern;
  for (const llvm::StringRef line : llvm::split(inside.ltrim(), '\n')) {
    pattern.append(pattern.empty() ? "" : "\n")
        .append(line.drop_front(std::min(indent, line.size() - line.ltrim().size())));
  }
  return pattern;
}

}  // namespace dz::ide
