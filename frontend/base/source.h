// Source texts, and positions in them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "frontend/base/store.h"

namespace dz {

enum class FileId : uint32_t { none = no_index };

// All files share one range of offsets, so two numbers name both a file and a place in it. Offset 0 is no position.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool valid() const { return begin != 0; }
  Span to(Span last) const { return {begin, last.end}; }
  friend bool operator==(Span, Span) = default;
};

struct SourcePaths {
  std::string shown;  // in diagnostics
  std::string absolute;
  std::string relative;  // to its module's folder: a shipping build's locations
  // Relative to the install, for a file of `std`, so that what is made from it serves wherever the install is.
  std::string installed{};

  // In `#line` directives and run-time locations.
  const std::string& in_code() const { return installed.empty() ? absolute : installed; }
};

// A source or a manifest. Its text has no byte-order mark and only LF line ends.
class SourceFile {
 public:
  SourceFile(SourcePaths paths, std::string bytes, uint32_t base);

  const SourcePaths& paths() const { return paths_; }
  // Followed by a zero byte.
  llvm::StringRef text() const { return text_; }
  // The shared offset of the first byte. The other functions take shared offsets too.
  uint32_t base() const { return base_; }

  uint32_t line(uint32_t offset) const;    // from 1
  uint32_t column(uint32_t offset) const;  // from 1, in characters
  llvm::StringRef line_text(uint32_t line) const;
  uint32_t line_count() const { return static_cast<uint32_t>(line_starts().size()); }
  uint32_t line_start(uint32_t line) const { return base_ + line_starts()[line - 1]; }
  // The byte offset in the file as it was saved.
  uint32_t offset_on_disk(uint32_t offset) const;

 private:
  // Found on first use: a rebuild asks for the lines of few files.
  const std::vector<uint32_t>& line_starts() const;

  SourcePaths paths_;
  std::string text_;
  uint32_t base_;
  uint32_t mark_bytes_ = 0;
  mutable std::once_flag lines_found_;
  mutable std::vector<uint32_t> line_starts_;
  std::vector<uint32_t> dropped_returns_;  // offsets of the line feeds that had a CR before them
};

class Sources {
 public:
  static constexpr uint32_t max_total_bytes = 1U << 31U;

  // The caller keeps `total_bytes()` plus the new text within `max_total_bytes`.
  FileId add(SourcePaths paths, std::string bytes);
  // Another text for `file`, at offsets that nothing has had. It counts once it has been exchanged for the present one.
  std::unique_ptr<SourceFile> new_version(FileId file, std::string bytes);
  void exchange(FileId file, std::unique_ptr<SourceFile>& version) { files_[index_of(file)].swap(version); }
  const SourceFile& operator[](FileId file) const { return *files_[index_of(file)]; }
  uint32_t size() const { return static_cast<uint32_t>(files_.size()); }
  uint32_t total_bytes() const { return next_base_; }

  FileId file_id_of(Span span) const;
  const SourceFile& file_of(Span span) const { return (*this)[file_id_of(span)]; }
  llvm::StringRef text_of(Span span) const;

 private:
  std::unique_ptr<SourceFile> place(FileId file, SourcePaths paths, std::string bytes);

  std::vector<std::unique_ptr<SourceFile>> files_;
  std::vector<uint32_t> bases_;  // of every version of every file
  std::vector<FileId> owners_;   // of each base
  uint32_t next_base_ = 1;
};

}  // namespace dz
