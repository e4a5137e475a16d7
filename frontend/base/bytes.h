// Flat encoding for records. They are checksummed and read only by the program that wrote them, so it needs no checks.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace dz {

template <class T>
concept Flat = std::has_unique_object_representations_v<T>;

class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(bytes) {}

  template <Flat T>
  ByteWriter& put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  ByteWriter& put_text(llvm::StringRef text) {
    put(static_cast<uint32_t>(text.size())).bytes_.append(text.data(), text.size());
    return *this;
  }
  template <Flat T>
  ByteWriter& put_list(const std::vector<T>& values) {
    return put_text({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  }

 private:
  std::string& bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(llvm::StringRef bytes) : rest_(bytes) {}

  llvm::StringRef rest() const { return rest_; }

  template <Flat T>
  T get() {
    T value;
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    return value;
  }
  llvm::StringRef get_text() { return take(get<uint32_t>()); }
  template <Flat T>
  std::vector<T> get_list() {
    const llvm::StringRef bytes = get_text();
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }

 private:
  llvm::StringRef take(size_t size) {
    assert(size <= rest_.size());
    return std::exchange(rest_, rest_.drop_front(size)).take_front(size);
  }

  llvm::StringRef rest_;
};

using Hash = uint64_t;

inline Hash hash_of(llvm::StringRef bytes) { return llvm::xxh3_64bits(bytes); }

// The order of the two matters.
inline Hash combined(Hash first, Hash second) {
  const Hash both[] = {first, second};
  return hash_of({reinterpret_cast<const char*>(both), sizeof both});
}

}  // namespace dz
