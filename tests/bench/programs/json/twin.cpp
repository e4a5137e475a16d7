// Generates JSON scenes, parses them into a recursive variant, queries them and prints them back.

#include <charconv>
#include <cstdint>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace {

constexpr uint32_t ROUNDS = 5;
constexpr uint32_t ROOT_ENTITIES = 5000;

constexpr std::string_view NAMES[6] = {
    "crate", "torch", R"(the \"old\" gate)", "goblin archer captain", R"(line\nbreak)", "café",
};
constexpr std::string_view TAGS[5] = {"solid", "enemy", "loot", "light", "static"};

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

struct Json;
struct Member;
using Array = std::vector<Json>;
using Object = std::vector<Member>;

struct Json {
  std::variant<std::monostate, bool, int64_t, double, std::string, Array, Object> data;
};

struct Member {
  std::string key;
  Json value;
};

const Json* find(const Json& json, std::string_view key) {
  if (auto* object = std::get_if<Object>(&json.data)) {
    for (const Member& member : *object) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

const Array* elements(const Json& json) { return std::get_if<Array>(&json.data); }

std::optional<double> number(const Json& json) {
  if (auto* n = std::get_if<int64_t>(&json.data)) return double(*n);
  if (auto* x = std::get_if<double>(&json.data)) return *x;
  return std::nullopt;
}

bool is_text(const Json& json, std::string_view wanted) {
  auto* text = std::get_if<std::string>(&json.data);
  return text && *text == wanted;
}

void write_quoted(std::string_view text, std::string& out) {
  out += '"';
  for (char c : text) {
    switch (c) {
      case '"': out += R"(\")"; break;
      case '\\': out += R"(\\)"; break;
      case '\n': out += R"(\n)"; break;
      default: out += c;
    }
  }
  out += '"';
}

// Compact JSON. A real is written as a whole number of thousandths.
struct Writer {
  std::string& out;

  void operator()(std::monostate) const { out += "null"; }
  void operator()(bool on) const { out += on ? "true" : "false"; }
  void operator()(int64_t n) const { out += std::to_string(n); }
  void operator()(double x) const {
    out += std::to_string(int64_t(x * 1000.0));
    out += "e-3";
  }
  void operator()(const std::string& text) const { write_quoted(text, out); }
  void operator()(const Array& items) const {
    out += '[';
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out += ',';
      std::visit(*this, items[i].data);
    }
    out += ']';
  }
  void operator()(const Object& members) const {
    out += '{';
    for (size_t i = 0; i < members.size(); ++i) {
      if (i > 0) out += ',';
      write_quoted(members[i].key, out);
      out += ':';
      std::visit(*this, members[i].value.data);
    }
    out += '}';
  }
};

std::string to_text(const Json& json) {
  std::string out;
  std::visit(Writer{out}, json.data);
  return out;
}

template <class T>
std::optional<T> parse_whole(std::string_view word) {
  T value{};
  auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (status != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Json parse_document() {
    Json document = parse_value();
    skip_space();
    if (at_ != text_.size()) fail("trailing text", at_);
    return document;
  }

 private:
  [[noreturn]] static void fail(const std::string& what, size_t at) {
    throw std::runtime_error(what + " at byte " + std::to_string(at));
  }

  // The next byte, or zero at the end.
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_space() {
    while (peek() == ' ' || peek() == '\n') ++at_;
  }

  bool accept(char c) {
    skip_space();
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  void expect(char c) {
    if (!accept(c)) fail(std::string("expected ") + c, at_);
  }

  std::string parse_string() {
    expect('"');
    std::string out;
    while (true) {
      size_t start = at_;
      while (peek() != '"' && peek() != '\\' && peek() != '\0') ++at_;
      out += text_.substr(start, at_ - start);
      if (accept('"')) return out;
      if (!accept('\\')) fail("unclosed string", at_);
      switch (peek()) {
        case 'n': out += '\n'; break;
        case '"':
        case '\\': out += peek(); break;
        default: fail("bad escape", at_);
      }
      ++at_;
    }
  }

  Json parse_atom() {
    size_t start = at_;
    while (true) {
      char c = peek();
      if (!((c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '-' || c == '.')) break;
      ++at_;
    }
    std::string_view word = text_.substr(start, at_ - start);
    if (word == "null") return {};
    if (word == "true" || word == "false") return {word == "true"};
    if (auto n = parse_whole<int64_t>(word)) return {*n};
    if (auto x = parse_whole<double>(word)) return {*x};
    fail("expected a value", start);
  }

  Json parse_value() {
    if (accept('[')) {
      Array items;
      while (!accept(']')) {
        if (!items.empty()) expect(',');
        items.push_back(parse_value());
      }
      return {std::move(items)};
    }
    if (accept('{')) {
      Object members;
      while (!accept('}')) {
        if (!members.empty()) expect(',');
        std::string key = parse_string();
        expect(':');
        Json value = parse_value();
        members.push_back({std::move(key), std::move(value)});
      }
      return {std::move(members)};
    }
    if (peek() == '"') return {parse_string()};
    return parse_atom();
  }

  std::string_view text_;
  size_t at_ = 0;
};

Json parse(std::string_view text) { return Parser(text).parse_document(); }

void emit_entities(Rng& rng, uint32_t count, uint32_t depth, std::string& out) {
  out += '[';
  for (uint32_t i = 0; i < count; ++i) {
    if (i > 0) out += ",\n";
    out += R"({"id": )" + std::to_string(rng.below(1000000)) + R"(, "name": ")";
    out += NAMES[rng.below(6)];
    out += R"(", "at": [)" + std::to_string(rng.below(500)) + ".";
    std::string fraction = std::to_string(rng.below(8) * 125);
    out += std::string(3 - fraction.size(), '0') + fraction;
    out += ", -" + std::to_string(rng.below(90)) + R"(.5], "tags": [")";
    out += TAGS[rng.below(5)];
    out += R"(", ")";
    out += TAGS[rng.below(5)];
    out += R"("], "stats": {"hp": )" + std::to_string(rng.below(200)) + R"(, "awake": )";
    out += rng.below(2) == 0 ? "true" : "false";
    out += R"(, "owner": null})";
    if (depth > 0 && rng.below(2) == 0) {
      out += R"(, "children": )";
      uint32_t children = rng.below(4);
      emit_entities(rng, children, depth - 1, out);
    }
    out += '}';
  }
  out += ']';
}

struct Totals {
  uint32_t entities = 0;
  uint32_t enemies = 0;
  int64_t enemy_hp = 0;
  int64_t eighths = 0;
};

void survey(const Json& list, Totals& totals) {
  const Array* entities = elements(list);
  if (!entities) return;
  for (const Json& entity : *entities) {
    ++totals.entities;
    if (const Json* children = find(entity, "children")) survey(*children, totals);
    const Json* at = find(entity, "at");
    const Array* axes = at ? elements(*at) : nullptr;
    if (!axes) continue;
    for (const Json& axis : *axes) totals.eighths += int64_t(number(axis).value_or(0.0) * 8.0);
    const Json* tag_list = find(entity, "tags");
    const Array* tags = tag_list ? elements(*tag_list) : nullptr;
    if (!tags) continue;
    if (!is_text((*tags)[0], "enemy") && !is_text((*tags)[1], "enemy")) continue;
    const Json* stats = find(entity, "stats");
    const Json* hp = stats ? find(*stats, "hp") : nullptr;
    if (!hp) continue;
    ++totals.enemies;
    totals.enemy_hp += int64_t(number(*hp).value_or(0.0));
  }
}

void play_round(Rng& rng, uint32_t round) {
  std::string source;
  emit_entities(rng, ROOT_ENTITIES, 4, source);
  Json scene = parse(source);
  Totals totals;
  survey(scene, totals);
  std::string compact = to_text(scene);
  Json again = parse(compact);
  std::string reprinted = to_text(again);
  uint64_t sum = 0;
  for (unsigned char b : compact) sum = (sum ^ b) * 0x100000001B3;
  std::cout << "round " << round << ": " << source.size() << " bytes in, " << compact.size() << " out, stable "
            << (compact == reprinted ? "true" : "false") << ", checksum " << sum << '\n';
  std::cout << "  " << totals.entities << " entities, " << totals.enemies << " enemies with " << totals.enemy_hp
            << " hp, position sum " << totals.eighths << '\n';
}

}  // namespace

int main() {
  const std::string_view samples[] = {
      R"({"a": [1, 2.5, true], "b": "x\ny", "c": {}})", "[1, 2", R"({"a" 1})", R"("\q")", "[nope]", "1 2",
  };
  for (std::string_view sample : samples) {
    try {
      Json value = parse(sample);
      std::cout << "accepted: " << to_text(value) << '\n';
    } catch (const std::runtime_error& e) {
      std::cout << "rejected: " << e.what() << '\n';
    }
  }
  Rng rng(6006);
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    try {
      play_round(rng, round);
    } catch (const std::runtime_error& e) {
      std::cout << "round " << round << " fails: " << e.what() << '\n';
      return 1;
    }
  }
}
