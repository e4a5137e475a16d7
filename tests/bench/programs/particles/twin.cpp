// A particle system: emitters, attractors, drag and bounces in float vector maths, over many frames.

#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <span>
#include <vector>

namespace {

struct Vec3 {
  float x, y, z;

  Vec3 operator+(Vec3 r) const { return {x + r.x, y + r.y, z + r.z}; }
  Vec3 operator-(Vec3 r) const { return {x - r.x, y - r.y, z - r.z}; }
  Vec3 operator*(float s) const { return {x * s, y * s, z * s}; }
  Vec3& operator+=(Vec3 r) { return *this = *this + r; }
  Vec3 cross(Vec3 r) const { return {y * r.z - z * r.y, z * r.x - x * r.z, x * r.y - y * r.x}; }
  float length_squared() const { return x * x + y * y + z * z; }
  float length() const { return std::sqrt(length_squared()); }
  Vec3 normalized() const {
    float n = length();
    return n == 0 ? Vec3{} : Vec3{x / n, y / n, z / n};
  }
};

struct Vec4 {
  float x, y, z, w;

  Vec4 operator+(Vec4 r) const { return {x + r.x, y + r.y, z + r.z, w + r.w}; }
  Vec4 operator-(Vec4 r) const { return {x - r.x, y - r.y, z - r.z, w - r.w}; }
  Vec4 operator*(float s) const { return {x * s, y * s, z * s, w * s}; }
  Vec4& operator+=(Vec4 r) { return *this = *this + r; }
  float dot(Vec4 r) const { return x * r.x + y * r.y + z * r.z + w * r.w; }
};

constexpr uint32_t FRAMES = 900;
constexpr uint32_t REPORT_EVERY = 100;
constexpr float DT = 0.015625f;
constexpr float DRAG = 0.03125f;
constexpr float BOUNCE = 0.625f;
constexpr Vec3 GRAVITY{0, -9.75f, 0};
constexpr Vec3 UP{0, 1, 0};
constexpr Vec4 EMBER{0.25f, 0.125f, 0.125f, 0};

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

struct Particle {
  Vec3 position;
  Vec3 velocity;
  Vec4 tint;
  float age;
  float lifetime;
};

struct Emitter {
  Vec3 position;
  Vec3 aim;
  Vec4 tint;
  float speed;
  uint32_t per_frame;
};

struct Attractor {
  Vec3 position;
  float pull;
  float swirl;
};

// A number from 0 up to 1, on a grid that float holds exactly.
float unit(Rng& rng) { return float(rng.below(4096)) / 4096.0f; }

Vec3 jitter(Rng& rng) { return {unit(rng) - 0.5f, unit(rng) - 0.5f, unit(rng) - 0.5f}; }

// Fixed point with eight fraction bits, so that sums do not depend on float rounding.
int64_t fixed(float value) { return int64_t(value * 256.0f); }

class Swarm {
 public:
  void emit(const Emitter& emitter, Rng& rng) {
    for (uint32_t i = 0; i < emitter.per_frame; ++i) {
      Vec3 offset = jitter(rng);
      Vec3 direction = (emitter.aim + jitter(rng)).normalized();
      float speed = emitter.speed * (0.75f + unit(rng) * 0.5f);
      float lifetime = 2.0f + unit(rng) * 2.0f;
      particles_.push_back({emitter.position + offset, direction * speed, emitter.tint, 0, lifetime});
      ++spawned_;
    }
  }

  void integrate(std::span<const Attractor> attractors) {
    for (Particle& p : particles_) {
      Vec3 force = GRAVITY - p.velocity * (p.velocity.length() * DRAG);
      for (const Attractor& a : attractors) {
        Vec3 toward = a.position - p.position;
        float softened = toward.length_squared() + 4.0f;
        float falloff = 1.0f / (softened * std::sqrt(softened));
        force += (toward * a.pull + toward.cross(UP) * a.swirl) * falloff;
      }
      p.velocity += force * DT;
      p.position += p.velocity * DT;
      if (p.position.y < 0.0f) {
        p.position.y = -p.position.y * BOUNCE;
        p.velocity.y = -p.velocity.y * BOUNCE;
      }
      p.tint += (EMBER - p.tint) * (DT / p.lifetime);
      p.age += DT;
    }
  }

  void retire() {
    std::erase_if(particles_, [](const Particle& p) { return p.age >= p.lifetime; });
  }

  void report(uint32_t frame) const {
    int64_t x = 0, y = 0, z = 0, energy = 0, glow = 0;
    for (const Particle& p : particles_) {
      x += fixed(p.position.x);
      y += fixed(p.position.y);
      z += fixed(p.position.z);
      energy += fixed(p.velocity.length_squared() * 0.5f);
      glow += fixed(p.tint.dot(p.tint));
    }
    auto alive = int64_t(particles_.size());
    std::cout << "frame " << frame << ": " << alive << " alive of " << spawned_ << '\n';
    std::cout << "  centre " << x / alive << ' ' << y / alive << ' ' << z / alive << ", energy " << energy / alive
              << ", glow " << glow / alive << '\n';
  }

 private:
  std::vector<Particle> particles_;
  uint64_t spawned_ = 0;
};

}  // namespace

int main() {
  const Vec4 fire{1, 0.5f, 0.125f, 1};
  const Vec4 frost{0.5f, 0.75f, 1, 1};
  const std::array emitters{
      Emitter{{0, 1, 0}, UP, fire, 18, 60},
      Emitter{{-12, 4, 3}, {1, 0.5f, 0}, frost, 14, 40},
      Emitter{{9, 8, -7}, {-0.5f, 0.25f, 1}, fire, 10, 30},
  };
  std::array attractors{
      Attractor{{4, 9, 0}, 160, 40},
      Attractor{{-6, 5, 5}, 90, -60},
      Attractor{{0, 3, -8}, -70, 25},
  };

  Rng rng(3003);
  Swarm swarm;
  for (uint32_t frame = 1; frame <= FRAMES; ++frame) {
    for (Attractor& a : attractors) a.position += a.position.cross(UP) * (DT * 0.5f);
    for (const Emitter& emitter : emitters) swarm.emit(emitter, rng);
    swarm.integrate(attractors);
    swarm.retire();
    if (frame % REPORT_EVERY == 0) swarm.report(frame);
  }
}
