// Stack traces of panics and crashes, and `dz symbolize`.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;

constexpr const char* program = R"(struct Queue<T> {
    pub fn pop(&self, how: usize) -> i32 {
        if how == 1 { panic!("empty") }
        if how == 2 { return unsafe { (blackbox(16usize) as ^i32)^ } }
        return dive(blackbox(0))
    }
}
fn dive(depth: i32) -> i32 {
    return blackbox(dive(depth + 1))
}
fn apply(action: view fn() -> i32) -> i32 { return action() }
fn main() {
    let queue = Queue<String>{}
    println!("before")
    println!("{}", apply(fn() { return queue.pop(Process::args().len()) }))
}
)";

class Traces : public ProjectTest {
 protected:
  Traces() { write("src/main.dz", program); }

  std::string callers() const {
    const std::string file = " at " + path("src/main.dz").string();
    return "  game::main::<closure>" + file + ":15\n  game::apply" + file + ":11\n  game::main" + file + ":15\n";
  }
};

TEST_F(Traces, ADebugBuildDescribesItsPanicsAndCrashes) {
  for (const char* compiler : {"g++", "bundled"}) {
    ASSERT_THAT(dz({"build", "--cxx", compiler}), Succeeds());
    const Result panic = run({"env", "-i", "build/bin/game"});
    EXPECT_THAT(panic.err, HasSubstr("stack trace:\n  game::Queue::pop at " + path("src/main.dz").string() + ":3\n"))
        << compiler;
    EXPECT_THAT(panic.err, Not(HasSubstr("crash")));
  }
  EXPECT_THAT(run({"build/bin/game"}).err, HasSubstr(callers()));

  const Result crash = run({"build/bin/game", "a"});
  EXPECT_EQ(crash.out, "before\n");
  EXPECT_THAT(crash.err, StartsWith("crash: an invalid access to memory at 0x10\nstack trace:\n  game::Queue::pop at " +
                                    path("src/main.dz").string() + ":4\n" + callers()));
  EXPECT_THAT(run({"build/bin/game", "a", "b"}).err,
              ContainsRegex("stack overflow.*game::dive at [^\n]*main.dz:9 \\(6[34] times\\)"));
}

TEST_F(Traces, APlayersCrashIsReadWithTheSymbolsOfItsBuild) {
  ASSERT_THAT(dz({"build", "--shipping"}), Succeeds());
  EXPECT_THAT(read("build/bin/game"), Not(HasSubstr(".debug_line")));
  const Result crash = run({"build/bin/game", "a"});
  EXPECT_THAT(crash.err, ContainsRegex("stack trace:\n  program\\+0x[0-9a-f]+\n.*  build [0-9a-f]+\n"));
  write("report.txt", "\xEF\xBB\xBFit broke\r\n" + crash.err);
  for (const char* symbols : {"build/bin/game", "build/bin/game.debug"}) {
    EXPECT_THAT(
        dz({"symbolize", symbols, "report.txt"}).out,
        ContainsRegex("it broke\r\n.*  game::Queue::pop at [^\n]*main.dz:4\n.*  game::main at [^\n]*main.dz:15\n[^ ]"));
  }

  write("src/main.dz", std::string(program).replace(0, 0, "fn other() {}\n\n"));
  ASSERT_THAT(dz({"build", "--shipping"}), Succeeds());
  EXPECT_THAT(dz({"symbolize", "build/bin/game", "report.txt"}).err, HasSubstr("the trace is from the build"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_FALSE(exists("build/bin/game.debug"));
  EXPECT_THAT(dz({"symbolize", "report.txt"}).err, HasSubstr("cannot read the program `report.txt`"));
}

}  // namespace
}  // namespace dz::test
