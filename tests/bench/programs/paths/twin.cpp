// A* over weighted terrain, with a binary heap for the frontier and hash maps for costs and parents.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

namespace {

struct Vec2i {
  int32_t x, y;

  Vec2i operator+(Vec2i r) const { return {x + r.x, y + r.y}; }
  bool operator==(const Vec2i&) const = default;
};

struct Vec2iHash {
  size_t operator()(Vec2i v) const noexcept {
    return std::hash<uint64_t>{}(uint64_t(uint32_t(v.y)) << 32 | uint32_t(v.x));
  }
};

constexpr int32_t SIZE = 256;
constexpr uint32_t MAPS = 4;
constexpr uint32_t QUERIES = 25;

constexpr Vec2i STEPS[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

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

enum class Terrain : uint8_t { Road, Grass, Marsh, Wall };

std::optional<int32_t> toll(Terrain terrain) {
  switch (terrain) {
    case Terrain::Road: return 1;
    case Terrain::Grass: return 2;
    case Terrain::Marsh: return 5;
    case Terrain::Wall: break;
  }
  return std::nullopt;
}

Vec2i random_cell(Rng& rng) { return {int32_t(rng.below(SIZE)), int32_t(rng.below(SIZE))}; }

class Map {
 public:
  explicit Map(Rng& rng) : cells_(SIZE * SIZE, Terrain::Grass) {
    for (int i = 0; i < 120; ++i) stamp(rng, 14, 14, Terrain::Marsh);
    for (int i = 0; i < 90; ++i) {
      stamp(rng, 70, 1, Terrain::Road);
      stamp(rng, 1, 70, Terrain::Road);
    }
    for (int i = 0; i < 160; ++i) {
      stamp(rng, 24, 2, Terrain::Wall);
      stamp(rng, 2, 24, Terrain::Wall);
    }
  }

  Terrain terrain_at(Vec2i at) const {
    if (at.x < 0 || at.y < 0 || at.x >= SIZE || at.y >= SIZE) return Terrain::Wall;
    return cells_[at.y * SIZE + at.x];
  }

  Vec2i open_cell(Rng& rng) const {
    while (true) {
      Vec2i at = random_cell(rng);
      if (terrain_at(at) != Terrain::Wall) return at;
    }
  }

 private:
  // Paints a rectangle of random place and size.
  void stamp(Rng& rng, uint32_t max_width, uint32_t max_height, Terrain terrain) {
    Vec2i corner = random_cell(rng);
    int32_t right = std::min(corner.x + 1 + int32_t(rng.below(max_width)), SIZE);
    int32_t bottom = std::min(corner.y + 1 + int32_t(rng.below(max_height)), SIZE);
    for (int32_t y = corner.y; y < bottom; ++y) {
      for (int32_t x = corner.x; x < right; ++x) cells_[y * SIZE + x] = terrain;
    }
  }

  std::vector<Terrain> cells_;
};

// Every field takes part in the order, so two entries that compare equal are the same.
struct Open {
  int32_t estimate;
  int32_t cost;
  Vec2i at;

  bool operator>(const Open& rhs) const {
    if (estimate != rhs.estimate) return estimate > rhs.estimate;
    if (cost != rhs.cost) return rhs.cost > cost;
    if (at.y != rhs.at.y) return at.y > rhs.at.y;
    return at.x > rhs.at.x;
  }
};

// The cost of the cheapest conceivable route: 10 for a straight step on a road, 14 for a diagonal one.
int32_t octile(Vec2i a, Vec2i b) {
  int32_t dx = std::abs(a.x - b.x);
  int32_t dy = std::abs(a.y - b.y);
  return 10 * std::max(dx, dy) + 4 * std::min(dx, dy);
}

bool cuts_corner(const Map& map, Vec2i a, Vec2i b) {
  Terrain beside = map.terrain_at({a.x, b.y});
  Terrain across = map.terrain_at({b.x, a.y});
  return beside == Terrain::Wall || across == Terrain::Wall;
}

struct Route {
  int32_t cost;
  std::vector<Vec2i> cells;
};

class Planner {
 public:
  uint64_t expanded = 0;

  std::optional<Route> plan(const Map& map, Vec2i start, Vec2i goal) {
    frontier_ = {};
    costs_.clear();
    parents_.clear();
    costs_[start] = 0;
    frontier_.push({octile(start, goal), 0, start});
    while (!frontier_.empty()) {
      Open here = frontier_.top();
      frontier_.pop();
      if (here.cost > costs_.at(here.at)) continue;
      if (here.at == goal) return Route{here.cost, trace(goal)};
      ++expanded;
      for (Vec2i step : STEPS) {
        Vec2i there = here.at + step;
        std::optional<int32_t> rate = toll(map.terrain_at(there));
        if (!rate) continue;
        bool diagonal = step.x != 0 && step.y != 0;
        if (diagonal && cuts_corner(map, here.at, there)) continue;
        int32_t cost = here.cost + *rate * (diagonal ? 14 : 10);
        if (auto known = costs_.find(there); known != costs_.end() && known->second <= cost) continue;
        costs_[there] = cost;
        parents_[there] = here.at;
        frontier_.push({cost + octile(there, goal), cost, there});
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<Vec2i> trace(Vec2i goal) const {
    std::vector<Vec2i> cells;
    Vec2i at = goal;
    while (true) {
      cells.push_back(at);
      auto parent = parents_.find(at);
      if (parent == parents_.end()) break;
      at = parent->second;
    }
    std::reverse(cells.begin(), cells.end());
    return cells;
  }

  std::priority_queue<Open, std::vector<Open>, std::greater<>> frontier_;
  std::unordered_map<Vec2i, int32_t, Vec2iHash> costs_;
  std::unordered_map<Vec2i, Vec2i, Vec2iHash> parents_;
};

uint64_t fold(uint64_t sum, uint64_t value) { return (sum ^ value) * 0x100000001B3; }

}  // namespace

int main() {
  Rng rng(7007);
  Planner planner;
  for (uint32_t number = 0; number < MAPS; ++number) {
    Map map(rng);
    uint32_t found = 0;
    int32_t total_cost = 0;
    size_t longest = 0;
    uint64_t sum = 0;
    planner.expanded = 0;
    for (uint32_t query = 0; query < QUERIES; ++query) {
      Vec2i start = map.open_cell(rng);
      Vec2i goal = map.open_cell(rng);
      std::optional<Route> route = planner.plan(map, start, goal);
      if (!route) continue;
      ++found;
      total_cost += route->cost;
      longest = std::max(longest, route->cells.size());
      for (Vec2i cell : route->cells) sum = fold(sum, cell.y * SIZE + cell.x);
    }
    std::cout << "map " << number << ": " << found << " of " << QUERIES << " routes, cost " << total_cost
              << ", longest " << longest << '\n';
    std::cout << "  " << planner.expanded << " cells expanded, checksum " << sum << '\n';
  }
}
