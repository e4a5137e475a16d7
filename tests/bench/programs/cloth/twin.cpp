// Cloth physics: Verlet integration, distance constraints between indexed points, and a matrix that projects the
// result.

#include <cmath>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

struct Vec3 {
  float x = 0, y = 0, z = 0;

  Vec3 operator+(Vec3 rhs) const { return {x + rhs.x, y + rhs.y, z + rhs.z}; }
  Vec3 operator-(Vec3 rhs) const { return {x - rhs.x, y - rhs.y, z - rhs.z}; }
  Vec3 operator*(float rhs) const { return {x * rhs, y * rhs, z * rhs}; }
  void operator+=(Vec3 rhs) { *this = *this + rhs; }
  void operator-=(Vec3 rhs) { *this = *this - rhs; }
  float length_squared() const { return x * x + y * y + z * z; }
  float length() const { return std::sqrt(length_squared()); }
  Vec3 normalized() const {
    float size = length();
    return size == 0 ? Vec3{} : Vec3{x / size, y / size, z / size};
  }
};

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;

  Vec4 operator+(Vec4 rhs) const { return {x + rhs.x, y + rhs.y, z + rhs.z, w + rhs.w}; }
  Vec4 operator*(float rhs) const { return {x * rhs, y * rhs, z * rhs, w * rhs}; }
};

struct Mat4 {
  Vec4 cols[4];

  static Mat4 translation(Vec3 v) { return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {v.x, v.y, v.z, 1}}}; }
  Vec4 operator*(Vec4 v) const { return cols[0] * v.x + cols[1] * v.y + cols[2] * v.z + cols[3] * v.w; }
  Mat4 operator*(const Mat4& rhs) const {
    return {{*this * rhs.cols[0], *this * rhs.cols[1], *this * rhs.cols[2], *this * rhs.cols[3]}};
  }
};

constexpr uint32_t SIDE = 48;
constexpr uint32_t FRAMES = 600;
constexpr uint32_t RELAXATIONS = 8;
constexpr float SPACING = 0.125f;
constexpr Vec3 FALL{0.0001220703125f, -0.001953125f, 0.000244140625f};
constexpr Vec3 BALL{3, -2.5f, 2};
constexpr float BALL_RADIUS = 1.5f;

struct Link {
  uint32_t a;
  uint32_t b;
  float rest;
};

class Cloth {
 public:
  Cloth() {
    for (uint32_t row = 0; row < SIDE; ++row) {
      for (uint32_t column = 0; column < SIDE; ++column) {
        Vec3 point{float(column) * SPACING, 0, float(row) * SPACING};
        points_.push_back(point);
        previous_.push_back(point);
        weights_.push_back(row == 0 && column % 8 == 0 ? 0.0f : 0.5f);
      }
    }
    // Every other link first, so that one seldom waits for the one before.
    for (uint32_t parity = 0; parity < 2; ++parity) {
      for (uint32_t i = 0; i < SIDE * SIDE; ++i) {
        if (i % 2 == parity && i % SIDE + 1 < SIDE) links_.push_back({i, i + 1, SPACING});
        if (i / SIDE % 2 == parity && i / SIDE + 1 < SIDE) links_.push_back({i, i + SIDE, SPACING});
      }
    }
  }

  void integrate() {
    for (size_t i = 0; i < points_.size(); ++i) {
      Vec3 point = points_[i];
      points_[i] = point + ((point - previous_[i]) * 0.984375f + FALL) * (weights_[i] * 2.0f);
      previous_[i] = point;
    }
  }

  void relax() {
    for (Link link : links_) {
      Vec3 apart = points_[link.b] - points_[link.a];
      float length = apart.length();
      Vec3 correction = apart * ((length - link.rest) / length);
      points_[link.a] += correction * weights_[link.a];
      points_[link.b] -= correction * weights_[link.b];
    }
    for (Vec3& point : points_) {
      Vec3 outward = point - BALL;
      if (outward.length_squared() < BALL_RADIUS * BALL_RADIUS) point = BALL + outward.normalized() * BALL_RADIUS;
    }
  }

  // The sum of the points' screen coordinates, in fixed point.
  int64_t project(const Mat4& camera) const {
    int64_t sum = 0;
    for (Vec3 point : points_) {
      Vec4 clip = camera * Vec4{point.x, point.y, point.z, 1};
      sum += int64_t(clip.x / clip.w * 4096.0f) + int64_t(clip.y / clip.w * 4096.0f);
    }
    return sum;
  }

 private:
  std::vector<Vec3> points_;
  std::vector<Vec3> previous_;
  std::vector<float> weights_;
  std::vector<Link> links_;
};

}  // namespace

int main() {
  const Mat4 lens{{{1.25f, 0, 0, 0}, {0, 1.75f, 0, 0}, {0, 0, -1, -1}, {0, 0, -0.25f, 0}}};
  Cloth cloth;
  int64_t sum = 0;
  for (uint32_t frame = 1; frame <= FRAMES; ++frame) {
    cloth.integrate();
    for (uint32_t i = 0; i < RELAXATIONS; ++i) cloth.relax();
    sum += cloth.project(lens * Mat4::translation({float(frame) / 256.0f, 1, -20}));
    if (frame % 100 == 0) std::cout << "frame " << frame << ": " << sum << '\n';
  }
}
