// An entity system: components in maps by entity, a spatial hash rebuilt each frame, and a queue of events.

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

constexpr uint32_t FRAMES = 300;
constexpr size_t POPULATION = 8000;
constexpr int32_t WORLD_SIZE = 4096;
constexpr int32_t CELL_SIZE = 64;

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

struct Vec2i {
  int32_t x, y;
  int32_t manhattan(Vec2i to) const { return std::abs(x - to.x) + std::abs(y - to.y); }
};

struct Body {
  uint32_t id;
  Vec2i at;
  Vec2i velocity;
};

struct Creature {
  std::string name;
  int32_t health;
  std::vector<uint32_t> loot;
};

struct Hit {
  uint32_t target;
  int32_t damage;
};
struct Found {
  uint32_t finder;
  uint32_t item;
};
using Event = std::variant<Hit, Found>;

uint32_t cell_of(Vec2i at) { return at.y / CELL_SIZE * (WORLD_SIZE / CELL_SIZE) + at.x / CELL_SIZE; }

class World {
 public:
  uint64_t checksum = 0;
  uint32_t deaths = 0;

  void populate(Dice& dice) {
    while (bodies_.size() < POPULATION) {
      Vec2i at{int32_t(dice.below(WORLD_SIZE)), int32_t(dice.below(WORLD_SIZE))};
      Vec2i velocity{int32_t(dice.below(17)) - 8, int32_t(dice.below(17)) - 8};
      bodies_.push_back({next_id_, at, velocity});
      creatures_.emplace(next_id_, Creature{"wandering goblin " + std::to_string(next_id_), 100, {}});
      ++next_id_;
    }
  }

  void advance() {
    for (Body& body : bodies_) {
      body.at.x = (body.at.x + body.velocity.x + WORLD_SIZE) % WORLD_SIZE;
      body.at.y = (body.at.y + body.velocity.y + WORLD_SIZE) % WORLD_SIZE;
    }
  }

  void collide(Dice& dice) {
    std::unordered_map<uint32_t, std::vector<uint32_t>> grid;
    for (size_t i = 0; i < bodies_.size(); ++i) grid[cell_of(bodies_[i].at)].push_back(uint32_t(i));
    for (const Body& body : bodies_) {
      auto neighbours = grid.find(cell_of(body.at));
      if (neighbours == grid.end()) continue;
      for (uint32_t index : neighbours->second) {
        const Body& other = bodies_[index];
        if (other.id != body.id && other.at.manhattan(body.at) < 24) {
          events_.push_back(Hit{other.id, 1 + int32_t(dice.below(9))});
        }
      }
      if (dice.below(16) == 0) events_.push_back(Found{body.id, dice.below(500)});
    }
  }

  void resolve() {
    while (!events_.empty()) {
      Event event = events_.front();
      events_.pop_front();
      if (auto* hit = std::get_if<Hit>(&event)) {
        auto entry = creatures_.find(hit->target);
        if (entry == creatures_.end()) continue;
        Creature& creature = entry->second;
        creature.health -= hit->damage;
        if (creature.health > 0) continue;
        for (uint32_t item : creature.loot) checksum = fold(checksum, item);
        checksum = fold(checksum, creature.name.size());
        creatures_.erase(entry);
        ++deaths;
      } else {
        const Found& found = std::get<Found>(event);
        auto entry = creatures_.find(found.finder);
        if (entry != creatures_.end()) entry->second.loot.push_back(found.item);
      }
    }
    std::erase_if(bodies_, [&](const Body& body) { return !creatures_.contains(body.id); });
  }

 private:
  std::vector<Body> bodies_;
  std::unordered_map<uint32_t, Creature> creatures_;
  std::deque<Event> events_;
  uint32_t next_id_ = 0;
};

}  // namespace

int main() {
  Dice dice{11};
  World world;
  for (uint32_t frame = 1; frame <= FRAMES; ++frame) {
    world.populate(dice);
    world.advance();
    world.collide(dice);
    world.resolve();
    if (frame % 50 == 0) {
      std::cout << "frame " << frame << ": " << world.deaths << " deaths, checksum " << world.checksum << '\n';
    }
  }
}
