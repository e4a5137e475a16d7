// Arguments with holes in them, such as `-L{sysroot}/usr/lib`.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace dz::tool {

struct Placeholder {
  llvm::StringRef name;  // with its braces
  std::string value;
};

// A value is never looked at for more placeholders.
std::vector<std::string> filled_in(llvm::ArrayRef<std::string> words, llvm::ArrayRef<Placeholder> placeholders);

}  // namespace dz::tool
