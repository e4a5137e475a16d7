// The parts of the agent: the code in a hot build that takes reloads. It needs only the C library.
#ifndef DZ_HOT_AGENT_H
#define DZ_HOT_AGENT_H

#include <stdlib.h>

#include "dz_runtime.h"
#include "hot/protocol.h"
#include "hot/shapes.h"

namespace dz::native {
bool has_spawned_threads();
bool is_in_parallel_work();
bool is_pool_busy();
}  // namespace dz::native

namespace dz::hot {

// For plain data.
template <class T>
class Vector {
 public:
  Vector() = default;
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  ~Vector() { free(items_); }

  size_t size() const { return size_; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T pop() { return items_[--size_]; }
  void push(T item) {
    if (size_ == capacity_) {
      capacity_ = capacity_ == 0 ? 64 : 2 * capacity_;
      items_ = static_cast<T*>(realloc(items_, capacity_ * sizeof(T)));
      if (items_ == nullptr) panic_at("out of memory during a reload", __FILE__, __LINE__);
    }
    items_[size_++] = item;
  }

 private:
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// migrate.cpp

inline constexpr unsigned no_refusal = ~0U;

struct Migration {
  const Tables& before;
  const Tables& after;
  uint8_t* state;  // the `Box` that was given, or null
  uint32_t state_root;
  Vector<void*> statics{};  // their old values
};

// Under the old code. Unless some value cannot be migrated, drops what the new types have no room for.
unsigned prepare(Migration& migration);
// Under the new code.
void rebuild(Migration& migration);

// stacks.cpp

// The return addresses of this thread.
uint32_t trace_stack(uint64_t* frames, uint32_t most);
bool has_other_threads();
// A bit for each library that another thread is in, or may be.
uint64_t in_use_by_others(const Retired* libraries, uint32_t count);

}  // namespace dz::hot

#endif
