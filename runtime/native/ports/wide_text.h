// Windows names things in UTF-16, and `std` in UTF-8.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <stdlib.h>
#include <windows.h>

namespace dz::port {

// If the text is ill-formed or there is no memory, it is empty, which names nothing.
class WideText {
 public:
  explicit WideText(const char* text, const wchar_t* suffix = L"") {
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, nullptr, 0);
    if (count <= 1) return;
    units_ = static_cast<wchar_t*>(malloc((static_cast<size_t>(count) + wcslen(suffix)) * sizeof(wchar_t)));
    if (units_ == nullptr) return;
    MultiByteToWideChar(CP_UTF8, 0, text, -1, units_, count);
    wcscat(units_, suffix);
  }
  WideText(const WideText&) = delete;
  ~WideText() { free(units_); }

  const wchar_t* get() const { return units_ == nullptr ? L"" : units_; }

 private:
  wchar_t* units_ = nullptr;
};

// Gives a block of `malloc`, in place of `earlier`.
inline char* narrowed(const wchar_t* text, char* earlier = nullptr) {
  const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr);
  auto* bytes = static_cast<char*>(realloc(earlier, static_cast<size_t>(size)));
  if (bytes == nullptr) native::out_of_memory(static_cast<size_t>(size), {"", "", 0, 0});
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, nullptr, nullptr);
  return bytes;
}

inline uint64_t unix_nanos_of(FILETIME time) {
  constexpr uint64_t ticks_until_1970 = 116444736000000000;
  return number::saturating_sub(uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime, ticks_until_1970) * 100;
}

}  // namespace dz::port
