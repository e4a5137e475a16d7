#include "toolchain/support/timings.h"

#include <llvm/Support/Format.h>

#include <algorithm>
#include <utility>

namespace dz::tool {

void Timings::phase_done(llvm::StringRef phase) {
  auto known = std::ranges::find(phases_, phase.str(), &Phase::name);
  if (known == phases_.end()) known = phases_.insert(known, {phase.str()});
  const Clock::time_point now = Clock::now();
  known->time += now - std::exchange(last_, now);
}

void Timings::print(llvm::raw_ostream& out) const {
  const auto print_line = [&](const char* name, std::chrono::duration<double, std::milli> time) {
    out << llvm::format("  %-24s %9.1f ms\n", name, time.count());
  };
  out << "timings:\n";
  for (const Phase& phase : phases_) print_line(phase.name.c_str(), phase.time);
  print_line("total", Clock::now() - start_);
}

}  // namespace dz::tool
