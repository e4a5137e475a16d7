// One word for each type, shared by all threads without a lock. Zero means that nothing is known yet.
#pragma once

#include "frontend/declare/ids.h"

namespace dz::declare {

// Threads may work out the same answer at once; they then store the same word.
class TypeCache {
 public:
  TypeCache() = default;
  TypeCache(const TypeCache&) = delete;
  TypeCache& operator=(const TypeCache&) = delete;
  ~TypeCache() {
    for (const auto& chunk : chunks_) delete[] chunk.load();
  }

  uint64_t get(TypeId type) const { return word(type).load(std::memory_order_relaxed); }
  void set(TypeId type, uint64_t value) const { word(type).store(value, std::memory_order_relaxed); }

  std::optional<bool> get_flag(TypeId type) const {
    const uint64_t value = get(type);
    return value == 0 ? std::nullopt : std::optional(value == 2);
  }
  void set_flag(TypeId type, bool flag) const { set(type, flag ? 2 : 1); }

 private:
  using Word = std::atomic<uint64_t>;
  static constexpr uint32_t first_chunk = 1024;  // each chunk is twice the one before

  Word& word(TypeId type) const {
    const uint32_t chunk = std::bit_width((index_of(type) / first_chunk) + 1) - 1;
    Word* words = chunks_[chunk].load(std::memory_order_acquire);
    if (words == nullptr) {
      auto fresh = std::make_unique<Word[]>(size_t{first_chunk} << chunk);
      if (chunks_[chunk].compare_exchange_strong(words, fresh.get())) words = fresh.release();
    }
    return words[index_of(type) - (first_chunk * ((1U << chunk) - 1))];
  }

  mutable std::array<std::atomic<Word*>, 22> chunks_{};
};

}  // namespace dz::declare
