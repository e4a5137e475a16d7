// Joins pieces of text with one allocation. It is the emitter's commonest operation, and several times quicker than
// llvm::Twine, which goes through a stream.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <initializer_list>
#include <string>

namespace dz::emit {

inline void append(std::string& text, std::initializer_list<llvm::StringRef> parts) {
  for (const llvm::StringRef part : parts) text.append(part.data(), part.size());
}

inline std::string concat(std::initializer_list<llvm::StringRef> parts) {
  size_t size = 0;
  for (const llvm::StringRef part : parts) size += part.size();
  std::string text;
  text.reserve(size);
  append(text, parts);
  return text;
}

}  // namespace dz::emit
