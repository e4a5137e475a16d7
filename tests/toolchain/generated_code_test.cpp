// Promises about the generated code that only the built program can show.
#include <llvm/ADT/StringExtras.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

constexpr const char* indexing_loop = R"(struct Crate { weight: i64 }

fn total(crates: &[]Crate, order: &[4]usize) -> i64 {
    let mut sum: i64 = 0
    for i in 0..crates.len {
        let load = crates[order[i]].weight
        sum += load * (i as i64)
    }
    return sum
}

fn main() {
    let crates = [Crate{ weight: 5 }, Crate{ weight: 7 }, Crate{ weight: 9 }]
    let order: [4]usize = [2, 1, 0, 0]
    println!("{}", total(crates[..], order))
}
)";

class GeneratedCode : public ProjectTest {
 protected:
  GeneratedCode() { write("src/main.dz", indexing_loop); }

  // The call instructions of `total`.
  Words calls() const {
    const std::string listing = run({"llvm-objdump-22", "--disassemble", "--demangle", "build/bin/game"}).out;
    Words found;
    bool is_inside = false;
    for (const llvm::StringRef line : llvm::split(listing, '\n')) {
      if (line.ends_with(">:")) is_inside = line.contains("<dz::game::total(");
      if (is_inside && line.contains("\tcall")) found.push_back(line.str());
    }
    return found;
  }

  std::string debug(const Words& commands) const {
    Words command = {"gdb", "--batch", "--nx", "build/bin/game"};
    for (const std::string& line : commands) command.insert(command.end(), {"-ex", line});
    const Result result = run(command);
    return result.out + result.err;
  }
};

TEST_F(GeneratedCode, AnIndexingLoopCallsNoHelper) {
  for (const char* compiler : {"bundled", "g++"}) {
    ASSERT_THAT(dz({"run", "--cxx", compiler}), Prints("17\n"));
    EXPECT_THAT(calls(), testing::AllOf(Not(IsEmpty()), testing::Each(HasSubstr("panic_bounds")))) << compiler;
  }
}

TEST_F(GeneratedCode, ADebuggerSeesDazzleLinesAndVariables) {
  ASSERT_THAT(dz({"build"}), Succeeds());
  const std::string session = debug({"break main.dz:7", "run", "continue", "print load", "print i", "backtrace"});
  if (session.find("ptrace") != std::string::npos) GTEST_SKIP() << "this machine does not let gdb trace a process";
  EXPECT_THAT(session, HasSubstr("sum += load"));
  EXPECT_THAT(session, HasSubstr("$1 = 7\n$2 = 1\n"));
  EXPECT_THAT(session, HasSubstr("main.dz:15"));
}

TEST_F(GeneratedCode, WithoutLineDirectivesADebuggerSeesTheReadableFile) {
  ASSERT_THAT(dz({"run", "--no-line-directives"}), Prints("17\n"));
  EXPECT_THAT(read("build/cpp/game.cpp"), Not(HasSubstr("#line")));
  EXPECT_THAT(debug({"info line dz::game::total"}), HasSubstr("build/cpp/game.cpp"));
}

TEST_F(GeneratedCode, TheReadableFilesBuildByThemselves) {
  for (const std::string standard : {"c++17", "c++20"}) {
    write("dazzle.toml", manifest("game", "[build]\ncpp_standard = \"" + standard + "\""));
    ASSERT_THAT(dz({"run"}), Prints("17\n"));
    ASSERT_THAT(run({"sh", "-c", "clang++-22 -std=" + standard + " -fwrapv -Wall -Wextra -Werror build/cpp/*.cpp"}),
                Succeeds());
    EXPECT_THAT(run({path("a.out")}), Prints("17\n"));
  }
}

TEST_F(GeneratedCode, AShippingProgramHoldsNoPathOfThisMachine) {
  ASSERT_THAT(dz({"run", "--shipping"}), Prints("17\n"));
  const std::string program = read("build/bin/game");
  EXPECT_EQ(program.find(path()), std::string::npos);
  EXPECT_EQ(program.find(install_folder()), std::string::npos);
}

}  // namespace
}  // namespace dz::test
