// Generates text from a skewed vocabulary, counts the words in a map and ranks them.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

constexpr uint32_t ROUNDS = 6;
constexpr uint32_t VOCABULARY_SIZE = 40000;
constexpr uint32_t LINE_COUNT = 50000;

constexpr std::string_view ONSETS[16] = {
    "b", "br", "ch", "d", "f", "gl", "h", "k", "l", "m", "n", "r", "s", "st", "th", "v",
};
constexpr std::string_view VOWELS[8] = {"a", "e", "i", "o", "u", "ai", "ou", "en"};

// SplitMix64.
class Rng {
 public:
  explicit Rng(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    state_ += 0x9E3779B97F4A7C15;
    uint64_t z = state_;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // A number in [0, n).
  uint32_t below(uint32_t n) { return uint32_t(((next() >> 32) * n) >> 32); }

 private:
  uint64_t state_;
};

struct Entry {
  std::string word;
  uint32_t count;
};

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};
using Counts = std::unordered_map<std::string, uint32_t, TextHash, std::equal_to<>>;

uint64_t fold(uint64_t sum, uint64_t value) { return (sum ^ value) * 0x100000001B3; }

std::string make_word(Rng& rng) {
  std::string word;
  uint32_t syllables = 1 + rng.below(6);
  for (uint32_t i = 0; i < syllables; ++i) {
    word += ONSETS[rng.below(16)];
    word += VOWELS[rng.below(8)];
  }
  return word;
}

// Early words are picked far more often than late ones.
size_t pick(Rng& rng) {
  uint32_t wide = 1 + rng.below(VOCABULARY_SIZE);
  uint32_t narrow = 1 + rng.below(wide);
  return rng.below(narrow);
}

std::string make_text(Rng& rng, const std::vector<std::string>& vocabulary) {
  std::string text;
  for (uint32_t line = 0; line < LINE_COUNT; ++line) {
    uint32_t count = 4 + rng.below(12);
    for (uint32_t i = 0; i < count; ++i) {
      std::string_view word = vocabulary[pick(rng)];
      if (i == 0) {
        text += char(word[0] - 32);
        text += word.substr(1);
      } else {
        if (rng.below(8) == 0) text += ',';
        text += ' ';
        text += word;
      }
    }
    text += ".\n";
  }
  return text;
}

bool is_space(char c) { return c == ' ' || (c >= 9 && c <= 13); }

template <class Visit>
void each_line(std::string_view text, Visit visit) {
  while (!text.empty()) {
    size_t end = std::min(text.find('\n'), text.size());
    visit(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

template <class Visit>
void each_token(std::string_view line, Visit visit) {
  size_t at = 0;
  while (true) {
    while (at < line.size() && is_space(line[at])) ++at;
    if (at == line.size()) return;
    size_t start = at;
    while (at < line.size() && !is_space(line[at])) ++at;
    visit(line.substr(start, at - start));
  }
}

std::string_view strip_punctuation(std::string_view token) {
  if (token.ends_with(',') || token.ends_with('.')) token.remove_suffix(1);
  return token;
}

std::string to_lower(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 32;
  }
  return lower;
}

void bump(Counts& counts, std::string_view word) {
  if (auto it = counts.find(word); it != counts.end()) {
    ++it->second;
  } else {
    counts.emplace(word, 1);
  }
}

Counts count_words(std::string_view text) {
  Counts counts;
  each_line(text, [&](std::string_view line) {
    each_token(line, [&](std::string_view token) {
      std::string_view word = strip_punctuation(token);
      if (word[0] >= 'A' && word[0] <= 'Z') {
        bump(counts, to_lower(word));
      } else {
        bump(counts, word);
      }
    });
  });
  return counts;
}

// Most frequent first. Words are distinct, so the order is total.
std::vector<Entry> rank(const Counts& counts) {
  std::vector<Entry> entries;
  entries.reserve(counts.size());
  for (const auto& [word, count] : counts) entries.push_back({word, count});
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    if (a.count != b.count) return a.count > b.count;
    return a.word < b.word;
  });
  return entries;
}

void report(uint32_t round, size_t bytes, const std::vector<Entry>& entries) {
  uint32_t total = 0;
  uint32_t singles = 0;
  std::string_view longest;
  uint64_t sum = 0;
  for (const Entry& entry : entries) {
    total += entry.count;
    if (entry.count == 1) ++singles;
    if (entry.word.size() > longest.size()) longest = entry.word;
    for (unsigned char letter : entry.word) sum = fold(sum, letter);
    sum = fold(sum, entry.count);
  }
  std::cout << "round " << round << ": " << bytes << " bytes, " << total << " words, " << entries.size()
            << " distinct, " << singles << " seen once\n";
  std::cout << "  longest " << longest << ", checksum " << sum << '\n';
  for (size_t place = 0; place < 3; ++place) {
    std::cout << "  " << place + 1 << ". " << entries[place].word << ' ' << entries[place].count << '\n';
  }
}

}  // namespace

int main() {
  Rng rng(1001);
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    std::vector<std::string> vocabulary;
    for (uint32_t i = 0; i < VOCABULARY_SIZE; ++i) vocabulary.push_back(make_word(rng));
    std::string text = make_text(rng, vocabulary);
    Counts counts = count_words(text);
    std::vector<Entry> entries = rank(counts);
    report(round, text.size(), entries);
  }
}
