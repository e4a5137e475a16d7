// What the language cases cannot see of the standard library: standard input, standard error, arguments and the status.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Streams : public ProjectTest {
 protected:
  // Builds `source`, and runs it by a shell command in which it is `game`.
  Result run_program(const std::string& source, const std::string& command) {
    write("src/main.dz", source);
    const Result built = dz({"build"});
    EXPECT_EQ(built.status, 0) << built;
    return run({"sh", "-c", "PATH=build/bin:$PATH; " + command});
  }
};

TEST_F(Streams, LinesOfInputLoseTheirEndings) {
  write("input", "ab\r\n\n" + std::string(255, 'x') + "\n" + std::string(512, 'y'));
  const Result result = run_program(R"(fn main() !-> void {
    loop {
        let next = Stdin::read_line() or return
        let line = next or break
        print!("<{}>", line.byte_len())
    }
    print!("{}", (Stdin::read_bytes() or return).len())
})",
                                    "game < input");
  EXPECT_EQ(result.out, "<2><0><255><512>0") << result;
}

TEST_F(Streams, TheRestOfTheInputMustBeUtf8) {
  write("good", "first\n" + std::string(10000, 'x'));
  write("bad", "first\n\xFF");
  const Result result = run_program(R"(fn main() !-> void {
    Stdin::read_line() or return
    print!("{}", (Stdin::read_text() or return).byte_len())
})",
                                    "game < good; game < bad");
  EXPECT_EQ(result.out, "10000");
  EXPECT_EQ(result.err, "error: standard input is not UTF-8 text\n");
  EXPECT_EQ(result.status, 1);
}

TEST_F(Streams, StandardErrorFollowsEarlierOutput) {
  const Result result = run_program(R"(fn main() {
    print!("a")
    eprint!("b{}", "c".repeat(3000))
    print!("d")
    let mut pending = Formatter::stderr()
    pending.write_str("e")
    Process::exit(7)
})",
                                    "game 2>&1");
  EXPECT_EQ(result.out, "ab" + std::string(3000, 'c') + "de");
  EXPECT_EQ(result.status, 7);
}

TEST_F(Streams, ArgumentsAndEnvironmentArrive) {
  const Result result = run_program(R"(fn main() {
    print!("{} [{}]", Process::args().join("|"), Process::env("GREETING") or String("unset"))
})",
                                    "GREETING= game 'a b' é");
  EXPECT_EQ(result.out, "game|a b|é []") << result;
}

TEST_F(Streams, APanicMessageIsCutAtACharacterBoundary) {
  const Result result = run_program(R"(fn main() { panic!("{}é and more", "x".repeat(511)) })", "game");
  EXPECT_THAT(result.err, testing::HasSubstr(": " + std::string(511, 'x') + "\n"));
}

}  // namespace
}  // namespace dz::test
