// The files of the Windows port.
#include "../port.h"
#include "wide_text.h"

#ifndef DZ_NO_FILES
#include <direct.h>
#include <errno.h>
#include <io.h>

namespace dz::port {
namespace {

// For a call that has set the system's error.
bool fail_as_the_system_says() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    default: errno = EIO;
  }
  return false;
}

bool is_directory(const char* path) {
  PathStatus status{};
  return path_status(path, status) && status.is_directory;
}

struct Directory {
  HANDLE search;
  WIN32_FIND_DATAW entry;
  char* name;  // null until the first entry, which opening finds, has been given
};

}  // namespace

bool path_status(const char* path, PathStatus& status) {
  WIN32_FILE_ATTRIBUTE_DATA data;
  if (!GetFileAttributesExW(WideText(path).get(), GetFileExInfoStandard, &data)) return fail_as_the_system_says();
  const bool is_directory = (data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  status = {!is_directory, is_directory, unix_nanos_of(data.ftLastWriteTime)};
  return true;
}

bool remove_file(const char* path) { return _wunlink(WideText(path).get()) == 0; }

bool rename_file(const char* from, const char* to) {
  return MoveFileExW(WideText(from).get(), WideText(to).get(), MOVEFILE_REPLACE_EXISTING) || fail_as_the_system_says();
}

bool create_directory(const char* path) { return _wmkdir(WideText(path).get()) == 0; }

bool remove_directory(const char* path) { return _wrmdir(WideText(path).get()) == 0; }

void* open_directory(const char* path) {
  PathStatus status{};
  if (!path_status(path, status)) return nullptr;
  errno = ENOTDIR;
  auto* directory = status.is_directory ? static_cast<Directory*>(calloc(1, sizeof(Directory))) : nullptr;
  if (directory == nullptr) return nullptr;
  directory->search = FindFirstFileW(WideText(path, L"\\*").get(), &directory->entry);
  if (directory->search != INVALID_HANDLE_VALUE) return directory;
  fail_as_the_system_says();
  free(directory);
  return nullptr;
}

bool read_directory(void* opened, const char*& name) {
  Directory& directory = obj<Directory>(opened);
  name = nullptr;
  if (directory.name != nullptr && !FindNextFileW(directory.search, &directory.entry)) {
    return GetLastError() == ERROR_NO_MORE_FILES || fail_as_the_system_says();
  }
  name = directory.name = narrowed(directory.entry.cFileName, directory.name);
  return true;
}

void close_directory(void* directory) {
  FindClose(obj<Directory>(directory).search);
  free(obj<Directory>(directory).name);
  free(directory);
}

FILE* open_file(const char* path, OpenMode mode) {
  static constexpr wchar_t modes[][5] = {L"rbN", L"wbN", L"abN", L"r+bN"};  // a child process inherits none
  FILE* file = _wfopen(WideText(path).get(), modes[static_cast<size_t>(mode)]);
  if (file == nullptr && errno == EACCES) errno = is_directory(path) ? EISDIR : EACCES;
  if (file != nullptr && mode == OpenMode::append) _fseeki64(file, 0, SEEK_END);
  return file;
}

bool seek_file(FILE* file, int64_t position) { return _fseeki64(file, position, SEEK_SET) == 0; }

bool file_position(FILE* file, uint64_t& position) {
  const int64_t offset = _ftelli64(file);
  position = static_cast<uint64_t>(offset);
  return offset >= 0;
}

// Flushing a stream that is being read would lose its place.
bool file_size(FILE* file, uint64_t& size) {
  const int64_t position = _ftelli64(file);
  return position >= 0 && _fseeki64(file, 0, SEEK_END) == 0 && file_position(file, size) && seek_file(file, position);
}

}  // namespace dz::port
#endif
