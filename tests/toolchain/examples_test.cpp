// The projects of docs/examples build without a warning, are formatted, and do what they say.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;

class Examples : public testing::Test, public Sandbox {
 protected:
  Examples() { environment["SDL_VIDEODRIVER"] = "dummy"; }

  // Leaves out what a developer has built in the repository's copy.
  void open(const std::string& name, const std::string& module = ".") const {
    copy_in(repository() / "docs/examples" / name, "");
    std::filesystem::remove_all(path("build"));
    std::filesystem::remove_all(path(module + "/build"));
    EXPECT_THAT(dz({"fmt", "--check", module}), Prints(""));
  }

  std::string output_of(const Words& arguments) const {
    const Result result = dz(arguments);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
    return result.out;
  }
};

TEST_F(Examples, Breakout) {
  open("breakout");
  EXPECT_THAT(output_of({"run", "--", "--demo"}), ContainsRegex("score [1-9][0-9]+, [0-9]+ bricks and 3 lives left"));
  EXPECT_THAT(output_of({"test"}), EndsWith(" passed\n"));
}

TEST_F(Examples, Emberdeep) {
  open("emberdeep");
  EXPECT_THAT(output_of({"test"}), EndsWith(" passed\n"));
  environment["DZ_THREADS"] = "1";
  const std::string game = output_of({"run", "--", "--demo"});
  EXPECT_THAT(game, ContainsRegex("The Hearth: [0-9]+ seconds"));
  environment["DZ_THREADS"] = "4";
  EXPECT_EQ(output_of({"run", "--", "--demo"}), game);
}

TEST_F(Examples, Physics) {
  open("physics");
  EXPECT_THAT(output_of({"run", "--", "--demo"}), ContainsRegex("60 crates, [1-5][0-9] at rest"));
}

TEST_F(Examples, Lua) {
  open("lua");
  EXPECT_EQ(output_of({"run"}),
            "wave 1 pays 100, and ends with a slime of 10 health\n"
            "wave 2 pays 200, and ends with a slime of 20 health\n"
            "lua: the dragon is monster 7\n"
            "wave 3 pays 300, and ends with a dragon of 500 health\n"
            "finish: attempt to call a nil value\n");
}

TEST_F(Examples, Sqlite) {
  open("sqlite");
  EXPECT_EQ(output_of({"run"}),
            "Mira    7350  gold\nPell    2800  silver\nOdo     1500  bronze\nerror 1: no such table: walks\n");
}

TEST_F(Examples, Image) {
  open("image");
  const std::string ball = output_of({"run"});
  EXPECT_THAT(ball, HasSubstr("  %@@@@@@%%%##*++=-:...  "));
  EXPECT_EQ(output_of({"run", "--", "build/ball.png"}), ball);
  EXPECT_THAT(dz({"run", "--", "dazzle.toml"}), FailsWith("dazzle.toml: unknown image type"));
}

TEST_F(Examples, Host) {
  open("host", "pilot");
  ASSERT_THAT(run({"cmake", "-GNinja", "-B", "build", "-DCMAKE_PREFIX_PATH=" + install_folder().string()}), Succeeds());
  ASSERT_THAT(run({"cmake", "--build", "build"}), Succeeds());
  const std::string flight = run({path("build/lander")}).out;
  EXPECT_THAT(flight, StartsWith("pilot: 399 m"));
  EXPECT_THAT(flight, HasSubstr("engine: landed"));
}

}  // namespace
}  // namespace dz::test
