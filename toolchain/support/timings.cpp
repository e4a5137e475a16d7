#include "toolchain/support/timings.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Threading.h>

#include <algorithm>
#include <utility>

namespace dz::tool {

void Timings::phase_done(llvm::StringRef phase) { add(phase.str(), std::exchange(last_, Clock::now()), true); }

void Timings::add(std::string name, Clock::time_point start, bool is_phase) {
  const Clock::duration time = Clock::now() - start;
  const std::scoped_lock lock(mutex_);
  events_.push_back({std::move(name), start, time, llvm::get_threadid(), is_phase});
}

void Timings::print(llvm::raw_ostream& out) const {
  std::vector<Event> phases;
  for (const Event& event : events_) {
    if (!event.is_phase) continue;
    const auto known = std::ranges::find(phases, event.name, &Event::name);
    if (known == phases.end()) {
      phases.push_back(event);
    } else {
      known->time += event.time;
    }
  }
  const auto print_line = [&](const char* name, std::chrono::duration<double, std::milli> time) {
    out << llvm::format("  %-24s %9.1f ms\n", name, time.count());
  };
  out << "timings:\n";
  for (const Event& phase : phases) print_line(phase.name.c_str(), phase.time);
  print_line("total", Clock::now() - start_);
}

// Each is a "complete" event of the Trace Event Format, whose times are in microseconds.
std::string Timings::trace() const {
  using Microseconds = std::chrono::duration<double, std::micro>;
  llvm::json::Array events;
  for (const Event& event : events_) {
    events.push_back(
        llvm::json::Object{{"name", llvm::json::isUTF8(event.name) ? event.name : llvm::json::fixUTF8(event.name)},
                           {"cat", event.is_phase ? "phase" : "task"},
                           {"ph", "X"},
                           {"ts", Microseconds(event.start - start_).count()},
                           {"dur", Microseconds(event.time).count()},
                           {"pid", 1},
                           {"tid", event.thread}});
  }
  return llvm::formatv("{0}\n", llvm::json::Value(llvm::json::Object{{"traceEvents", std::move(events)}}));
}

}  // namespace dz::tool
