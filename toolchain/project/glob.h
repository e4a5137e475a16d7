// The files that a `sources` or `exclude` pattern matches.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace dz::tool {

struct GlobMatch {
  std::string path;  // as the pattern reached it, so relative to the folder unless the pattern is absolute
  std::string real;  // the same for every route to one file
};

// `*`, `?` and `[…]` match within a segment, and `**` any number of folders. Links are followed, but not in circles.
// `folder` must be canonical. The matches are regular files, in no order. `entered` is told each folder that is looked
// in.
llvm::Expected<std::vector<GlobMatch>> expand_glob(const std::string& folder, llvm::StringRef pattern,
                                                   llvm::function_ref<void(const std::string&)> entered = nullptr);

}  // namespace dz::tool
