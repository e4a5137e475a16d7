// Content hashes. They guard against accidents, not against attacks.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

#include "frontend/base/digest.h"

namespace dz::tool {

// 32 hexadecimal digits.
using Digest = std::string;

// The digest of a sequence of texts. Where one ends and the next begins is part of it.
class Hasher {
 public:
  Hasher& add(llvm::StringRef text);
  Hasher& add_all(llvm::ArrayRef<std::string> texts);
  Digest finish() const { return digest_of(parts_); }

 private:
  std::string parts_;
};

}  // namespace dz::tool
