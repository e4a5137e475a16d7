#include "toolchain/support/contents.h"

#include <llvm/Support/CRC.h>
#include <llvm/Support/MemoryBuffer.h>

#include "toolchain/host/files.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

std::string unreadable(std::error_code error) {
  return error == std::errc::no_such_file_or_directory ? "is missing" : "cannot be read: " + error.message();
}

// Empty if there is none.
std::string damage_to(const std::string& path, uint64_t size, llvm::StringRef crc, Compare compare) {
  const llvm::ErrorOr<host::FileIdentity> identity = host::identify(path);
  if (!identity) return unreadable(identity.getError());
  uint32_t expected = 0;
  if (crc.getAsInteger(16, expected)) return {};
  if (identity->size != size) return "has changed";
  if (compare == Compare::sizes) return {};
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) return unreadable(file.getError());
  return llvm::crc32(llvm::arrayRefFromStringRef((*file)->getBuffer())) == expected ? "" : "has changed";
}

}  // namespace

std::vector<std::string> find_damage(const std::string& folder, llvm::StringRef list, Compare compare) {
  const auto about = [](llvm::StringRef path, llvm::StringRef damage) { return ("`" + path + "` " + damage).str(); };
  const llvm::ErrorOr<host::FileContent> text = host::read_file(join_path(folder, list));
  if (!text) return {about(list, unreadable(text.getError()))};
  if (!text->bytes.ends_with('\n')) return {about(list, "has changed")};

  std::vector<std::string> found;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text->bytes).drop_back(), '\n')) {
    const auto [crc, rest] = line.split(' ');
    const auto [digits, path] = rest.split(' ');
    uint64_t size = 0;
    if (digits.getAsInteger(10, size) || path.empty()) return {about(list, "has changed")};
    const std::string damage = damage_to(join_path(folder, path), size, crc, compare);
    if (!damage.empty()) found.push_back(about(path, damage));
  }
  return found;
}

}  // namespace dz::tool
