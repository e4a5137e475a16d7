// What the engine offers to the Dazzle module, which imports this header.
#pragma once

namespace engine {

constexpr float gravity = 1.62F;
constexpr float full_thrust = 4.0F;  // as an acceleration

struct Lander {
  float height = 500;
  float descent = 20;  // metres a second
  float fuel = 30;     // seconds at full thrust
};

void radio(const char* message);

}  // namespace engine
