#include "toolchain/support/digest.h"

namespace dz::tool {

Hasher& Hasher::add(llvm::StringRef text) {
  parts_ += digest_of(text);
  return *this;
}

Hasher& Hasher::add_all(llvm::ArrayRef<std::string> texts) {
  add(std::to_string(texts.size()));
  for (const std::string& text : texts) add(text);
  return *this;
}

}  // namespace dz::tool
