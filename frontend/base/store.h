// Typed ids and the flat arrays that they index.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace dz {

// An id is `enum class XId : uint32_t { none = no_index }`: it converts to no integer and to no other id.
inline constexpr uint32_t no_index = UINT32_MAX - 2;  // llvm::DenseMap keeps the two values above for itself

template <class Id>
constexpr uint32_t index_of(Id id) {
  return static_cast<uint32_t>(id);
}

// Append-only. Ids are dense, so a later stage keeps its own facts in a second Store with the same Id.
// `add` may move the items: hold an id across it, never a reference.
template <class Id, class T>
class Store {
 public:
  Store() = default;
  explicit Store(size_t size, const T& value) : items_(size, value) {}
  explicit Store(size_t size) : items_(size) {}

  Id add(T item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }
  T& operator[](Id id) {
    assert(index_of(id) < items_.size());
    return items_[index_of(id)];
  }
  const T& operator[](Id id) const {
    assert(index_of(id) < items_.size());
    return items_[index_of(id)];
  }
  uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  void reserve(size_t size) { items_.reserve(size); }
  auto ids() const {
    return llvm::map_range(llvm::seq<uint32_t>(0, size()), [](uint32_t i) { return static_cast<Id>(i); });
  }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

// A Store whose items never move and that threads may add to while others read.
// Ids then depend on timing, so nothing may be ordered by them.
template <class Id, class T>
class SharedStore {
 public:
  Id add(T item) {
    const std::scoped_lock lock(mutex_);
    const auto [chunk, offset] = locate(size_);
    if (offset == 0) chunks_[chunk] = std::make_unique_for_overwrite<T[]>(size_t{first_chunk} << chunk);
    chunks_[chunk][offset] = std::move(item);
    return static_cast<Id>(size_++);
  }
  const T& operator[](Id id) const {
    assert(index_of(id) < size_);
    const auto [chunk, offset] = locate(index_of(id));
    return chunks_[chunk][offset];
  }
  uint32_t size() const { return size_; }

 private:
  static constexpr uint32_t first_chunk = 1024;  // each chunk is twice the one before

  static std::pair<uint32_t, uint32_t> locate(uint32_t index) {
    const uint32_t chunk = std::bit_width((index / first_chunk) + 1) - 1;
    return {chunk, index - (first_chunk * ((1U << chunk) - 1))};
  }

  std::array<std::unique_ptr<T[]>, 22> chunks_;
  std::atomic<uint32_t> size_ = 0;
  std::mutex mutex_;
};

// A run of items in a Pool.
template <class T>
struct Run {
  uint32_t first = 0;
  uint32_t size = 0;

  bool empty() const { return size == 0; }
};

// Holds the variable-length lists of a tree's nodes end to end. `add` may move them, as in Store.
template <class T>
class Pool {
 public:
  Run<T> add(llvm::ArrayRef<T> items) {
    const Run<T> run{static_cast<uint32_t>(items_.size()), static_cast<uint32_t>(items.size())};
    items_.insert(items_.end(), items.begin(), items.end());
    return run;
  }
  llvm::ArrayRef<T> operator[](Run<T> run) const { return llvm::ArrayRef<T>(items_).slice(run.first, run.size); }
  llvm::MutableArrayRef<T> operator[](Run<T> run) {
    return llvm::MutableArrayRef<T>(items_).slice(run.first, run.size);
  }

 private:
  std::vector<T> items_;
};

}  // namespace dz
