// Builds and drops many boxed binary trees, linked chains and short-lived lists.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <vector>

namespace {

constexpr uint32_t MAX_DEPTH = 16;
constexpr uint32_t SEARCH_TREES = 5000;
constexpr uint32_t KEYS_PER_TREE = 200;
constexpr uint32_t CHAINS = 150000;
constexpr uint32_t BATCHES = 100000;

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

struct Node;
using Tree = std::unique_ptr<Node>;

struct Node {
  explicit Node(uint32_t value, Tree left = nullptr, Tree right = nullptr)
      : value(value), left(std::move(left)), right(std::move(right)) {}

  uint32_t value;
  Tree left;
  Tree right;
};

struct Link {
  Link(uint32_t value, std::unique_ptr<Link> rest) : value(value), rest(std::move(rest)) {}

  uint32_t value;
  std::unique_ptr<Link> rest;
};

uint64_t fold(uint64_t sum, uint64_t value) { return (sum ^ value) * 0x100000001B3; }

Tree build(uint32_t depth, uint32_t value) {
  if (depth == 0) return std::make_unique<Node>(value);
  Tree left = build(depth - 1, value * 2);
  Tree right = build(depth - 1, value * 2 + 1);
  return std::make_unique<Node>(value, std::move(left), std::move(right));
}

Tree mirror(const Tree& node) {
  if (!node) return nullptr;
  return std::make_unique<Node>(node->value, mirror(node->right), mirror(node->left));
}

// Depends on the shape of the tree as well as on its values.
uint32_t weigh(const Tree& node) {
  if (!node) return 1;
  return node->value + weigh(node->left) * 3 + weigh(node->right) * 5;
}

uint32_t height(const Tree& node) {
  if (!node) return 0;
  return 1 + std::max(height(node->left), height(node->right));
}

void insert(Tree& slot, uint32_t key) {
  if (slot) {
    if (key < slot->value) {
      insert(slot->left, key);
    } else if (key > slot->value) {
      insert(slot->right, key);
    }
  } else {
    slot = std::make_unique<Node>(key);
  }
}

void in_order(const Tree& node, std::vector<uint32_t>& out) {
  if (!node) return;
  in_order(node->left, out);
  out.push_back(node->value);
  in_order(node->right, out);
}

uint64_t chain_sum(const std::unique_ptr<Link>& link) {
  if (!link) return 0;
  return fold(chain_sum(link->rest), link->value);
}

void full_trees() {
  for (uint32_t depth = 4; depth <= MAX_DEPTH; depth += 4) {
    uint32_t count = 1u << (MAX_DEPTH - depth + 3);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; ++i) {
      Tree tree = build(depth, i);
      sum = fold(sum, weigh(tree));
    }
    std::cout << count << " trees of depth " << depth << ": " << sum << '\n';
  }
}

void search_trees(Rng& rng) {
  uint64_t sum = 0;
  size_t nodes = 0;
  uint32_t tallest = 0;
  for (uint32_t t = 0; t < SEARCH_TREES; ++t) {
    Tree tree;
    for (uint32_t k = 0; k < KEYS_PER_TREE; ++k) insert(tree, rng.below(1000));
    Tree flipped = mirror(tree);
    std::vector<uint32_t> keys;
    in_order(flipped, keys);
    for (uint32_t key : keys) sum = fold(sum, key);
    nodes += keys.size();
    tallest = std::max(tallest, height(tree));
  }
  std::cout << "search trees: " << nodes << " nodes, tallest " << tallest << ", checksum " << sum << '\n';
}

void chains(Rng& rng) {
  uint64_t sum = 0;
  for (uint32_t c = 0; c < CHAINS; ++c) {
    std::unique_ptr<Link> head;
    uint32_t length = 1 + rng.below(32);
    for (uint32_t i = 0; i < length; ++i) {
      head = std::make_unique<Link>(rng.below(100000), std::move(head));
    }
    sum = fold(sum, chain_sum(head));
  }
  std::cout << "chains: " << sum << '\n';
}

// Deals numbers into a few lists by their remainder.
std::vector<std::vector<uint32_t>> deal(Rng& rng, uint32_t piles, uint32_t cards) {
  std::vector<std::vector<uint32_t>> table;
  for (uint32_t i = 0; i < piles; ++i) table.emplace_back();
  for (uint32_t i = 0; i < cards; ++i) {
    uint32_t card = rng.below(1000);
    table[card % piles].push_back(card);
  }
  return table;
}

void batches(Rng& rng) {
  uint64_t sum = 0;
  for (uint32_t b = 0; b < BATCHES; ++b) {
    uint32_t piles = 2 + rng.below(7);
    uint32_t cards = 8 + rng.below(56);
    auto table = deal(rng, piles, cards);
    std::vector<uint32_t> merged;
    for (const auto& pile : table) merged.insert(merged.end(), pile.begin(), pile.end());
    for (uint32_t card : merged) sum = fold(sum, card);
  }
  std::cout << "batches: " << sum << '\n';
}

}  // namespace

int main() {
  Rng rng(2002);
  Tree keeper = build(MAX_DEPTH, 1);
  full_trees();
  search_trees(rng);
  chains(rng);
  batches(rng);
  std::cout << "long-lived tree: height " << height(keeper) << ", weight " << weigh(keeper) << '\n';
}
