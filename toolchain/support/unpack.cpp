#include "toolchain/support/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <zstd.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "toolchain/host/files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

llvm::Error damaged(const llvm::Twine& cause) { return llvm::make_error<DamagedArchive>(cause.str()); }

struct Link {
  std::string path;
  std::string target;
};

// What the frames share.
struct Job {
  std::string folder;
  UnpackProgress progress;
  std::atomic<bool> is_stopped = false;

  std::mutex mutex;  // guards the rest
  size_t done = 0;
  std::vector<Link> links;
  std::map<std::string, std::vector<Link>> copies;  // by neighbour

  void advance(size_t bytes) {
    const std::scoped_lock lock(mutex);
    done += bytes;
    if (progress && !progress(done)) is_stopped = true;
  }
};

// libarchive's own zstd filter stops where the entries end, which is before the checksum.
class Decompressor {
 public:
  Decompressor(llvm::StringRef frame, Job& job) : input_{frame.data(), frame.size(), 0}, job_(job) {}

  // Valid until the next call. Empty at the end, and after a fault.
  llvm::StringRef next() {
    if (is_finished_ || job_.is_stopped) return {};
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), 0};
    const size_t start = input_.pos;
    while (!is_finished_ && output.pos == 0) {
      const size_t result = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(result)) fault_ = ZSTD_getErrorName(result);
      is_finished_ = result == 0 || !fault_.empty();
    }
    job_.advance(input_.pos - start);
    return {buffer_.data(), fault_.empty() ? output.pos : 0};
  }

  llvm::Error finish() {
    while (!next().empty()) continue;
    return fault_.empty() ? llvm::Error::success() : damaged(fault_);
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> buffer_ = std::vector<char>(2 * ZSTD_DStreamOutSize());
  ZSTD_inBuffer input_;
  Job& job_;
  bool is_finished_ = false;
  llvm::StringRef fault_;
};

llvm::Error tar_error(archive* tar) {
  const char* cause = archive_error_string(tar);
  return damaged(cause ? cause : "it is not a tar file");
}

// The path below the top folder.
llvm::Expected<llvm::StringRef> inner_path(llvm::StringRef name) {
  name = name.rtrim('/');
  for (const llvm::StringRef part : llvm::split(name, '/')) {
    if (part.empty() || part == "." || part == "..") return damaged("`" + name + "` is no path inside the archive");
  }
  return name.split('/').second;
}

// A `..` after a name could follow another link, and so climb higher than the text shows.
bool leads_outside(llvm::StringRef link, llvm::StringRef target) {
  llvm::StringRef descent = target;
  while (descent.consume_front("../")) continue;
  if (descent != ".." && llvm::is_contained(llvm::split(descent, '/'), "..")) return true;
  llvm::SmallString<128> path(join_path(parent_path(link), target));
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return llvm::sys::path::is_absolute(path) || path.str().split('/').first == "..";
}

llvm::Error write_entry(archive* tar, const std::string& path, bool is_program) {
  int descriptor = -1;
  const auto create = [&] {
    const unsigned mode = is_program ? fs::all_all : fs::all_read | fs::all_write;
    return fs::openFileForWrite(path, descriptor, fs::CD_CreateNew, fs::OF_None, mode);
  };
  std::error_code error = create();
  if (error == std::errc::no_such_file_or_directory) {
    if (llvm::Error failed = make_folders(parent_path(path))) return failed;
    error = create();
  }
  if (error) return file_error("write", path, error);

  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  const void* block = nullptr;
  size_t size = 0;
  la_int64_t offset = 0;
  int status = ARCHIVE_OK;
  while (!out.has_error() && (status = archive_read_data_block(tar, &block, &size, &offset)) == ARCHIVE_OK) {
    out.write(static_cast<const char*>(block), size);
  }
  out.close();
  error = out.error();
  out.clear_error();
  if (error) return file_error("write", path, error);
  return status == ARCHIVE_EOF ? llvm::Error::success() : tar_error(tar);
}

llvm::Error defer_copy(llvm::StringRef original, std::string path, Job& job) {
  llvm::Expected<llvm::StringRef> inner = inner_path(original);
  if (!inner) return inner.takeError();
  const std::scoped_lock lock(job.mutex);
  job.copies[original.split('/').first.str()].push_back({std::move(path), inner->str()});
  return llvm::Error::success();
}

llvm::Error defer_link(llvm::StringRef inner, llvm::StringRef target, Job& job) {
  if (leads_outside(inner, target)) return damaged("the link `" + inner + "` leads out of the archive");
  std::string path = join_path(job.folder, inner);
  if (llvm::Error error = make_folders(parent_path(path))) return error;
  const std::scoped_lock lock(job.mutex);
  job.links.push_back({std::move(path), target.str()});
  return llvm::Error::success();
}

