// The report of a crash names what the thread was working on.
#include <gtest/gtest.h>

#include <csignal>

#include "frontend/base/activity.h"
#include "toolchain/host/crash.h"

namespace dz::host {
namespace {

void crash() {
  report_crashes("crashed" + std::string(activity_mark) + ".", /*to_stdout=*/false);
  std::raise(SIGSEGV);
}

TEST(CrashDeathTest, NamesTheInnermostActivity) {
  EXPECT_EXIT(crash(), testing::ExitedWithCode(1), "^crashed\\.$");

  Sources sources;
  const uint32_t start = sources[sources.add({"src/\"é\".dz", "", ""}, "\n\nfn main() {}")].base();
  const Activity outer("reading", sources, {start, start});
  EXPECT_EXIT(crash(), testing::ExitedWithCode(1), "^crashed while reading src/\\?é\\?\\.dz\\.$");
  const Activity inner("checking", sources, {start + 5, start + 9});
  EXPECT_EXIT(crash(), testing::ExitedWithCode(1), "^crashed while checking src/\\?é\\?\\.dz:3\\.$");
}

}  // namespace
}  // namespace dz::host
