// Files and directories.
#include "port.h"

#include <errno.h>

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

uint32_t on_path(Str path, bool (*operation)(const char*)) {
  return holds_zero(path) ? uint32_t{invalid_data} : status(operation(c_name(path)));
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
  port::PathStatus found{};
  if (!port::path_status(c_name(path), found)) return status(false);
  *is_file = found.is_file;
  *is_directory = found.is_directory;
  *modified = found.modified;
  return ok;
}

uint32_t remove_file(Str path) { return on_path(path, port::remove_file); }

uint32_t rename_file(Str from, Str to) {
  if (holds_zero(from) || holds_zero(to)) return invalid_data;
  return status(port::rename_file(c_name(from), c_name(to)));
}

uint32_t create_directory(Str path) { return on_path(path, port::create_directory); }

uint32_t remove_directory(Str path) { return on_path(path, port::remove_directory); }

uint32_t open_directory(Str path, uint8_t** directory) {
  if (holds_zero(path)) return invalid_data;
  *directory = cast<uint8_t>(port::open_directory(c_name(path)));
  return status(*directory != nullptr);
}

uint32_t read_directory(uint8_t* directory, const uint8_t** name) {
  const char* found = nullptr;
  const bool succeeded = port::read_directory(directory, found);
  *name = cast<uint8_t>(found);
  return status(succeeded);
}

void close_directory(uint8_t* directory) { port::close_directory(directory); }

uint8_t* standard_input() { return cast<uint8_t>(stdin); }

uint32_t open_file(Str path, uint32_t mode, uint8_t** file) {
  if (holds_zero(path)) return invalid_data;
  *file = cast<uint8_t>(port::open_file(c_name(path), static_cast<port::OpenMode>(mode)));
  return status(*file != nullptr);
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
  port::lock_stream(stream);
  for (int byte = 0; byte != '\n' && length < buffer.len; ++length) {
#if defined(__unix__) || defined(__APPLE__)
    byte = getc_unlocked(stream);
#else
    byte = getc(stream);
#endif
    if (byte == EOF) break;
    buffer.ptr[length] = static_cast<uint8_t>(byte);
  }
  port::unlock_stream(stream);
  *count = length;
  return read_status(stream);
}

uint32_t write_file(uint8_t* file, Slice<const uint8_t> bytes) {
  return status(bytes.len == 0 || fwrite(bytes.ptr, 1, bytes.len, stream_of(file)) == bytes.len);
}

uint32_t flush_file(uint8_t* file) { return status(fflush(stream_of(file)) == 0); }

uint32_t seek_file(uint8_t* file, uint64_t position) {
  if (position > number::bits_of(number::greatest<int64_t>)) return other_error;
  return status(port::seek_file(stream_of(file), static_cast<int64_t>(position)));
}

uint32_t file_position(uint8_t* file, uint64_t* position) {
  return status(port::file_position(stream_of(file), *position));
}

uint32_t file_size(uint8_t* file, uint64_t* size) { return status(port::file_size(stream_of(file), *size)); }

}  // namespace dz::native
