// Standard output and standard error.
#include "port.h"

#include <stdio.h>
#include <stdlib.h>

namespace dz::native {
namespace {

// What one thread has formatted and not yet written. It reaches the stream in one call, so that no other thread's text
// lands inside it. Locking the stream instead would hold a lock while a program's `format` runs, which may wait.
class HeldText {
 public:
  // False if it does not fit.
  bool add(Str text) {
    if (text.len > capacity_ - length_ && !grow(text.len)) return false;
    copy_text(bytes_ + length_, text);
    length_ += text.len;
    return true;
  }

  Str take() {
    const Str text{bytes_, length_};
    length_ = 0;
    return text;
  }

  void release() {
    free(bytes_);
    *this = {};
  }

 private:
  bool grow(size_t additional) {
    // A `Formatter` that is kept and never flushed must not fill the memory.
    const size_t limit = is_concurrent ? size_t{16} << 20 : size_t{4} << 10;
    if (additional > limit - length_) return false;
    const size_t capacity = number::clamp(2 * (length_ + additional), 1024, limit);
    void* bytes = realloc(bytes_, capacity);
    if (bytes == nullptr) return false;
    bytes_ = static_cast<uint8_t*>(bytes);
    capacity_ = capacity;
    return true;
  }

  uint8_t* bytes_ = nullptr;
  size_t length_ = 0;
  size_t capacity_ = 0;
};

thread_local HeldText held_stdout;  // only in a concurrent program
thread_local HeldText held_stderr;  // always, since the C library does not buffer it

void write_stream(FILE* stream, Str text) {
  if (text.len != 0) fwrite(text.ptr, 1, text.len, stream);
}

}  // namespace

void write_stdout(Str text) {
  if (is_concurrent && held_stdout.add(text)) return;
  end_stdout();
  write_stream(stdout, text);
}

void end_stdout() {
  if (is_concurrent) write_stream(stdout, held_stdout.take());
}

void flush_stdout() {
  end_stdout();
  fflush(stdout);
}

void write_stderr(Str text) {
  if (held_stderr.add(text)) return;
  flush_stderr();
  write_stream(stderr, text);
}

// The two streams may be one file, so no other thread may begin a line of standard output in between.
void flush_stderr() {
  port::lock_stream(stdout);
  flush_stdout();
  write_stream(stderr, held_stderr.take());
  port::unlock_stream(stdout);
}

void close_output() {
  end_stdout();
  write_stream(stderr, held_stderr.take());
  held_stdout.release();
  held_stderr.release();
}

}  // namespace dz::native
