// A small path tracer in double precision. Shapes and materials are classes with virtual functions.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace {

constexpr uint32_t WIDTH = 256;
constexpr uint32_t HEIGHT = 160;
constexpr uint32_t SAMPLES = 72;
constexpr uint32_t MAX_BOUNCES = 6;
constexpr double NEAR = 0.001;
constexpr double FAR = 500.0;
constexpr uint32_t TILE_WIDTH = 4;
constexpr uint32_t TILE_HEIGHT = 8;
constexpr char RAMP[] = " .:-=+*#%@";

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

struct V3 {
  double x, y, z;

  double dot(V3 r) const { return x * r.x + y * r.y + z * r.z; }
  V3 unit() const {
    double scale = 1.0 / std::sqrt(x * x + y * y + z * z);
    return {x * scale, y * scale, z * scale};
  }
  V3 operator+(V3 r) const { return {x + r.x, y + r.y, z + r.z}; }
  V3 operator-(V3 r) const { return {x - r.x, y - r.y, z - r.z}; }
  V3 operator*(V3 r) const { return {x * r.x, y * r.y, z * r.z}; }
  V3 operator*(double s) const { return {x * s, y * s, z * s}; }
  V3& operator+=(V3 r) { return *this = *this + r; }
};

double fraction(Rng& rng) { return double(rng.next() >> 40) / 16777216.0; }

V3 in_ball(Rng& rng) {
  while (true) {
    V3 p{fraction(rng) * 2.0 - 1.0, fraction(rng) * 2.0 - 1.0, fraction(rng) * 2.0 - 1.0};
    if (p.dot(p) < 1.0) return p;
  }
}

// `direction` has length 1.
struct Ray {
  V3 origin;
  V3 direction;

  V3 at(double t) const { return origin + direction * t; }
};

struct Hit {
  double t;
  V3 point;
  V3 normal;
  size_t material;
};

struct Shape {
  virtual ~Shape() = default;
  // The nearest hit that is closer than `limit`.
  virtual std::optional<Hit> intersect(const Ray& ray, double limit) const = 0;
};

struct Sphere final : Shape {
  Sphere(V3 centre, double radius, size_t material) : centre(centre), radius(radius), material(material) {}

  std::optional<Hit> intersect(const Ray& ray, double limit) const override {
    V3 offset = ray.origin - centre;
    double b = offset.dot(ray.direction);
    double discriminant = b * b - (offset.dot(offset) - radius * radius);
    if (discriminant <= 0.0) return std::nullopt;
    double t = -b - std::sqrt(discriminant);
    if (t <= NEAR || t >= limit) return std::nullopt;
    V3 point = ray.at(t);
    return Hit{t, point, (point - centre) * (1.0 / radius), material};
  }

  V3 centre;
  double radius;
  size_t material;
};

// The plane y = 0, chequered in two materials.
struct Floor final : Shape {
  Floor(size_t even, size_t odd) : even(even), odd(odd) {}

  std::optional<Hit> intersect(const Ray& ray, double limit) const override {
    if (ray.direction.y >= 0.0) return std::nullopt;
    double t = -ray.origin.y / ray.direction.y;
    if (t <= NEAR || t >= limit) return std::nullopt;
    V3 point = ray.at(t);
    int64_t square = int64_t(point.x + 4096.0) + int64_t(point.z + 4096.0);
    return Hit{t, point, {0, 1, 0}, square % 2 == 0 ? even : odd};
  }

  size_t even;
  size_t odd;
};

// Spheres inside one bounding sphere.
class Cluster final : public Shape {
 public:
  Cluster(Rng& rng, V3 centre, double radius, uint32_t count) : centre_(centre), radius_(radius) {
    for (uint32_t i = 0; i < count; ++i) {
      V3 place = centre + in_ball(rng) * (radius * 0.75);
      spheres_.emplace_back(place, radius * 0.25, rng.below(5));
    }
  }

  std::optional<Hit> intersect(const Ray& ray, double limit) const override {
    V3 offset = ray.origin - centre_;
    double b = offset.dot(ray.direction);
    if (b * b <= offset.dot(offset) - radius_ * radius_) return std::nullopt;
    std::optional<Hit> nearest;
    double reach = limit;
    for (const Sphere& sphere : spheres_) {
      if (auto hit = sphere.intersect(ray, reach)) {
        reach = hit->t;
        nearest = hit;
      }
    }
    return nearest;
  }

 private:
  V3 centre_;
  double radius_;
  std::vector<Sphere> spheres_;
};

// The base material absorbs everything.
struct Material {
  explicit Material(V3 colour) : colour(colour) {}
  virtual ~Material() = default;
  virtual V3 glow() const { return {0, 0, 0}; }
  virtual std::optional<V3> scatter(const Ray&, const Hit&, Rng&) const { return std::nullopt; }

  V3 colour;
};

struct Matte final : Material {
  using Material::Material;

  std::optional<V3> scatter(const Ray&, const Hit& hit, Rng& rng) const override { return hit.normal + in_ball(rng); }
};

struct Metal final : Material {
  Metal(V3 colour, double roughness) : Material(colour), roughness(roughness) {}

