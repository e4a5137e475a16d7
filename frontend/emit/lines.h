// The statements of a definition as they are written. A line may be inserted before earlier ones, since only a later
// operand shows whether an earlier one must be saved first.
#pragma once

#include <string>
#include <vector>

#include "frontend/emit/code.h"

namespace dz::emit {

struct Line {
  std::string text;
  uint32_t source_line = 0;  // none if the definition has no source
  Effects effects = 0;
};

class Lines {
 public:
  uint32_t source_line = 0;  // given to each new line
  // Control cannot reach this point, so new lines are left out.
  bool is_dead = false;

  size_t mark() const { return lines_.size(); }
  Line& operator[](size_t index) { return lines_[index]; }

  void add(std::string text, Effects effects = 0) {
    if (!is_dead) lines_.push_back({std::move(text), source_line, effects});
  }
  // A closing brace, which stands even after a jump.
  void close(std::string text = "}") { lines_.push_back({std::move(text), source_line, 0}); }
  void insert(size_t at, std::string text, Effects effects = 0);
  void erase(size_t from, size_t to);
  Effects effects_between(size_t from, size_t to) const;

  // Indents by the braces that start and end lines. `path` is the string literal for `#line`, or empty for none.
  std::string print(llvm::StringRef path) const;

 private:
  std::vector<Line> lines_;
};

}  // namespace dz::emit
