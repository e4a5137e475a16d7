// Which C++ compiler is used, what it is given, and how its failures are told.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Compilers : public ProjectTest {
 protected:
  // `./logged` is g++, and notes each of its command lines in the file `commands`.
  void write_logging_compiler(const std::string& first = "") {
    environment["DZ_CACHE_DIR"] = path("cache");
    write_script("logged", "echo \"$*\" >> commands\n" + first + "\nexec g++ \"$@\"");
  }
};

TEST_F(Compilers, TheNearestSettingWins) {
  write("dazzle.toml", manifest("game", "[build]\ncxx = \"general\"\n[build.target.windows]\ncxx = \"foreign\""));
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0803]: cannot find the C++ compiler `general`"));
  write("dazzle.toml", manifest("game", "[build]\ncxx = \"general\"\n[build.target.linux]\ncxx = \"native\""));
  environment["DZ_CXX"] = "";
  EXPECT_THAT(dz({"build"}), FailsWith("`native`"));
  environment["DZ_CXX"] = "variable";
  EXPECT_THAT(dz({"build"}), FailsWith("`variable`"));
  EXPECT_THAT(dz({"build", "--cxx", "option"}), FailsWith("`option`"));
  EXPECT_FALSE(exists("build/bin/game"));
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_THAT(dz({"run", "--cxx=bundled"}), Prints("one\n"));
}

TEST_F(Compilers, AManifestsPathIsRelativeToItsFolder) {
  write("dazzle.toml", manifest("game", "[build]\ncxx = \"tools/my c++\""));
  write_script("tools/my c++", "echo 'no licence' >&2; exit 3");
  const Result result = dz({"build"}, "src");
  EXPECT_THAT(result, FailsWith("error[DZ0803]"));
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("rejected the generated code"), HasSubstr("no licence")));
}

TEST_F(Compilers, ALinkFailureIsToldApart) {
  write_logging_compiler(R"(case "$*" in *" -c "*) ;; *) echo 'no linker'; exit 1;; esac)");
  const Result result = dz({"build", "--cxx", "./logged"});
  EXPECT_THAT(result, FailsWith("error[DZ0803]: linking"));
  EXPECT_THAT(result.err, HasSubstr("no linker"));
}

TEST_F(Compilers, FlagsArePinnedAndTheUsersComeLast) {
  write_logging_compiler();
  environment["DZ_CXXFLAGS"] = " -DA=1 \t -DB ";
  ASSERT_THAT(dz({"run", "--cxx", "./logged"}), Prints("one\n"));
  const std::string pinned =
      "-std=c\\+\\+17 -fno-exceptions -fno-rtti -fwrapv -fno-finite-loops -fno-strict-aliasing -ffp-contract=off "
      "-Wall -Wextra -O0 -g ";
  EXPECT_THAT(read("commands"), testing::MatchesRegex("(" + pinned + "[^\n]* -DA=1 -DB\n)+"));
}

TEST_F(Compilers, AnEditCompilesOneFileAndStdIsCompiledOnce) {
  write_logging_compiler();
  ASSERT_THAT(dz({"build", "--cxx", "./logged"}), Succeeds());
  write("commands", "");
  write("src/main.dz", program_printing("two"));
  EXPECT_THAT(dz({"run", "--cxx", "./logged"}), Prints("two\n"));
  EXPECT_THAT(read("commands"), testing::MatchesRegex("[^\n]* -c [^\n]*/game\\.cpp [^\n]*\n[^\n]*\n"));

  write("commands", "");
  std::filesystem::remove_all(path("build"));
  EXPECT_THAT(dz({"run", "--cxx", "./logged"}), Prints("two\n"));
  EXPECT_THAT(read("commands"), Not(HasSubstr("std.cpp")));
}

TEST_F(Compilers, AHeaderThatTheFlagsIncludeIsAnInput) {
  environment["DZ_CACHE_DIR"] = path("cache");
  environment["DZ_CXXFLAGS"] = "-include extra.h";
  for (const char* compiler : {"bundled", "g++"}) {
    write("extra.h", "\n");
    ASSERT_THAT(dz({"build", "--cxx", compiler}), Succeeds());
    write("extra.h", "#error changed\n");
    EXPECT_THAT(dz({"build", "--cxx", compiler}), FailsWith("#error changed"));
  }
}

TEST_F(Compilers, ALinkerWithoutLtoGetsANote) {
  write_logging_compiler(R"(case "$*" in *" -c "*) ;; *-flto*) exit 1;; esac)");
  const Result result = dz({"run", "--release", "--cxx", "./logged"});
  EXPECT_THAT(result, Prints("one\n"));
  EXPECT_THAT(result.err, StartsWith("note: the linker cannot do link-time optimisation"));
}

TEST_F(Compilers, TheBundledCompilerRefusesUnknownFlags) {
  environment["DZ_CXXFLAGS"] = "-fno-such-thing";
  EXPECT_THAT(dz({"build"}), FailsWith("unknown argument: '-fno-such-thing'"));
}

TEST_F(Compilers, ACrashOfClangIsAnInternalError) {
  environment["DZ_CACHE_DIR"] = path("cache");
  write("crash.h", "#pragma clang __debug crash\n");
  environment["DZ_CXXFLAGS"] = "-include crash.h";
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0804]"));
  environment.erase("DZ_CXXFLAGS");
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
}

TEST_F(Compilers, ACrashOfDzIsAnInternalError) {
  write_script("crasher", "kill -SEGV $PPID; while kill -0 $PPID; do sleep 0.1; done");
  EXPECT_THAT(dz({"build", "--cxx", "./crasher"}), FailsWith("error[DZ0804]"));
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
}

}  // namespace
}  // namespace dz::test
