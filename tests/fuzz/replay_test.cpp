// Runs each file of corpus/<target> through its target, without instrumentation.
#include <gtest/gtest.h>
#include <llvm/Support/thread.h>

#include <set>

#include "frontend/base/input.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/sandbox.h"

namespace dz::fuzz {
namespace {

class Corpus : public testing::TestWithParam<size_t> {};

TEST_P(Corpus, BreaksNoPromise) {
  const Target& target = targets()[GetParam()];
  const std::set<std::filesystem::path> files{
      std::filesystem::directory_iterator(test::repository() / "tests/fuzz/corpus" / target.name.str()), {}};
  ASSERT_FALSE(files.empty());
  for (const std::filesystem::path& file : files) {
    llvm::errs() << "replaying " << target.name << "/" << file.filename().string() << "\n";  // a fault aborts
    llvm::thread(std::optional(Host::stack_bytes), [&] { target.run(test::read_text(file)); }).join();
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, testing::Range<size_t>(0, targets().size()),
                         [](const auto& info) { return targets()[info.param].name.str(); });

}  // namespace
}  // namespace dz::fuzz
