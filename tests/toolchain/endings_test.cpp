// How a program ends: panic hooks, running out of stack, and threads that are still running.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::Not;

class Endings : public ProjectTest {
 protected:
  void build(const std::string& source, Words arguments = {}) const {
    write("src/main.dz", source);
    arguments.insert(arguments.begin(), "build");
    ASSERT_THAT(dz(arguments), Succeeds());
  }

  Result run_case(const std::string& name) const { return run({path("build/bin/game"), name}); }
};

TEST_F(Endings, AHookRunsOnceAfterEveryKindOfPanic) {
  build(R"(fn report(message: &str, at: SourceLocation) { println!("hook: {} on line {}", message, at.line) }
fn fail(_message: &str, _at: SourceLocation) { panic!("in the hook") }
fn main() {
    let arguments = Process::args()
    set_panic_hook(fail)
    if arguments[1].as_str() != "nested" { set_panic_hook(report) }
    print!("before ")
    let row = [1, 2]
    if arguments[1].as_str() == "index" { println!("{}", row[arguments.len()]) }
    panic!("lost {}", 3)
})");
  const Result written = run_case("written");
  EXPECT_EQ(written.out, "before hook: lost 3 on line 10\n");
  EXPECT_THAT(written.err, HasSubstr("lost 3"));
  EXPECT_LT(written.status, 0);
  EXPECT_EQ(run_case("index").out, "before hook: index 2 is out of bounds for a length of 2 on line 9\n");
  const Result nested = run_case("nested");
  EXPECT_THAT(nested.err, testing::ContainsRegex("lost 3.*in the hook"));
  EXPECT_LT(nested.status, 0);
}

constexpr char overflowing[] = R"(fn descend(depth: u64) -> u64 { return blackbox(descend(blackbox(depth + 1))) + 1 }
fn recurse() { descend(0) }
fn huge_frame() {
    let mut bytes: [1000000000]u8
    blackbox(&mut bytes)
}
fn through_pointer(function: fn()) { blackbox(function)() }
fn overflow(is_huge: bool) { if is_huge { through_pointer(huge_frame) } else { recurse() } }
fn main() {
    let arguments = Process::args()
    let is_huge = arguments[1].contains("huge")
    println!("start")
    if arguments[1].contains("spawned") { spawn!(overflow(is_huge)) }
    if arguments[1].contains("pool") { join!(Time::sleep(Duration::from_secs(30)), overflow(is_huge)) }
    if arguments[1].contains("main") { overflow(is_huge) }
    unsafe { (blackbox(8usize) as ^mut u8)^ = 1 }
})";

TEST_F(Endings, RunningOutOfStackIsReportedOnEveryThread) {
  environment["DZ_THREADS"] = "2";
  for (const Words& mode : {Words{}, Words{"--release"}}) {
    build(overflowing, mode);
    for (const char* name : {"main", "main huge", "spawned", "spawned huge", "pool", "pool huge"}) {
      const Result result = run_case(name);
      EXPECT_EQ(result.out, "start\n") << name;
      EXPECT_THAT(result.err, HasSubstr("stack overflow")) << name;
      EXPECT_LT(result.status, 0) << name;
    }
    const Result other_fault = run_case("wild pointer");
    EXPECT_THAT(other_fault.err, Not(HasSubstr("stack overflow")));
    EXPECT_LT(other_fault.status, 0);
  }
}

TEST_F(Endings, StaticsAreNotDroppedUnderAThreadThatUsesThem) {
  build(R"(struct Note { pub text: const &str }
impl Drop for Note {
    fn drop(&mut self) { if text != "" { println!("{}", text) } }
}
static SHARED: Mutex<Note> = Mutex<Note>(Note{ text: "shared" })
static PLAIN: Note = Note{ text: "plain" }
struct Strays { pub threads: List<Thread> }
static STRAYS: Mutex<Strays> = Mutex<Strays>(Strays{})
fn linger(millis: u64) {
    Time::sleep(Duration::from_millis(millis))
    println!("still {}", SHARED.lock().get().text)
}
fn leave() { Process::exit(4) }
fn main() {
    let arguments = Process::args()
    switch arguments[1].as_str() {
        case "return" { STRAYS.lock().get_mut().threads.push(spawn!(linger(200))) }
        case "exit" {
            let _thread = spawn!(linger(60000))
            Process::exit(3)
        }
        case "worker" { spawn!(leave()) }
    }
})");
  EXPECT_THAT(run_case("return"), Succeeds());
  EXPECT_THAT(run_case("return").out, testing::AllOf(HasSubstr("still shared\n"), testing::EndsWith("\nshared\n")));
  EXPECT_EQ(run_case("exit").out, "plain\n");
  EXPECT_EQ(run_case("exit").status, 3);
  EXPECT_EQ(run_case("worker").out, "");
  EXPECT_EQ(run_case("worker").status, 4);
}

TEST_F(Endings, PrintsOfSeveralThreadsStayWhole) {
  environment["DZ_THREADS"] = "4";
  build(R"(fn main() {
    let mut lines = List<String>()
    for n in 0..400 { lines.push(format!("{}", n % 10).repeat(if n % 50 == 0 { 3000 } else { 20 })) }
    for i, &line in lines.parallel().indexed() {
        if i % 3 == 0 { eprintln!("{}{}{}", line, line, line) } else { println!("{}{}{}", line, line, line) }
    }
})");
  const Result result = run({"sh", "-c", "build/bin/game 2>&1"});
  std::istringstream lines(result.out);
  size_t count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_EQ(line, std::string(line.size() == 60 ? 60 : 9000, line[0]));
  }
  EXPECT_EQ(count, 400U);
}

}  // namespace
}  // namespace dz::test