  std::optional<V3> scatter(const Ray& ray, const Hit& hit, Rng& rng) const override {
    V3 mirrored = ray.direction - hit.normal * (2.0 * ray.direction.dot(hit.normal));
    V3 direction = mirrored + in_ball(rng) * roughness;
    if (direction.dot(hit.normal) <= 0.0) return std::nullopt;
    return direction;
  }

  double roughness;
};

struct Lamp final : Material {
  using Material::Material;

  V3 glow() const override { return colour; }
};

struct Scene {
  std::span<const Shape* const> shapes;
  std::span<const std::unique_ptr<Material>> materials;

  std::optional<Hit> cast(const Ray& ray) const {
    std::optional<Hit> nearest;
    double reach = FAR;
    for (const Shape* shape : shapes) {
      if (auto hit = shape->intersect(ray, reach)) {
        reach = hit->t;
        nearest = hit;
      }
    }
    return nearest;
  }

  V3 radiance(Ray ray, Rng& rng) const {
    V3 light{0, 0, 0};
    V3 filter{1, 1, 1};
    for (uint32_t bounce = 0; bounce < MAX_BOUNCES; ++bounce) {
      std::optional<Hit> hit = cast(ray);
      if (!hit) {
        double up = 0.5 * (ray.direction.y + 1.0);
        return light + filter * (V3{0.75, 0.625, 0.5} * (1.0 - up) + V3{0.125, 0.25, 0.5} * up);
      }
      const Material& material = *materials[hit->material];
      light += filter * material.glow();
      std::optional<V3> direction = material.scatter(ray, *hit, rng);
      if (!direction) break;
      filter = filter * material.colour;
      ray = {hit->point, direction->unit()};
    }
    return light;
  }
};

uint32_t to_byte(double channel) { return std::min(uint32_t(std::sqrt(channel) * 255.0), 255u); }

// Each pixel has a generator of its own, so one pixel cannot disturb another.
std::array<uint32_t, 3> render_pixel(const Scene& scene, uint32_t column, uint32_t row) {
  Rng rng(row * WIDTH + column);
  V3 total{0, 0, 0};
  for (uint32_t sample = 0; sample < SAMPLES; ++sample) {
    double u = (double(column) + fraction(rng) - double(WIDTH / 2)) / double(HEIGHT);
    double v = (double(HEIGHT / 2) - double(row) - fraction(rng)) / double(HEIGHT);
    Ray ray{{0, 2, 7}, V3{u, v - 0.125, -1.25}.unit()};
    total += scene.radiance(ray, rng);
  }
  V3 mean = total * (1.0 / double(SAMPLES));
  return {to_byte(mean.x), to_byte(mean.y), to_byte(mean.z)};
}

}  // namespace

int main() {
  std::vector<std::unique_ptr<Material>> materials;
  materials.push_back(std::make_unique<Matte>(V3{0.75, 0.25, 0.125}));
  materials.push_back(std::make_unique<Matte>(V3{0.125, 0.25, 0.625}));
  materials.push_back(std::make_unique<Metal>(V3{0.875, 0.875, 0.875}, 0.03125));
  materials.push_back(std::make_unique<Metal>(V3{0.875, 0.625, 0.25}, 0.375));
  materials.push_back(std::make_unique<Lamp>(V3{4, 3.5, 2.5}));
  materials.push_back(std::make_unique<Matte>(V3{0.75, 0.75, 0.75}));
  materials.push_back(std::make_unique<Matte>(V3{0.125, 0.125, 0.125}));

  Rng rng(8008);
  const Floor floor(5, 6);
  const Sphere mirror({0, 1.25, -0.5}, 1.25, 2);
  const Sphere pebble({1, 0.5, 2.5}, 0.5, 1);
  const Sphere lamp({-1.25, 0.375, 2.5}, 0.375, 4);
  const Cluster left(rng, {-3, 1.5, 0}, 1.5, 16);
  const Cluster right(rng, {3, 1.5, 0}, 1.5, 16);
  const Shape* const shapes[] = {&floor, &mirror, &pebble, &lamp, &left, &right};
  const Scene scene{shapes, materials};

  uint64_t sum = 0;
  for (uint32_t band = 0; band < HEIGHT / TILE_HEIGHT; ++band) {
    std::string line;
    for (uint32_t tile = 0; tile < WIDTH / TILE_WIDTH; ++tile) {
      uint32_t brightness = 0;
      for (uint32_t i = 0; i < TILE_WIDTH * TILE_HEIGHT; ++i) {
        auto pixel = render_pixel(scene, tile * TILE_WIDTH + i % TILE_WIDTH, band * TILE_HEIGHT + i / TILE_WIDTH);
        for (uint32_t channel : pixel) {
          brightness += channel;
          sum = (sum ^ channel) * 0x100000001B3;
        }
      }
      uint32_t level = brightness * 10 / (TILE_WIDTH * TILE_HEIGHT * 3 * 256);
      line += RAMP[level];
    }
    std::cout << '|' << line << "|\n";
  }
  std::cout << "checksum " << sum << '\n';
}
