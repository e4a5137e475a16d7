#include "packaging/installer/payload.h"

#include <llvm/Support/Endian.h>

#include "toolchain/support/failure.h"

namespace dz::installer {

llvm::Expected<Payload> read_payload(const std::string& path) {
  constexpr size_t sizes_bytes = 2 * sizeof(uint64_t);
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) return tool::file_error("read", path, file.getError());

  llvm::StringRef bytes = (*file)->getBuffer();
  if (bytes.consume_back("dz-setup") && bytes.size() > sizes_bytes) {
    bytes = bytes.drop_back(sizes_bytes);
    const uint64_t program_size = llvm::support::endian::read64le(bytes.end());
    const uint64_t archive_size = llvm::support::endian::read64le(bytes.end() + sizeof(uint64_t));
    if (program_size < bytes.size() && archive_size == bytes.size() - program_size) {
      return Payload{std::move(*file), bytes.take_front(program_size), bytes.drop_front(program_size)};
    }
  }
  return llvm::createStringError("the installer is incomplete; download it again");
}

}  // namespace dz::installer
