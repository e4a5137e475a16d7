#include "toolchain/support/digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace dz::tool {

Digest digest_of(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, /*LowerCase=*/true, 16) + llvm::utohexstr(hash.low64, /*LowerCase=*/true, 16);
}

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
