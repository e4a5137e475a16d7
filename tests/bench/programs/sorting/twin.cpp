// Sorts numbers in several patterns and searches them, sorts draw calls by callbacks, and sorts names.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr uint32_t ROUNDS = 3;
constexpr uint32_t NUMBERS = 300000;
constexpr uint32_t RECORDS = 150000;
constexpr uint32_t NAMES = 80000;

// A linear congruential generator.
struct Dice {
  uint64_t state;

  // A number in [0, n).
  uint32_t below(uint32_t n) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return uint32_t(((state >> 32) * n) >> 32);
  }
};

uint64_t fold(uint64_t sum, uint64_t value) { return (sum ^ value) * 0x100000001B3; }

struct DrawCall {
  uint32_t id;
  uint32_t material;
  float depth;
  uint64_t first_vertex;
};

uint32_t number_at(uint32_t pattern, uint32_t i, Dice& dice) {
  switch (pattern) {
    case 0: return dice.below(1000000000);
    case 1: return dice.below(20);
    case 2: return dice.below(100) == 0 ? dice.below(NUMBERS) : i;
    default: return std::min(i, NUMBERS - i);
  }
}

uint64_t sort_numbers(Dice& dice) {
  uint64_t sum = 0;
  for (uint32_t pattern = 0; pattern < 4; ++pattern) {
    std::vector<uint32_t> numbers;
    for (uint32_t i = 0; i < NUMBERS; ++i) numbers.push_back(number_at(pattern, i, dice));
    std::sort(numbers.begin(), numbers.end());
    for (uint32_t number : numbers) sum = fold(sum, number);
    for (uint32_t i = 0; i < NUMBERS / 8; ++i) {
      uint32_t wanted = numbers[dice.below(NUMBERS)];
      sum = fold(sum, std::lower_bound(numbers.begin(), numbers.end(), wanted) - numbers.begin());
    }
  }
  return sum;
}

uint64_t sort_draw_calls(Dice& dice) {
  std::vector<DrawCall> calls;
  for (uint32_t id = 0; id < RECORDS; ++id) calls.push_back({id, dice.below(64), float(dice.below(100000)) / 8.0f, 0});
  std::sort(calls.begin(), calls.end(), [](const DrawCall& a, const DrawCall& b) {
    if (a.depth != b.depth) return a.depth > b.depth;
    return a.id < b.id;
  });
  std::stable_sort(calls.begin(), calls.end(),
                   [](const DrawCall& a, const DrawCall& b) { return a.material < b.material; });
  uint64_t sum = 0;
  for (const DrawCall& call : calls) sum = fold(sum, call.id);
  return sum;
}

uint64_t sort_names(Dice& dice) {
  std::vector<std::string> names;
  for (uint32_t i = 0; i < NAMES; ++i) {
    std::string name;
    for (uint32_t left = 4 + dice.below(20); left > 0; --left) name += char('a' + dice.below(8));
    names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  uint64_t sum = 0;
  for (const std::string& name : names) sum = fold(sum, name.size());
  return sum;
}

}  // namespace

int main() {
  Dice dice{44};
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    uint64_t numbers = sort_numbers(dice);
    uint64_t calls = sort_draw_calls(dice);
    std::cout << "round " << round << ": " << numbers << ' ' << calls << ' ' << sort_names(dice) << '\n';
  }
}
