// The Dazzle runtime: the layouts of built-in types, checked access and arithmetic, and panics.
// Every generated unit reads this file, so it includes nothing and keeps its templates small.
#ifndef DZ_RUNTIME_H
#define DZ_RUNTIME_H

using int8_t = __INT8_TYPE__;
using int16_t = __INT16_TYPE__;
using int32_t = __INT32_TYPE__;
using int64_t = __INT64_TYPE__;
using uint8_t = __UINT8_TYPE__;
using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
using uint64_t = __UINT64_TYPE__;
using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;

// A helper costs no call in any mode, and a debugger steps over it.
#ifdef __clang__
#define DZ_HELPER __attribute__((always_inline, nodebug)) inline
#else
#define DZ_HELPER __attribute__((always_inline, artificial)) inline
#endif

// `#[inline]`
#ifdef __OPTIMIZE__
#define DZ_INLINE __attribute__((always_inline)) inline
#else
#define DZ_INLINE inline
#endif

#define DZ_COLD __attribute__((cold, noinline))

namespace dz {

// `&str`, and `^str`, whose `ptr` may be null.
struct Str {
  const uint8_t* ptr;
  size_t len;
};

// `&[]T` is `Slice<const T>`, and `&mut []T` is `Slice<T>`.
template <class T>
struct Slice {
  T* ptr;
  size_t len;
};

// `T?`, for a trivially copyable `T`.
template <class T>
struct Optional {
  T value;
  bool has;
};

struct SourceLocation {
  const char* file;
  const char* function;
  uint32_t line;
  uint32_t column;
};

struct Error {
  uint32_t code;
  uint32_t m_serial;  // tells whether the slot that holds the text has been reused
  Str message;
  const SourceLocation* location;
};

// Flushes standard output, reports on standard error and aborts.
[[noreturn]] DZ_COLD void dz_panic(Str message, SourceLocation at);

// Defined by the program: drops its statics.
void drop_statics();

}  // namespace dz

#endif
