// The texts that the editor has open, and the URIs by which it knows files.
#pragma once

#include <map>

#include "toolchain/project/project.h"

namespace dz::lsp {

// As the protocol counts: from 0, and in UTF-16 code units.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

// The bytes of `line` that hold its first `units`. More than it has means all of it.
size_t bytes_of_units(llvm::StringRef line, size_t units);
size_t units_in(llvm::StringRef text);

// Canonical, if there is such a file.
std::string real_path(const std::string& path);
// A file's canonical path. A URI of another scheme stands for itself.
std::string path_of(llvm::StringRef uri);

class Documents {
 public:
  void open(const std::string& path, std::string uri, std::string text, int64_t version);
  // These two are for one that is open.
  void replace(const std::string& path, std::optional<std::pair<Position, Position>> range, llvm::StringRef text);
  void set_version(const std::string& path, int64_t version) { open_.at(path).version = version; }
  void close(const std::string& path);

  // Null if it is not open.
  const std::string* text(const std::string& path) const;
  std::optional<int64_t> version(const std::string& path) const;
  const tool::UnsavedFiles& texts() const { return texts_; }

  // The files below it get URIs that start as its own does, though it may be reached through a link.
  void add_folder(const std::string& path, llvm::StringRef uri) { folders_[path] = uri.rtrim('/'); }
  std::string uri_of(const std::string& path) const;

 private:
  struct Open {
    std::string uri;
    int64_t version = 0;
  };

  tool::UnsavedFiles texts_;
  std::map<std::string, Open> open_;
  std::map<std::string, std::string> folders_;
};

}  // namespace dz::lsp
