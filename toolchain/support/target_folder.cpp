// An unpacked target is `<cache>/targets/<name>/<digest of its archive>`, so installs that have the same one share it.
// Many headers are the same for several targets. An archive takes those from the host's folder, or from `common`.
#include "toolchain/support/target_folder.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "frontend/base/digest.h"
#include "toolchain/host/files.h"
#include "toolchain/support/contents.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"
#include "toolchain/support/unpack.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

// Is packed and unpacked as a target is.
constexpr llvm::StringLiteral common_name = "common";

std::string folder_in(const Install& install, llvm::StringRef name) {
  return join_path(install.library_folder() + "/targets", name);
}

std::string archive_in(const Install& install, llvm::StringRef name) { return folder_in(install, name) + ".tar.zst"; }

struct Archive {
  std::string path;
  std::unique_ptr<llvm::MemoryBuffer> bytes;
  std::string place;  // relative to a cache
};

llvm::Expected<Archive> read_archive(const Install& install, llvm::StringRef name) {
  std::string path = archive_in(install, name);
  auto bytes = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!bytes) return file_error("read", path, bytes.getError());
  std::string place = (unpacked_targets_name + "/" + name + "/" + digest_of((*bytes)->getBuffer())).str();
  return Archive{std::move(path), std::move(*bytes), std::move(place)};
}

std::string place_in(llvm::StringRef cache, const Archive& archive) {
  llvm::SmallString<128> absolute(cache);
  return cache.empty() || fs::make_absolute(absolute) ? "" : join_path(absolute, archive.place);
}

// Files vanish from caches, and a power cut leaves empty ones.
bool is_whole(const std::string& folder) { return find_damage(folder, target_contents, Compare::sizes).empty(); }

// Leaves the versions of a target that were used last, which other installs may still want, and no unfinished one.
void evict(const std::string& versions) {
  constexpr size_t others_kept = 2;
  std::vector<std::pair<int64_t, std::string>> by_use;
  for (const std::string& name : names_in(versions)) {
    const llvm::ErrorOr<host::FileIdentity> identity = host::identify(join_path(versions, name));
    if (identity && !name.ends_with(".tmp")) by_use.emplace_back(identity->modified_ns, name);
  }
  std::ranges::sort(by_use, std::greater());
  by_use.resize(std::min(by_use.size(), others_kept));
  remove_all_except(versions,
                    [&](llvm::StringRef name) { return llvm::is_contained(llvm::make_second_range(by_use), name); });
}

llvm::Error unpack_once(const Archive& archive, const std::string& folder, NeighbourFinder find_neighbour) {
  const std::string versions = llvm::sys::path::parent_path(folder).str();
  const host::FolderLock lock(versions);
  if (is_whole(folder)) return llvm::Error::success();
  remove_path(folder);
  evict(versions);
  const std::string unfinished = temporary_beside(folder);
  if (llvm::Error error = unpack(archive.bytes->getBuffer(), unfinished, nullptr, find_neighbour)) {
    return llvm::handleErrors(std::move(error), [&](const DamagedArchive& damage) {
      return llvm::createStringError("`" + archive.path + "` is damaged (" + damage.message() +
                                     "); install `dz` again");
    });
  }
  if (is_whole(unfinished)) return publish(unfinished, folder);
  remove_path(unfinished);
  return llvm::createStringError("the files that `" + archive.path + "` builds on have changed; run `dz doctor`");
}

}  // namespace

llvm::Expected<std::string> open_target_folder(const Install& install, llvm::StringRef name,
                                               const host::Environment& environment, llvm::StringRef spare_cache) {
  if (!is_packed_target(install, name)) return folder_in(install, name);
  llvm::Expected<Archive> archive = read_archive(install, name);
  if (!archive) return archive.takeError();
  const auto find_neighbour = [&](llvm::StringRef other) -> llvm::Expected<std::string> {
    if (other != common_name || name == common_name) return folder_in(install, other);
    return open_target_folder(install, other, environment, spare_cache);
  };

  for (const std::string& cache : {environment.cache_folder(), spare_cache.str()}) {
    std::string folder = place_in(cache, *archive);
    if (folder.empty()) continue;
    if (!is_whole(folder)) {
      const llvm::StringRef versions = llvm::sys::path::parent_path(folder);
      if (llvm::errorToBool(make_folders(versions)) || !fs::can_write(versions)) continue;
      if (llvm::Error error = unpack_once(*archive, folder, find_neighbour)) return error;
    }
    host::touch(folder);
    return folder;
  }
  return llvm::createStringError("the target `" + name +
                                 "` must be unpacked, and there is no cache that can be written; set DZ_CACHE_DIR");
}

bool has_target(const Install& install, llvm::StringRef name) {
  return fs::exists(folder_in(install, name)) || fs::exists(archive_in(install, name));
}

bool is_packed_target(const Install& install, llvm::StringRef name) {
  return !fs::exists(folder_in(install, name)) && fs::exists(archive_in(install, name));
}

std::optional<std::string> find_unpacked_target(const Install& install, llvm::StringRef name,
                                                const host::Environment& environment) {
  const std::optional<Archive> archive = llvm::expectedToOptional(read_archive(install, name));
  if (!archive) return std::nullopt;
  std::string folder = place_in(environment.cache_folder(), *archive);
  if (!fs::is_directory(folder)) return std::nullopt;
  return folder;
}

}  // namespace dz::tool
