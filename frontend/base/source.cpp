#include "frontend/base/source.h"

#include <algorithm>

namespace dz {

SourceFile::SourceFile(SourcePaths paths, std::string bytes, uint32_t base)
    : paths_(std::move(paths)), text_(std::move(bytes)), base_(base) {
  constexpr llvm::StringLiteral byte_order_mark = "\xEF\xBB\xBF";
  if (text().starts_with(byte_order_mark)) {
    mark_bytes_ = byte_order_mark.size();
    text_.erase(0, mark_bytes_);
  }
  if (size_t kept = text_.find('\r'); kept != std::string::npos) {
    for (size_t at = kept; at < text_.size(); ++at) {
      if (text_[at] == '\r' && text_[at + 1] == '\n') {
        dropped_returns_.push_back(static_cast<uint32_t>(kept));
      } else {
        text_[kept++] = text_[at] == '\r' ? '\n' : text_[at];
      }
    }
    text_.resize(kept);
  }
}

const std::vector<uint32_t>& SourceFile::line_starts() const {
  std::call_once(lines_found_, [&] {
    line_starts_.push_back(0);
    for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      line_starts_.push_back(static_cast<uint32_t>(at + 1));
    }
  });
  return line_starts_;
}

uint32_t SourceFile::line(uint32_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(line_starts(), offset - base_) - line_starts().begin());
}

uint32_t SourceFile::column(uint32_t offset) const {
  const llvm::StringRef before = text().slice(line_starts()[line(offset) - 1], offset - base_);
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
  return 1 + static_cast<uint32_t>(std::ranges::count_if(before, starts_character));
}

llvm::StringRef SourceFile::line_text(uint32_t line) const {
  return text().slice(line_starts()[line - 1], line < line_starts().size() ? line_starts()[line] - 1 : text_.size());
}

uint32_t SourceFile::offset_on_disk(uint32_t offset) const {
  const uint32_t local = offset - base_;
  const auto returns = std::ranges::lower_bound(dropped_returns_, local) - dropped_returns_.begin();
  return mark_bytes_ + local + static_cast<uint32_t>(returns);
}

std::unique_ptr<SourceFile> Sources::place(FileId file, SourcePaths paths, std::string bytes) {
  auto version = std::make_unique<SourceFile>(std::move(paths), std::move(bytes), next_base_);
  bases_.push_back(next_base_);
  owners_.push_back(file);
  next_base_ += static_cast<uint32_t>(version->text().size()) + 1;  // the end of a file is a position too
  return version;
}

FileId Sources::add(SourcePaths paths, std::string bytes) {
  const auto file = static_cast<FileId>(files_.size());
  files_.push_back(place(file, std::move(paths), std::move(bytes)));
  return file;
}

std::unique_ptr<SourceFile> Sources::new_version(FileId file, std::string bytes) {
  return place(file, (*this)[file].paths(), std::move(bytes));
}

FileId Sources::file_id_of(Span span) const {
  assert(span.valid());
  return owners_[std::ranges::upper_bound(bases_, span.begin) - bases_.begin() - 1];
}

llvm::StringRef Sources::text_of(Span span) const {
  const SourceFile& file = file_of(span);
  return file.text().slice(span.begin - file.base(), span.end - file.base());
}

}  // namespace dz
