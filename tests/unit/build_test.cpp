#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/harness/sandbox.h"
#include "toolchain/build/depfile.h"
#include "toolchain/build/user_cache.h"

namespace dz::tool {
namespace {

namespace fs = std::filesystem;

TEST(Depfile, UndoesMakesEscapes) {
  EXPECT_THAT(parse_depfile("object: a.cpp \\\n  /my\\ dir/b:c.h \\#d.h $$e.h f\\g.h\nother: z.h\n"),
              testing::ElementsAre("a.cpp", "/my dir/b:c.h", "#d.h", "$e.h", "f\\g.h"));
  EXPECT_THAT(parse_depfile(""), testing::IsEmpty());
}

TEST(UserCache, EvictsTheLeastRecentlyUsed) {
  const test::Sandbox sandbox;
  int hours_ago = 0;
  for (const std::string name : {"newest", "middle", "oldest"}) {
    sandbox.write("objects/" + name + "/object", std::string(100, 'x'));
    fs::last_write_time(sandbox.path("objects/" + name),
                        fs::file_time_type::clock::now() - std::chrono::hours(++hours_ago));
  }
  const UserCache cache(sandbox.path().string(), 250);
  EXPECT_EQ(cache.open_folder("oldest"), sandbox.path("objects/oldest"));
  EXPECT_EQ(cache.open_folder("added"), sandbox.path("objects/added"));
  EXPECT_TRUE(sandbox.exists("objects/oldest"));
  EXPECT_TRUE(sandbox.exists("objects/newest"));
  EXPECT_FALSE(sandbox.exists("objects/middle"));
}

TEST(UserCache, StaysNearItsLimitByItself) {
  const test::Sandbox sandbox;
  constexpr uint64_t limit = 100'000;
  const UserCache cache(sandbox.path().string(), limit);
  for (int i = 0; i < 1000; ++i) {
    cache.write(digest_of(std::to_string(i)), std::string(1000, 'x'));
    if (i % 50 == 0) ASSERT_LT(cache.usage().bytes, limit * 5 / 4);
  }
  EXPECT_GT(cache.usage().bytes, limit / 2);
}

}  // namespace
}  // namespace dz::tool
