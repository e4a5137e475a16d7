// The pages of docs/, and their fenced blocks.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "tests/harness/sandbox.h"

namespace dz::test {

struct Block {
  std::string language;
  int line = 0;  // of its text's start, in the page
  std::string text;

  // The path that a comment gives as all of the first line, if one does.
  std::string file() const {
    llvm::StringRef first = llvm::StringRef(text).split('\n').first;
    const bool is_comment = first.consume_front("// ") || first.consume_front("# ");
    return is_comment && first.contains('.') && !first.contains(' ') ? first.str() : "";
  }
};

inline std::vector<Block> blocks_of(llvm::StringRef page) {
  std::vector<Block> blocks;
  bool is_open = false;
  int number = 0;
  for (llvm::StringRef line : llvm::split(page, '\n')) {
    ++number;
    if (line.consume_front("```")) {
      is_open = !is_open;
      if (is_open) blocks.push_back({line.str(), number + 1, ""});
    } else if (is_open) {
      blocks.back().text += line.str() + "\n";
    }
  }
  return blocks;
}

// Relative to docs/, and sorted.
inline Words manual_pages() {
  const std::filesystem::path docs = repository() / "docs";
  Words pages;
  for (const char* folder : {"", "language", "examples"}) {
    for (const auto& entry : std::filesystem::directory_iterator(docs / folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path().lexically_relative(docs));
    }
  }
  std::ranges::sort(pages);
  return pages;
}

// The error index's examples have a form, and a test, of their own.
inline Words pages_with_examples() {
  Words pages = manual_pages();
  std::erase(pages, "errors.md");
  return pages;
}

}  // namespace dz::test
