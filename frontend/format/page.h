// The formatter's output. It indents lines, and aligns the comments at the ends of neighbouring ones.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace dz::format {

class Page {
 public:
  explicit Page(size_t expected_bytes) { text_.reserve(expected_bytes); }

  bool is_empty() const { return text_.empty(); }
  // Of the current line, in levels.
  uint32_t indent() const { return indent_; }

  void add(llvm::StringRef text) { text_.append(text.data(), text.size()); }
  void add_space() { text_ += ' '; }
  void start_line(uint32_t indent, bool after_blank_line);
  // A `//` comment after code.
  void add_trailing_comment(llvm::StringRef comment);

  std::string finish() &&;

 private:
  struct TrailingComment {
    size_t offset;
    size_t column;
    uint32_t line;
  };

  std::string text_;
  std::vector<TrailingComment> trailing_;
  uint32_t indent_ = 0;
  uint32_t line_ = 0;
};

}  // namespace dz::format
