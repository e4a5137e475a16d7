#include "frontend/emit/lines.h"

#include <algorithm>

namespace dz::emit {

void Lines::insert(size_t at, std::string text, Effects effects) {
  lines_.insert(lines_.begin() + static_cast<ptrdiff_t>(at), {std::move(text), source_line, effects});
}

void Lines::erase(size_t from, size_t to) {
  lines_.erase(lines_.begin() + static_cast<ptrdiff_t>(from), lines_.begin() + static_cast<ptrdiff_t>(to));
}

Effects Lines::effects_between(size_t from, size_t to) const {
  Effects effects = 0;
  for (size_t i = from; i < to; ++i) effects |= lines_[i].effects;
  return effects;
}

std::string Lines::print(llvm::StringRef path) const {
  constexpr size_t indent = 4;
  constexpr size_t deepest_indent = 32;  // keeps the text in proportion to the source
  std::string text;
  text.reserve(lines_.size() * (path.size() + 64));
  size_t depth = 0;
  uint32_t natural_line = 0;
  for (const Line& line : lines_) {
    const bool closes = line.text.front() == '}';
    const bool is_brace = line.text.size() == 1;
    if (!path.empty() && !(is_brace && line.source_line == natural_line)) {
      append(text, {"#line ", std::to_string(line.source_line), " ", path, "\n"});
    }
    natural_line = line.source_line + 1;
    if (closes) --depth;
    text.append(std::min(depth, deepest_indent) * indent, ' ');
    append(text, {line.text, "\n"});
    if (line.text.back() == '{') ++depth;
  }
  return text;
}

}  // namespace dz::emit
