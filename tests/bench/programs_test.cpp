// The benchmark programs print what they should. Nothing here is timed.
#include <gtest/gtest.h>

#include "tests/harness/sandbox.h"

namespace dz::test {
namespace {

std::filesystem::path programs_folder() { return repository() / "tests/bench/programs"; }

Words program_names() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(programs_folder())) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class BenchProgram : public testing::TestWithParam<std::string> {};

TEST_P(BenchProgram, PrintsWhatIsExpected) {
  const Sandbox sandbox;
  sandbox.copy_in(programs_folder() / GetParam(), "");
  const Result result = sandbox.dz({"run", "--release"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, sandbox.read("expected.txt"));
}

INSTANTIATE_TEST_SUITE_P(All, BenchProgram, testing::ValuesIn(program_names()),
                         [](const auto& program) { return program.param; });

}  // namespace
}  // namespace dz::test
