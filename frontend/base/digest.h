// A content hash that is long enough to name a file by.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace dz {

// 128 bits, as 32 hexadecimal digits.
std::string digest_of(llvm::StringRef bytes);

}  // namespace dz
