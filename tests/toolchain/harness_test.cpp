// `dz test` and `dz bench`.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::MatchesRegex;

using Tests = ProjectTest;
using Benchmarks = ProjectTest;

const std::string three_tests = R"(static CALLS: i32 = 0
#[test]
fn second() {
    CALLS += 1
    println!("<chatter>")
    assert(CALLS == 1)
}
#[test]
fn breaks() {
    eprintln!("a & b")
    panic!("out of \"luck\"")
}
#[test]
fn first() {
    CALLS += 1
    assert(CALLS == 1)
}
)";

TEST_F(Tests, EachRunsInItsOwnProcessInTheOrderDeclared) {
  write("dazzle.toml", manifest("game", "a = { path = \"libs/a\", pub = true }"));
  write_library("a");
  write("libs/a/src/tests.dz", "#[test]\nfn is_seven() { assert(seven() == 7) }\n");
  write("src/tests.dz", three_tests);
  const Result result = dz({"test"});
  EXPECT_THAT(result.out, MatchesRegex("running 4 tests\n"
                                       "  ok    a::is_seven\n"
                                       "  ok    game::second\n"
                                       "  FAIL  game::breaks\n"
                                       "          a & b\n"
                                       "          panic at [^\n]*tests.dz:11[^\n]*out of \"luck\"\n"
                                       "          stack trace:\n"
                                       "(            std::[^\n]*\n)*"
                                       "            game::breaks at [^\n]*/src/tests.dz:11\n"
                                       "  ok    game::first\n"
                                       "\n3 passed, 1 failed:\n  game::breaks\n"));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(dz({"test", ".", "e::f"}), Prints("running 1 test\n  ok    game::first\n\n1 passed\n"));
  EXPECT_THAT(dz({"test", ".", "absent"}), Prints("no test matches `absent`\n"));
  EXPECT_THAT(dz({"test", "first"}), FailsWith("`dz test . first`"));
  EXPECT_THAT(run({path("build/bin/game-test"), "game::second"}), Prints("<chatter>\n"));
}

TEST_F(Tests, NoneIsNoFailure) {
  EXPECT_THAT(dz({"test"}), Prints("no tests found; mark a function with `#[test]`\n"));
}

TEST_F(Tests, ALibraryHasThemTooWithEitherCompiler) {
  write("dazzle.toml", manifest("game", "[build]\noutput = \"static-lib\""));
  write("src/main.dz", three_tests);
  for (const char* compiler : {"bundled", "g++"}) {
    EXPECT_THAT(dz({"test", "--cxx", compiler}).out, EndsWith("\n2 passed, 1 failed:\n  game::breaks\n"));
  }
  EXPECT_FALSE(exists("build/cpp"));
}

TEST_F(Tests, TheyRunAtTheSameTime) {
  write("src/tests.dz", R"(fn meet(mine: &str, theirs: &str) {
    let sign = Path(mine)
    File::write_text(&sign, "") or panic!("cannot write")
    while !Path(theirs).exists() { }
}
#[test]
fn left() { meet("left", "right") }
#[test]
fn right() { meet("right", "left") }
)");
  EXPECT_THAT(dz({"test", "-j", "2"}), Succeeds());
}

TEST_F(Tests, OneThatHangsFloodsOrExitsFailsAlone) {
  write("src/tests.dz", R"(#[test]
fn floods() { loop { eprintln!("again") } }
#[test]
fn exits() { Process::exit(3) }
#[test]
fn reads() { assert((Stdin::read_bytes() or panic!("no input")).len() == 0) }
)");
  const Result result = dz({"test", "--timeout", "1"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("[earlier output is left out]"), HasSubstr("stopped after 1 second;"),
                                HasSubstr("ended with exit status 3"), HasSubstr("\n1 passed, 2 failed:")));
  EXPECT_LT(result.out.size(), 300'000U);
}

TEST_F(Tests, JunitIsWrittenWhateverHappens) {
  write("src/tests.dz", three_tests);
  EXPECT_EQ(dz({"test", "--junit", "report.xml"}).status, 1);
  EXPECT_THAT(read("report.xml"),
              AllOf(HasSubstr(R"(<testsuite name="game" tests="3" failures="1")"),
                    HasSubstr("out of &quot;luck&quot;\">a &amp; b\n"), HasSubstr("&lt;chatter&gt;")));
  EXPECT_THAT(dz({"test", ".", "first", "--junit", "absent/report.xml"}),
              FailsWith("cannot write `absent/report.xml`"));
  write("src/tests.dz", "fn (");
  EXPECT_EQ(dz({"test", "--junit", "report.xml"}).status, 1);
  EXPECT_THAT(read("report.xml"), HasSubstr(R"(<testsuite name="dz" tests="1" failures="1")"));
}

TEST_F(Tests, BuildingAndTestingDoNotUndoEachOther) {
  environment["DZ_CACHE_DIR"] = path("cache");
  write("src/tests.dz", "#[test]\nfn adds() { assert(1 + 1 == 2) }\n");
  ASSERT_THAT(dz({"build"}), Succeeds());
  ASSERT_THAT(dz({"test"}), Succeeds());
  const Times before = times("build/bin");
  EXPECT_THAT(dz({"run", "--verbose"}), AllOf(Prints("one\n"), testing::Field(&Result::err, "")));
  EXPECT_EQ(dz({"test", "--verbose"}).err, "");
  EXPECT_EQ(times("build/bin"), before);

  write("src/tests.dz", "#[test]\nfn adds() { assert(1 + 1 == 3) }\n");
  const Result edited = dz({"test", "--verbose"});
  EXPECT_THAT(edited.err, MatchesRegex("compiling [^\n]*tests[^\n]*\n"));
  EXPECT_THAT(edited.out, HasSubstr("FAIL  game::adds"));
}

TEST_F(Benchmarks, AreOptimisedTimedAndMayFail) {
  write("src/benchmarks.dz", R"(#[bench]
fn sums() {
    #if !RELEASE { panic!("not optimised") }
    let mut total = 0
    for i in 0..100 { total += blackbox(i) }
    blackbox(total)
}
#[bench]
fn breaks() { panic!("out of luck") }
#[test]
fn is_no_benchmark() { }
)");
  const Result result = dz({"bench"});
  EXPECT_THAT(result.out, MatchesRegex("running 2 benchmarks\n"
                                       "  game::sums {31}[ .0-9]{12} ns/iter  \\([0-9]+ iterations\\)\n"
                                       "  game::breaks +FAILED\n +panic at .*out of luck\n.*"
                                       "\n1 benchmark measured\n"));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(dz({"bench", ".", "absent"}), Prints("no benchmark matches `absent`\n"));
}

}  // namespace
}  // namespace dz::test
