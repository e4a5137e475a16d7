#include "toolchain/support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "toolchain/host/files.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

std::error_code write_all(llvm::StringRef path, llvm::StringRef bytes, fs::CreationDisposition disposition) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, disposition);
  if (error) return error;
  out.SetUnbuffered();
  out << bytes;
  if (path != "-") out.close();  // which is standard output
  error = out.error();
  out.clear_error();
  return error;
}

}  // namespace

std::string join_path(llvm::StringRef folder, llvm::StringRef path) {
  if (llvm::sys::path::is_absolute(path)) return path.str();
  return (folder + (folder.empty() || folder.ends_with("/") ? "" : "/") + path).str();
}

llvm::ErrorOr<std::string> canonical(llvm::StringRef path) {
  llvm::SmallString<256> real;
  if (const std::error_code error = fs::real_path(path, real)) return error;
  return real.str().str();
}

std::string shortened(llvm::StringRef path, llvm::StringRef folder) {
  llvm::StringRef inside = path;
  return (inside.consume_front(folder) && inside.consume_front("/") ? inside : path).str();
}

bool is_inside(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder) && (path.starts_with("/") || folder.ends_with("/"));
}

bool is_plain_folder(llvm::StringRef path) {
  return fs::get_file_type(path, /*Follow=*/false) == fs::file_type::directory_file;
}

std::vector<std::string> names_in(llvm::StringRef folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  }
  return names;
}

llvm::Error make_folders(llvm::StringRef path) {
  std::error_code error = fs::create_directories(path, /*IgnoreExisting=*/true, fs::all_all);
  if (!error && !fs::is_directory(path)) error = std::make_error_code(std::errc::not_a_directory);
  return error ? file_error("create the folder", path, error) : llvm::Error::success();
}

llvm::Error claim_folder(llvm::StringRef path) {
  const fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
  if (type == fs::file_type::directory_file) return llvm::Error::success();
  // A folder that another process has made since must stay.
  if (type != fs::file_type::file_not_found && type != fs::file_type::status_error) remove_path(path);
  return make_folders(path);
}

llvm::Error publish(llvm::StringRef finished, llvm::StringRef path) {
  std::error_code error = fs::rename(finished, path);
  if (error == std::errc::is_a_directory) {
    remove_path(path);
    error = fs::rename(finished, path);
  }
  if (!error) return llvm::Error::success();
  remove_path(finished);
  return file_error("write", path, error);
}

llvm::Error publish_disposable(const std::string& finished, const std::string& path) {
  if (!host::exchange(finished, path)) return publish(finished, path);
  remove_path(finished);
  return llvm::Error::success();
}

llvm::Error write_disposable(llvm::StringRef path, llvm::StringRef bytes) {
  const host::Unfinished temporary(temporary_beside(path));
  if (const std::error_code error = create_file(temporary.path(), bytes)) return file_error("write", path, error);
  return publish_disposable(temporary.path(), path.str());
}

std::error_code create_file(llvm::StringRef path, llvm::StringRef bytes) {
  const std::error_code error = write_all(path, bytes, fs::CD_CreateNew);
  if (error && error != std::errc::file_exists) remove_path(path);
  return error;
}

llvm::Error write_file(llvm::StringRef path, llvm::StringRef bytes) {
  const host::Unfinished temporary(temporary_beside(path));
  if (const std::error_code error = create_file(temporary.path(), bytes)) return file_error("write", path, error);
  return publish(temporary.path(), path);
}

llvm::Expected<bool> write_if_changed(const std::string& path, llvm::StringRef bytes, decltype(&write_file) write) {
  const llvm::ErrorOr<host::FileContent> existing = host::read_file(path, bytes.size());
  if (existing && existing->bytes == bytes) return false;
  if (llvm::Error error = write(path, bytes)) return error;
  return true;
}

llvm::Error write_named_file(llvm::StringRef path, llvm::StringRef bytes) {
  const std::error_code error = write_all(path, bytes, fs::CD_CreateAlways);
  return error ? file_error("write", path, error) : llvm::Error::success();
}

std::string temporary_beside(llvm::StringRef path) {
  llvm::SmallString<32> name;
  fs::createUniquePath("%%%%%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  return join_path(llvm::sys::path::parent_path(path), name);
}

// What cannot be removed is left: nothing stale is ever read, and a write that it obstructs reports that itself.
void remove_path(llvm::StringRef path) {
  if (is_plain_folder(path)) {
    std::ignore = fs::remove_directories(path);
  } else {
    std::ignore = fs::remove(path);
  }
}

void remove_if_empty(llvm::StringRef folder) {
  if (is_plain_folder(folder)) std::ignore = fs::remove(folder);
}

void remove_all_except(llvm::StringRef folder, llvm::function_ref<bool(llvm::StringRef name)> keep) {
  for (const std::string& name : names_in(folder)) {
    if (!keep(name)) remove_path(join_path(folder, name));
  }
}

}  // namespace dz::tool
