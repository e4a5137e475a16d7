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
  EXPECT_EQ(open_cache_entry(sandbox.path().string(), "oldest", 250), sandbox.path("objects/oldest"));
  EXPECT_EQ(open_cache_entry(sandbox.path().string(), "added", 250), sandbox.path("objects/added"));
  EXPECT_TRUE(sandbox.exists("objects/oldest"));
  EXPECT_TRUE(sandbox.exists("objects/newest"));
  EXPECT_FALSE(sandbox.exists("objects/middle"));
}

}  // namespace
}  // namespace dz::tool
