// The operations of src/main.dz with the C++ library or, under USE_ABSEIL, those for which Abseil has something.

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <queue>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#ifdef USE_ABSEIL
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/charconv.h>
#include <absl/strings/str_cat.h>
#endif

namespace {

#ifdef USE_ABSEIL
template <class K>
using Map = absl::flat_hash_map<K, uint64_t>;
template <class K>
using Set = absl::flat_hash_set<K>;
using List = absl::InlinedVector<uint64_t, 4>;
using absl::from_chars;
void append_integer(std::string& text, uint64_t n) { absl::StrAppend(&text, n); }
constexpr bool is_standard = false;
#else
template <class K>
using Map = std::unordered_map<K, uint64_t>;
template <class K>
using Set = std::unordered_set<K>;
using List = std::vector<uint64_t>;
using std::from_chars;
void append_integer(std::string& text, uint64_t n) { text += std::to_string(n); }
constexpr bool is_standard = true;
#endif

constexpr size_t COUNT = 100000;
constexpr size_t REPEATS = 10;

template <class T>
const T& blackbox(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
  return value;
}

template <class Work>
void measure(const std::string& name, Work work) {
  const auto start = std::chrono::steady_clock::now();
  uint64_t sum = 0;
  for (size_t i = 0; i < REPEATS; ++i) sum += blackbox(uint64_t{work()});
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  std::printf("%s\t%lu\t%.2f\n", name.c_str(), sum, time.count() / (COUNT * REPEATS));
}

template <class K>
Map<K> fill_map(std::span<const K> keys) {
  Map<K> map;
  for (size_t i = 0; i < keys.size(); ++i) map[keys[i]] = i;
  return map;
}

template <class K>
uint64_t look_up(const Map<K>& map, std::span<const K> keys) {
  uint64_t sum = 0;
  for (const K& key : keys) {
    const auto found = map.find(key);
    sum += found == map.end() ? 1 : found->second;
  }
  return sum;
}

template <class K>
void measure_map(const std::string& kind, std::span<const K> keys) {
  const Map<K> map = fill_map(keys.first(COUNT));
  measure("map of " + kind + ": insert", [&] { return fill_map(keys.first(COUNT)).size(); });
  measure("map of " + kind + ": find", [&] { return look_up(map, keys.first(COUNT)); });
  measure("map of " + kind + ": miss", [&] { return look_up(map, keys.subspan(COUNT)); });
  measure("map of " + kind + ": iterate", [&] {
    uint64_t sum = 0;
    for (const auto& entry : map) sum += entry.second;
    return sum;
  });
  measure("set of " + kind + ": churn", [&] {
    Set<K> set;
    for (size_t i = 0; i < COUNT; ++i) {
      set.insert(keys[i]);
      if (i >= 1000) set.erase(keys[i - 1000]);
    }
    return set.size();
  });
}

void measure_sequences(std::span<const uint64_t> numbers) {
  measure("list: push", [&] {
    List list;
    for (uint64_t n : numbers) list.push_back(n);
    return blackbox(list)[COUNT / 2];
  });
  measure("list: many of 8", [&] {
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT / 8; ++i) {
      List list;
      for (uint64_t n : numbers.subspan(i, 8)) list.push_back(n);
      sum += blackbox(list)[3];
    }
    return sum;
  });
  // The usual way to give values handles that go stale.
  measure("slot map: churn", [&] {
    Map<uint32_t> map;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < COUNT; ++i) {
      map[i] = numbers[i];
      if (i < 1000) continue;
      const auto found = map.find(i - 1000);
      sum += found->second;
      map.erase(found);
    }
    return sum;
  });
  if (!is_standard) return;
  measure("list: sort", [&] {
    List list(numbers.begin(), numbers.end());
    std::sort(list.begin(), list.end());
    return list[COUNT / 2];
  });
  measure("deque: push and pop", [&] {
    std::deque<uint64_t> deque;
    uint64_t sum = 0;
    for (uint64_t n : numbers) {
      deque.push_back(n);
      if (deque.size() <= 1000) continue;
      sum += deque.front();
      deque.pop_front();
    }
    return sum;
  });
  measure("heap: push and pop", [&] {
    std::priority_queue<uint64_t> heap;
    uint64_t sum = 0;
    for (uint64_t n : numbers) heap.push(n);
    for (; !heap.empty(); heap.pop()) sum = sum * 3 + heap.top();
    return sum;
  });
  measure("bit set: insert", [&] {
    std::vector<bool> set(1 << 20);
    uint64_t count = 0;
    for (uint64_t n : numbers) {
      count += !set[n >> 44];
      set[n >> 44] = true;
    }
    return count;
  });
}

void append_float(std::string& text, uint64_t n) {
  char buffer[64];
  text.append(buffer, std::to_chars(buffer, std::end(buffer), double(n >> 11) / 1e12, std::chars_format::fixed).ptr);
}

void measure_text(std::span<const uint64_t> numbers, std::span<const std::string> words) {
  std::vector<std::string> printed;
  for (uint64_t n : numbers) append_float(printed.emplace_back(), n);
  measure("integer: print", [&] {
    std::string text;
    for (uint64_t n : numbers) append_integer(text, n >> 40);
    return text.size();
  });
  measure("float: parse", [&] {
    uint64_t sum = 0;
    for (const std::string& text : printed) {
      double value = 0;
      from_chars(text.data(), text.data() + text.size(), value);
      sum += std::bit_cast<uint64_t>(value);
    }
    return sum;
  });
  if (!is_standard) return;
  measure("string: append", [&] {
    std::string text;
    for (const std::string& word : words) text += word;
    return text.size();
  });
  measure("float: print", [&] {
    std::string text;
    for (uint64_t n : numbers) append_float(text, n);
    return text.size();
  });
}

// SplitMix64, as `Rng` is.
uint64_t draw(uint64_t& state) {
  uint64_t z = state += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

}  // namespace

int main() {
  uint64_t state = 1;
  std::vector<uint64_t> numbers;
  std::vector<std::string> words;
  for (size_t i = 0; i < 2 * COUNT; ++i) numbers.push_back(draw(state));
  for (uint64_t n : numbers) words.push_back("k" + std::to_string(n >> (n % 4 * 8)));
  measure_sequences(std::span(numbers).first(COUNT));
  measure_map<uint64_t>("integers", numbers);
  measure_map<std::string>("strings", words);
  measure_text(std::span(numbers).first(COUNT), std::span(words).first(COUNT));
}
