// The `.run` file is this program, then the `.tar.zst`, then a trailer: the sizes of those two, each in eight bytes
// with the lowest first, and `dz-setup`.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace dz::installer {

struct Payload {
  std::unique_ptr<llvm::MemoryBuffer> file;
  llvm::StringRef program;
  llvm::StringRef archive;
};

llvm::Expected<Payload> read_payload(const std::string& path);

}  // namespace dz::installer