llvm::Error unpack_entry(archive* tar, archive_entry* entry, Job& job) {
  llvm::Expected<llvm::StringRef> inner = inner_path(archive_entry_pathname(entry));
  if (!inner) return inner.takeError();
  const std::string path = join_path(job.folder, *inner);
  const auto type = archive_entry_filetype(entry);
  if (type == AE_IFDIR) return make_folders(path);
  if (inner->empty()) return damaged("it has no top folder");
  if (const char* original = archive_entry_hardlink(entry)) return defer_copy(original, path, job);
  if (type == AE_IFREG) return write_entry(tar, path, (archive_entry_perm(entry) & fs::owner_exe) != 0);
  if (type == AE_IFLNK) return defer_link(*inner, archive_entry_symlink(entry), job);
  return damaged("`" + *inner + "` is not a file, a folder or a link");
}

llvm::Error unpack_entries(Decompressor& source, Job& job) {
  archive* tar = archive_read_new();
  const llvm::scope_exit free_tar([&] { archive_read_free(tar); });
  archive_read_support_format_tar(tar);
  const auto read = [](archive*, void* from, const void** block) {
    const llvm::StringRef bytes = static_cast<Decompressor*>(from)->next();
    *block = bytes.data();
    return static_cast<la_ssize_t>(bytes.size());
  };
  if (archive_read_open(tar, &source, nullptr, read, nullptr) != ARCHIVE_OK) return tar_error(tar);
  archive_entry* entry = nullptr;
  int status = ARCHIVE_OK;
  while ((status = archive_read_next_header(tar, &entry)) == ARCHIVE_OK) {
    if (llvm::Error error = unpack_entry(tar, entry, job)) return error;
  }
  return status == ARCHIVE_EOF ? llvm::Error::success() : tar_error(tar);
}

// Damage can look like any other error, so the checksum has the last word.
llvm::Error unpack_frame(llvm::StringRef frame, Job& job) {
  Decompressor source(frame, job);
  llvm::Error error = unpack_entries(source, job);
  llvm::Error damage = source.finish();
  if (!damage) return error;
  llvm::consumeError(std::move(error));
  return damage;
}

llvm::Expected<std::vector<llvm::StringRef>> frames_of(llvm::StringRef archive) {
  std::vector<llvm::StringRef> frames;
  do {
    const size_t size = ZSTD_findFrameCompressedSize(archive.data(), archive.size());
    if (ZSTD_isError(size)) return damaged(ZSTD_getErrorName(size));
    frames.push_back(archive.take_front(size));
    archive = archive.drop_front(size);
  } while (!archive.empty());
  return frames;
}

// Only the first error is kept: it stops the other frames, which then fail too.
llvm::Error unpack_frames(llvm::ArrayRef<llvm::StringRef> frames, Job& job) {
  std::atomic<size_t> next = 0;
  std::optional<llvm::Error> first;
  const auto work = [&] {
    for (size_t index = next++; index < frames.size(); index = next++) {
      llvm::Error error = unpack_frame(frames[index], job);
      if (error && !job.is_stopped.exchange(true)) {
        first = std::move(error);
      } else {
        llvm::consumeError(std::move(error));
      }
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(frames.size(), std::thread::hardware_concurrency())) {
    helpers.emplace_back(work);
  }
  work();
  helpers.clear();
  if (first) return std::move(*first);
  return job.is_stopped ? llvm::createStringError("interrupted") : llvm::Error::success();
}

llvm::Error copy_from(const std::string& neighbour, llvm::ArrayRef<Link> copies) {
  for (const Link& copy : copies) {
    const std::string original = join_path(neighbour, copy.target);
    const llvm::ErrorOr<host::FileContent> file = host::read_file(original);
    if (!file) return file_error("read", original, file.getError());
    if (const std::error_code error = create_file(copy.path, file->bytes)) return file_error("write", copy.path, error);
  }
  return llvm::Error::success();
}

llvm::Error fill(llvm::StringRef archive, Job& job, NeighbourFinder find_neighbour) {
  llvm::Expected<std::vector<llvm::StringRef>> frames = frames_of(archive);
  if (!frames) return frames.takeError();
  if (llvm::Error error = unpack_frames(*frames, job)) return error;
  for (const auto& [top, copies] : job.copies) {
    llvm::Expected<std::string> neighbour = find_neighbour ? find_neighbour(top) : damaged("it has a hard link");
    if (!neighbour) return neighbour.takeError();
    if (llvm::Error error = copy_from(*neighbour, copies)) return error;
  }
  // Every file and folder exists before the first link does, so nothing is written through one.
  for (const Link& link : job.links) {
    if (const std::error_code error = fs::create_link(link.target, link.path)) {
      return file_error("write", link.path, error);
    }
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error unpack(llvm::StringRef archive, const std::string& folder, UnpackProgress progress,
                   NeighbourFinder find_neighbour) {
  if (const std::error_code error = fs::create_directory(folder, /*IgnoreExisting=*/false, fs::all_all)) {
    return file_error("create the folder", folder, error);
  }
  Job job;
  job.folder = folder;
  job.progress = progress;
  llvm::Error error = fill(archive, job, find_neighbour);
  if (error) remove_path(folder);
  return error;
}

}  // namespace dz::tool
