#include "frontend/format/page.h"

#include <llvm/ADT/STLExtras.h>

namespace dz::format {
namespace {

constexpr size_t spaces_per_level = 4;
constexpr size_t spaces_before_comment = 2;
// A longer line does not push its neighbours' comments out with its own.
constexpr size_t widest_aligned = 100;

}  // namespace

void Page::start_line(uint32_t indent, bool after_blank_line) {
  if (!text_.empty()) text_.append(after_blank_line ? 2 : 1, '\n');
  line_ += after_blank_line ? 2 : 1;
  indent_ = indent;
  text_.append(indent * spaces_per_level, ' ');
}

void Page::add_trailing_comment(llvm::StringRef comment) {
  const llvm::StringRef line = llvm::StringRef(text_).drop_front(text_.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
  trailing_.push_back({text_.size(), static_cast<size_t>(llvm::count_if(line, starts_character)), line_});
  add(comment);
}

std::string Page::finish() && {
  if (!text_.empty()) text_ += '\n';
  if (trailing_.empty()) return std::move(text_);
  std::string aligned;
  aligned.reserve(text_.size() + (trailing_.size() * 16));
  size_t copied = 0;
  for (size_t first = 0, end = 0; first != trailing_.size(); first = end) {
    size_t column = 0;
    for (; end != trailing_.size() && trailing_[end].line - trailing_[first].line == end - first; ++end) {
      if (trailing_[end].column <= widest_aligned) column = std::max(column, trailing_[end].column);
    }
    for (size_t i = first; i != end; ++i) {
      const TrailingComment& comment = trailing_[i];
      aligned.append(text_, copied, comment.offset - copied);
      aligned.append(spaces_before_comment + column - std::min(column, comment.column), ' ');
      copied = comment.offset;
    }
  }
  return aligned.append(text_, copied);
}

}  // namespace dz::format
