// What `error(...)` needs: formatting without allocation, and the slots that keep an error's text and location.
// The bodies are in dz_native.cpp, where they share their routines with the standard library's `Format`.
#ifndef DZ_PRELUDE_H
#define DZ_PRELUDE_H

#include "dz_runtime.h"

namespace dz {

// What follows the colon of a placeholder.
struct Spec {
  uint32_t width;  // 0 for none
  bool zero;
  char style;  // ' ', 'x', 'X', or '.' for a precision
  uint32_t precision;
};

// A message with placeholders. It is built apart from the slots, since its arguments may point into any of them.
class ErrorText {
 public:
  static constexpr size_t limit = 255;

  void add(Str piece);
  void add(int64_t value, Spec spec, uint32_t bits);  // `bits` is the width of the value's own type
  void add(uint64_t value, Spec spec);
  void add(float value, Spec spec);
  void add(double value, Spec spec);
  void add(bool value, Spec spec);
  void add(char32_t value, Spec spec);
  void add(Str value, Spec spec);
  void add(const char* value, Spec spec);
  void add(const void* address, Spec spec);

  // At most `limit` bytes, cut at a character boundary.
  Str text() const;

 private:
  void add_number(Str number, Spec spec);
  void add_fill(char32_t fill, Str argument, Spec spec);

  size_t length_ = 0;
  uint8_t bytes_[limit + 1];  // the extra byte tells whether the cut splits a character
};

// Makes `*out` a new error, in the next of this thread's four slots.
DZ_COLD void fail(Error* out, uint32_t code, SourceLocation at, Str text);

// The fields of an error. Outside a shipping build they panic, at `file` and `line`, if its slot has been reused.
const Str& message_of(const Error& error, const char* file, uint32_t line);
const SourceLocation* location_of(const Error& error, const char* file, uint32_t line);

// Reports the failure of `main`, and gives the exit status.
int report_failure(const Error& error);

}  // namespace dz

#endif
