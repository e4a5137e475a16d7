// Targets that a project defines, built by three real cross compilers and by the bundled one.
#include "tests/toolchain/target_fixture.h"

namespace dz::test {
namespace {

using Sdks = TargetTest;

TEST_F(Sdks, GccForArmLinux) {
  DZ_REQUIRE("", "aarch64-linux-gnu-g++", "qemu-aarch64-static");
  open("tests/targets/tour");
  write("dazzle.targets.toml", R"([targets.deck]
cxx = "aarch64-linux-gnu-g++"
include_dirs = ["/usr/aarch64-linux-gnu/include"]
runner = ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu"]
)");
  const Result result = dz({"run", "--target", "deck"});
  EXPECT_THAT(result, Prints(tour_core + tour_system + tour_threads));
  EXPECT_EQ(result.err, "");
}

TEST_F(Sdks, MinGw) {
  DZ_REQUIRE("", "x86_64-w64-mingw32-g++", "wine");
  open("tests/targets/tour");
  write("secret/sdk.toml", R"([targets.box]
cxx = "x86_64-w64-mingw32-g++"
include_dirs = ["/usr/x86_64-w64-mingw32/include"]
runner = ["wine"]
)");
  environment["DZ_TARGETS_FILE"] = "secret/sdk.toml";
  EXPECT_EQ(dz({"build", "--target", "box"}).err, "");
  EXPECT_THAT(dz({"run", "--target", "box"}), Prints(tour_core + tour_system + tour_threads));
  EXPECT_TRUE(exists("build/target/box/bin/tour.exe"));
}

TEST_F(Sdks, ACompilerWhoseNameTellsOfNoSystem) {
  DZ_REQUIRE("", "g++");
  append("dazzle.toml", R"([targets.kit]
cxx = "g++"
capabilities = ["heap", "stdio"]
runner = ["env"]
)");
  EXPECT_THAT(dz({"run", "--target", "kit"}), Prints("one\n"));
}

TEST_F(Sdks, ACrossBuildIsToldThatItHasNoSystemLibrary) {
  write("dazzle.toml",
        manifest("game", "z = { cpp = \"z\" }\n[cpp.libs.z]\nimport = [\"zlib.h\"]\nlink_libs = [\"z\"]"));
  DZ_REQUIRE("x86_64-linux-musl");
  const Result result = dz({"check", "--target", "x86_64-linux-musl"});
  EXPECT_THAT(result, FailsWith("a build for `x86_64-linux-musl` can use none"));
  EXPECT_THAT(result.err, Not(HasSubstr("development package")));
}

TEST_F(Sdks, TheHandheldOfTheManual) {
  DZ_REQUIRE("", "arm-none-eabi-g++", "qemu-system-arm", "make");
  open("docs/examples/console");
  const Result result = dz({"run", "--target", "handheld"});
  EXPECT_THAT(result, Prints("32-bit: 3 laps, the last of 51.96 s, on time: true\n"));
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(read("build/target/handheld/cpp/dz_native.cpp"), read("port.cpp"));

  const Result made = run({"make", "--silent", "-j2"});
  EXPECT_THAT(made, Succeeds());
  EXPECT_EQ(made.err, "");
  EXPECT_THAT(headers_of("build/lap.elf"), HasSubstr("elf32-littlearm"));

  append("dazzle.toml", "\n[build]\noutput = \"static-lib\"\n");
  append("dazzle.targets.toml", "pointer_bits = 64\n");
  EXPECT_THAT(dz({"build", "--target", "handheld"}), FailsWith("`pointer_bits` is not its compiler's"));
}

TEST_F(Sdks, BareArmWithoutAPort) {
  DZ_REQUIRE("", "arm-none-eabi-g++", "qemu-system-arm");
  open("tests/targets/tour");
  write("dazzle.targets.toml", read_text(repository() / "docs/examples/console/dazzle.targets.toml") +
                                   "capabilities = [\"heap\", \"stdio\", \"process\", \"libm\"]\n");
  // The package has no C++ library, so this gives the little that the vendored code needs of one.
  append("dazzle.toml", "[cpp.libs.new]\nsources = [\"new.cpp\"]\n");
  write("new.cpp",
        "#include <stdlib.h>\nvoid* operator new(size_t size) { return malloc(size); }\n"
        "void operator delete(void* block, size_t) { free(block); }\n");
  EXPECT_THAT(dz({"run", "--target", "handheld"}), Prints(tour_core));
}

TEST_F(Sdks, ABoardOnABuiltInTarget) {
  DZ_REQUIRE("aarch64-none", "qemu-system-aarch64");
  append("dazzle.toml", "[targets.board]\nbase = \"aarch64-none\"\ncapabilities = [\"stdio\"]\nsuffix = \".img\"\n");
  EXPECT_THAT(dz({"run", "--target", "board"}), Prints("one\n"));
  EXPECT_TRUE(exists("build/target/board/bin/game.img"));
}

}  // namespace
}  // namespace dz::test
