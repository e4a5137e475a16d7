// Loops that do little but index: heat diffusion, the game of life, a matrix product, an edit distance and a sieve.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

constexpr size_t SIDE = 256;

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

template <class T>
struct Grid {
  size_t width;
  size_t height;
  std::vector<T> cells;

  Grid(size_t columns, size_t rows) : width(columns), height(rows), cells(columns * rows) {}
};

void diffuse(const Grid<float>& from, Grid<float>& to) {
  size_t width = from.width;
  for (size_t y = 1; y < from.height - 1; ++y) {
    for (size_t x = 1; x < width - 1; ++x) {
      size_t at = y * width + x;
      float around = from.cells[at - 1] + from.cells[at + 1] + from.cells[at - width] + from.cells[at + width];
      to.cells[at] = from.cells[at] * 0.5f + around * 0.125f;
    }
  }
}

uint64_t heat(Dice& dice) {
  Grid<float> a(SIDE, SIDE), b(SIDE, SIDE);
  for (float& cell : a.cells) cell = float(dice.below(1000));
  for (int i = 0; i < 400; ++i) {
    diffuse(a, b);
    diffuse(b, a);
  }
  uint64_t sum = 0;
  for (float cell : a.cells) sum = fold(sum, uint64_t(cell));
  return sum;
}

void live(const Grid<uint8_t>& from, Grid<uint8_t>& to) {
  for (size_t y = 0; y < from.height; ++y) {
    size_t up = (y + from.height - 1) % from.height * from.width;
    size_t row = y * from.width;
    size_t down = (y + 1) % from.height * from.width;
    for (size_t x = 0; x < from.width; ++x) {
      size_t left = x == 0 ? from.width - 1 : x - 1;
      size_t right = x + 1 == from.width ? 0 : x + 1;
      uint8_t count = from.cells[up + left] + from.cells[up + x] + from.cells[up + right] + from.cells[row + left] +
                      from.cells[row + right] + from.cells[down + left] + from.cells[down + x] +
                      from.cells[down + right];
      to.cells[row + x] = (count | from.cells[row + x]) == 3;
    }
  }
}

uint64_t life(Dice& dice) {
  Grid<uint8_t> a(SIDE, SIDE), b(SIDE, SIDE);
  for (uint8_t& cell : a.cells) cell = uint8_t(dice.below(2));
  for (int i = 0; i < 150; ++i) {
    live(a, b);
    live(b, a);
  }
  uint64_t sum = 0;
  for (uint8_t cell : a.cells) sum = fold(sum, cell);
  return sum;
}

void multiply(const Grid<double>& a, const Grid<double>& b, Grid<double>& product) {
  for (size_t i = 0; i < a.height; ++i) {
    for (size_t k = 0; k < a.width; ++k) {
      double factor = a.cells[i * a.width + k];
      for (size_t j = 0; j < b.width; ++j) product.cells[i * b.width + j] += factor * b.cells[k * b.width + j];
    }
  }
}

uint64_t matrices(Dice& dice) {
  Grid<double> a(SIDE, SIDE), product(SIDE, SIDE);
  for (int i = 0; i < 6; ++i) {
    for (double& cell : a.cells) cell = dice.below(100);
    multiply(a, a, product);
  }
  uint64_t sum = 0;
  for (double cell : product.cells) sum = fold(sum, uint64_t(cell));
  return sum;
}

uint32_t edit_distance(Dice& dice) {
  std::vector<uint8_t> a, b;
  std::vector<uint32_t> row;
  for (uint32_t i = 0; i < 5000; ++i) {
    a.push_back(uint8_t(dice.below(4)));
    b.push_back(uint8_t(dice.below(4)));
    row.push_back(i);
  }
  row.push_back(5000);
  for (size_t i = 0; i < a.size(); ++i) {
    uint32_t diagonal = row[0];
    row[0] = uint32_t(i) + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      uint32_t changed = diagonal + (a[i] != b[j]);
      diagonal = row[j + 1];
      row[j + 1] = std::min(changed, std::min(diagonal, row[j]) + 1);
    }
  }
  return row[b.size()];
}

uint32_t count_primes(size_t limit) {
  std::vector<uint8_t> is_composite(limit);
  uint32_t count = 0;
  for (size_t n = 2; n < limit; ++n) {
    if (is_composite[n] != 0) continue;
    ++count;
    for (size_t multiple = n * 2; multiple < limit; multiple += n) is_composite[multiple] = 1;
  }
  return count;
}

}  // namespace

int main() {
  Dice dice{55};
  std::cout << "heat " << heat(dice) << '\n';
  std::cout << "life " << life(dice) << '\n';
  std::cout << "matrices " << matrices(dice) << '\n';
  std::cout << "edit distance " << edit_distance(dice) << '\n';
  std::cout << "primes " << count_primes(8000000) << '\n';
}
