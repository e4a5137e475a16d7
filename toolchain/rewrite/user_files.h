// Changing the files that a user wrote, and nothing about them that was not meant.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace dz::tool {

struct Replacement {
  std::string path;  // may be a link, which stays one
  std::string old_bytes;
  std::string new_bytes;
};

// Whether this user may write both the file and its folder.
llvm::Error check_replaceable(const std::string& path);

llvm::Error changed_meanwhile(llvm::StringRef path);

// Each file is replaced in one step, and keeps its permissions. None is if one cannot be written, or no longer holds
// its old bytes.
llvm::Error replace_files(llvm::ArrayRef<Replacement> replacements);

// `text`, whose lines end in LF, with the line ending that `bytes` has at `offset`.
std::string with_line_endings_of(llvm::StringRef bytes, size_t offset, llvm::StringRef text);

}  // namespace dz::tool
