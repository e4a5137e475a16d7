// A text taken through the parser, for the tests of `syntax` and `expand`.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <string>
#include <vector>

#include "frontend/syntax/dump.h"
#include "frontend/syntax/parser.h"

namespace dz::syntax {

struct Parsed {
  explicit Parsed(std::string text) : tree(parse(sources, sources.add({}, std::move(text)), names, diagnostics)) {}

  // The tree's dump on one line.
  std::string outline() const {
    const std::string text = dump(tree, sources);
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words);
    return llvm::join(words, " ");
  }

  // "DZ0201@3 DZ0203@5": each diagnostic's code and line.
  std::string errors() {
    diagnostics.sort();
    std::vector<std::string> each;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      const Span span = diagnostic.primary.span;
      each.push_back(code_text(diagnostic.code) + "@" + std::to_string(sources.file_of(span).line(span.begin)));
    }
    return llvm::join(each, " ");
  }

  std::string text_of(NodeId id) const { return id == NodeId::none ? "" : sources.text_of(tree.span(id)).str(); }

  Sources sources;
  Names names;
  Diagnostics diagnostics;
  Tree tree;
};

inline std::string repeat(llvm::StringRef text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace dz::syntax
