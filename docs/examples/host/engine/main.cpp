// A C++ program that owns the main loop, and asks a Dazzle module how to fly. `--real-time` lets you watch.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string_view>
#include <thread>

#include "engine.h"
#include "pilot.h"

void engine::radio(const char* message) { std::printf("pilot: %s\n", message); }

int main(int argc, char** argv) {
  const bool is_real_time = argc > 1 && argv[1] == std::string_view("--real-time");
  constexpr std::chrono::duration<float> step(0.05F);

  pilot_start();
  engine::Lander lander;
  while (lander.height > 0) {
    pilot_sync();  // under `dz run --hot`, saved changes to the pilot take effect here
    const float throttle = lander.fuel > 0 ? std::clamp(dz::pilot::throttle(&lander), 0.0F, 1.0F) : 0;
    lander.fuel -= throttle * step.count();
    lander.descent += (engine::gravity - throttle * engine::full_thrust) * step.count();
    lander.height -= lander.descent * step.count();
    if (is_real_time) std::this_thread::sleep_for(step);
  }
  std::printf("engine: %s at %.1f m/s\n", lander.descent < 2 ? "landed" : "crashed", lander.descent);
  pilot_stop();
}
