// Fills in a text template for many players: finding placeholders, looking them up, filtering and escaping.

#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

constexpr uint32_t PAGES = 150000;

constexpr std::string_view PAGE = R"(<h1>Welcome back, {{ name | upper }}!</h1>
<p>You are a level {{ level }} {{ class }} of {{ guild | escape }}, with {{ gold }} gold.</p>
<p>Your pack holds: {{ items | escape }}.</p>
<footer>{{ motto | escape }} - sent to {{ name }} ({{ missing }})</footer>
)";

constexpr const char* CLASSES[4] = {"ranger", "necromancer", "bard", "paladin"};
constexpr const char* GUILDS[3] = {"Smith & Sons", "<the nameless>", "Order of the Silver Lantern"};
constexpr const char* ITEMS[5] = {"rope", "map & compass", "lantern", "potion of giant strength", "bread"};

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

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};
using Fields = std::unordered_map<std::string, std::string, TextHash, std::equal_to<>>;

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) out += separator;
    out += pieces[i];
  }
  return out;
}

Fields make_fields(Dice& dice) {
  Fields fields;
  fields.emplace("name", "adventurer_" + std::to_string(dice.below(1000000)));
  fields.emplace("level", std::to_string(1 + dice.below(99)));
  fields.emplace("class", CLASSES[dice.below(4)]);
  fields.emplace("guild", GUILDS[dice.below(3)]);
  fields.emplace("gold", std::to_string(dice.below(100000)));
  fields.emplace("motto", "fortune > fame, and fame > nothing");
  std::vector<std::string> items;
  for (uint32_t left = 1 + dice.below(6); left > 0; --left) {
    uint32_t count = 1 + dice.below(20);
    items.push_back(std::to_string(count) + " x " + ITEMS[dice.below(5)]);
  }
  fields.emplace("items", join(items, ", "));
  return fields;
}

std::string escaped(std::string_view text) {
  std::string out;
  for (char c : text) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      default: out += c;
    }
  }
  return out;
}

std::string to_upper(std::string text) {
  for (char& c : text) {
    if (c >= 'a' && c <= 'z') c -= 32;
  }
  return text;
}

bool is_space(char c) { return c == ' ' || (c >= 9 && c <= 13); }

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string expand(std::string_view placeholder, const Fields& fields) {
  size_t bar = placeholder.find('|');
  std::string_view key = trim(placeholder.substr(0, bar));
  std::string_view filter = bar == std::string_view::npos ? "" : trim(placeholder.substr(bar + 1));
  auto entry = fields.find(key);
  if (entry == fields.end()) return "no " + std::string(key);
  if (filter == "upper") return to_upper(entry->second);
  if (filter == "escape") return escaped(entry->second);
  return entry->second;
}

std::string render(std::string_view rest, const Fields& fields) {
  std::string out;
  for (size_t open; (open = rest.find("{{")) != std::string_view::npos;) {
    size_t close = rest.find("}}");
    if (close == std::string_view::npos) break;
    out += rest.substr(0, open);
    out += expand(rest.substr(open + 2, close - open - 2), fields);
    rest.remove_prefix(close + 2);
  }
  out += rest;
  return out;
}

}  // namespace

int main() {
  Dice dice{33};
  uint64_t sum = 0;
  for (uint32_t number = 1; number <= PAGES; ++number) {
    std::string page = render(PAGE, make_fields(dice));
    sum = fold(fold(sum, page.size()), static_cast<unsigned char>(page[page.size() / 2]));
    if (number % 50000 == 0) std::cout << page << "checksum " << sum << '\n';
  }
}
