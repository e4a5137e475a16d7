// The input is a tar file. It gets right checksums and is compressed, as damage to either ends the unpacking at once.
#include <llvm/Support/Compression.h>
#include <llvm/Support/Format.h>

#include <numeric>

#include "tests/fuzz/targets.h"
#include "tests/harness/sandbox.h"
#include "toolchain/support/files.h"
#include "toolchain/support/unpack.h"

namespace dz::fuzz {
namespace {

namespace fs = std::filesystem;

std::string with_checksums(llvm::StringRef bytes) {
  constexpr size_t block = 512;
  constexpr size_t magic_at = 257;
  constexpr size_t checksum_at = 148;
  constexpr size_t checksum_bytes = 8;
  std::string tar = bytes.str();
  for (size_t header = 0; header + block <= tar.size(); header += block) {
    if (!bytes.substr(header + magic_at).starts_with("ustar")) continue;
    tar.replace(header + checksum_at, checksum_bytes, checksum_bytes, ' ');
    const llvm::ArrayRef<uint8_t> summed = llvm::arrayRefFromStringRef(tar).slice(header, block);
    std::snprintf(&tar[header + checksum_at], checksum_bytes - 1, "%06o",
                  std::accumulate(summed.begin(), summed.end(), 0U) & 0777777U);
  }
  return tar;
}

std::string compressed(llvm::StringRef bytes) {
  llvm::SmallVector<uint8_t> frame;
  llvm::compression::zstd::compress(llvm::arrayRefFromStringRef(bytes), frame,
                                    llvm::compression::zstd::BestSpeedCompression);
  return llvm::toStringRef(frame).str();
}

void require_links_stay_in(const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const llvm::ErrorOr<std::string> real = tool::canonical(at->path().string());
    require(!real || *real == folder || tool::is_inside(*real, folder.string()), "no link leads out of the archive");
  }
}

void unpack_and_inspect(llvm::StringRef archive) {
  static const test::Sandbox sandbox;
  const fs::path folder = sandbox.path("unpacked");
  const auto find_neighbour = [](llvm::StringRef) -> llvm::Expected<std::string> {
    sandbox.write("../neighbour/file", "text");
    return sandbox.path("../neighbour").string();
  };
  const bool is_unpacked = !llvm::errorToBool(tool::unpack(archive, folder, nullptr, find_neighbour));
  require(fs::exists(folder) == is_unpacked, "the folder is there unless unpacking failed");
  if (is_unpacked) require_links_stay_in(folder);
  tool::remove_path(folder.string());
  require(fs::is_empty(sandbox.path()), "nothing is written beside the folder");
}

}  // namespace

void fuzz_archive(llvm::StringRef bytes) {
  constexpr llvm::StringLiteral zstd_magic = "\x28\xB5\x2F\xFD";
  unpack_and_inspect(bytes.starts_with(zstd_magic) ? bytes.str() : compressed(with_checksums(bytes)));
}

}  // namespace dz::fuzz
