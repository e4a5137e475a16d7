// Files and directories.
#include "support.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

namespace dz::native {
namespace {

// The standard library's `IoError`.
enum IoStatus : uint8_t { ok, not_found, permission_denied, already_exists, invalid_data, other_error };

// `succeeded` is the outcome of the call that last set `errno`.
uint32_t status(bool succeeded) {
  if (succeeded) return ok;
  switch (errno) {
    case ENOENT: return not_found;
    case EACCES:
    case EPERM: return permission_denied;
    case EEXIST: return already_exists;
    default: return other_error;
  }
}

FILE* stream_of(uint8_t* file) { return reinterpret_cast<FILE*>(file); }

// An end of file or an error is reported once, and does not stick to the stream.
uint32_t read_status(FILE* stream) {
  const uint32_t result = status(ferror(stream) == 0);
  clearerr(stream);
  return result;
}

}  // namespace

uint32_t path_status(Str path, bool* is_file, bool* is_directory, uint64_t* modified) {
  if (holds_zero(path)) return invalid_data;
  struct stat info{};
  if (stat(c_name(path), &info) != 0) return status(false);
  *is_file = S_ISREG(info.st_mode);
  *is_directory = S_ISDIR(info.st_mode);
  *modified = nanos_of(info.st_mtim);
  return ok;
}

uint32_t remove_file(Str path) { return holds_zero(path) ? uint32_t{invalid_data} : status(unlink(c_name(path)) == 0); }

uint32_t create_directory(Str path) {
  return holds_zero(path) ? uint32_t{invalid_data} : status(mkdir(c_name(path), 0777) == 0);
}

uint32_t remove_directory(Str path) {
  return holds_zero(path) ? uint32_t{invalid_data} : status(rmdir(c_name(path)) == 0);
}

uint32_t open_directory(Str path, uint8_t** directory) {
  if (holds_zero(path)) return invalid_data;
  *directory = reinterpret_cast<uint8_t*>(opendir(c_name(path)));
  return status(*directory != nullptr);
}

uint32_t read_directory(uint8_t* directory, const uint8_t** name) {
  errno = 0;
  const dirent* entry = readdir(reinterpret_cast<DIR*>(directory));
  *name = entry == nullptr ? nullptr : reinterpret_cast<const uint8_t*>(entry->d_name);
  return status(entry != nullptr || errno == 0);
}

void close_directory(uint8_t* directory) { closedir(reinterpret_cast<DIR*>(directory)); }

uint8_t* standard_input() { return reinterpret_cast<uint8_t*>(stdin); }

uint32_t open_file(Str path, uint32_t mode, uint8_t** file) {
  static constexpr char modes[][5] = {"rbe", "wbe", "abe", "r+be"};  // by `FileMode`; a child process inherits none
  if (holds_zero(path)) return invalid_data;
  FILE* stream = fopen(c_name(path), modes[mode]);
  if (stream == nullptr) return status(false);
  struct stat info{};
  if (fstat(fileno(stream), &info) == 0 && S_ISDIR(info.st_mode)) {
    fclose(stream);
    return other_error;
  }
  *file = reinterpret_cast<uint8_t*>(stream);
  return ok;
}

void close_file(uint8_t* file) { fclose(stream_of(file)); }

uint32_t read_file(uint8_t* file, Slice<uint8_t> buffer, size_t* count) {
  clearerr(stream_of(file));
  *count = buffer.len == 0 ? 0 : fread(buffer.ptr, 1, buffer.len, stream_of(file));
  return read_status(stream_of(file));
}

uint32_t read_file_line(uint8_t* file, Slice<uint8_t> buffer, size_t* count) {
  FILE* stream = stream_of(file);
  size_t length = 0;
  flockfile(stream);
  for (int byte = 0; byte != '\n' && length < buffer.len; ++length) {
    byte = getc_unlocked(stream);
    if (byte == EOF) break;
    buffer.ptr[length] = static_cast<uint8_t>(byte);
  }
  funlockfile(stream);
  *count = length;
  return read_status(stream);
}

uint32_t write_file(uint8_t* file, Slice<const uint8_t> bytes) {
  return status(bytes.len == 0 || fwrite(bytes.ptr, 1, bytes.len, stream_of(file)) == bytes.len);
}

uint32_t flush_file(uint8_t* file) { return status(fflush(stream_of(file)) == 0); }

uint32_t seek_file(uint8_t* file, uint64_t position) {
  if (position > number::bits_of(number::greatest<off_t>)) return other_error;
  return status(fseeko(stream_of(file), static_cast<off_t>(position), SEEK_SET) == 0);
}

uint32_t file_position(uint8_t* file, uint64_t* position) {
  const off_t offset = ftello(stream_of(file));
  *position = static_cast<uint64_t>(offset);
  return status(offset >= 0);
}

uint32_t file_size(uint8_t* file, uint64_t* size) {
  struct stat info{};
  const bool succeeded = fflush(stream_of(file)) == 0 && fstat(fileno(stream_of(file)), &info) == 0;
  *size = static_cast<uint64_t>(info.st_size);
  return status(succeeded);
}

}  // namespace dz::native
