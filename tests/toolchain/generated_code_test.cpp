// Promises about the generated code that only the built program can show.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <regex>
#include <set>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

constexpr const char* indexing_loop = R"(struct Crate { pub weight: i64 }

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
    println!("{}", total(crates[..], &order))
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

TEST_F(GeneratedCode, NamesAreKeptAndInstancesAreGuarded) {
  write("dazzle.toml", manifest("game", "geo = { path = \"libs/geo\" }"));
  write("libs/geo/dazzle.toml", manifest("maps::geo"));
  write("libs/geo/src/lib.dz", "pub struct Point { pub x: i32 }\npub struct Queue<T> { pub first: T }\n");
  write("src/main.dz", R"(struct Leg {
    pub start: geo::Point
    pub class: u32
    pub fn is_long(&self) -> bool { return class > 90 }
}
fn main() { println!("{} {}", Leg{}.is_long(), geo::Queue<i64>{ first: 3 }.first) }
)");
  ASSERT_THAT(dz({"run"}), Prints("false 3\n"));
  const std::string header = read("build/cpp/game.h");
  EXPECT_THAT(header, HasSubstr("namespace dz { namespace game {"));
  EXPECT_THAT(header, HasSubstr("struct Leg {\n    ::dz::maps::geo::Point start;\n    uint32_t class_;\n\n"
                                "    bool is_long() const;\n};"));
  EXPECT_THAT(header, testing::ContainsRegex("#define [A-Za-z0-9_]*Queue__i64\nstruct Queue__i64 \\{"));
  EXPECT_THAT(read("build/cpp/maps_geo.h"), Not(HasSubstr("Queue__i64")));
  EXPECT_THAT(read("build/cpp/game.cpp"),
              HasSubstr("#line 4 \"" + path("src/main.dz").string() + "\"\n    return this->class_ > 90;"));
}

TEST_F(GeneratedCode, Cpp20UsesDesignatedInitialisers) {
  write("dazzle.toml", manifest("game", "[build]\ncpp_standard = \"c++20\""));
  ASSERT_THAT(dz({"run"}), Prints("17\n"));
  EXPECT_THAT(read("build/cpp/game.cpp"), HasSubstr("Crate{.weight = 5}"));
}

TEST_F(GeneratedCode, TheFilesOfStdAreTheSameInEveryProgram) {
  ASSERT_THAT(dz({"cpp"}), Succeeds());
  const Times before = times("build/cpp");
  write("src/main.dz", R"(fn main() {
    let mut names = List<String>()
    names.insert(0, String("a"))
    names.reverse()
    let mut bytes = List<u8>()
    bytes.resize(3)
    println!("{} {}", names.remove(0), bytes.swap_remove(1))
}
)");
  ASSERT_THAT(dz({"run", "--cxx", "g++"}), Prints("a 0\n"));
  EXPECT_THAT(written_since(before, "build/cpp"), ElementsAre("game.cpp", "game.h"));
}

TEST_F(GeneratedCode, ThereIsNoGlobalConstructor) {
  write("src/main.dz", R"(union Note { Quiet {} Say { text: const &str } }
struct Log { pub lines: List<String> }
const NOTES: [1]Note = [.Say{ text: "a" }]
static LAST: Note = .Say{ text: "b" }
static LOG: Log = Log{}
fn main() { println!("{} {}", NOTES[0].kind() == LAST.kind(), LOG.lines.len()) }
)");
  for (const char* compiler : {"bundled", "g++"}) {
    ASSERT_THAT(dz({"run", "--cxx", compiler}), Prints("true 0\n"));
    EXPECT_THAT(run({"llvm-nm-22", "build/bin/game"}).out,
                testing::AllOf(HasSubstr("main"), Not(HasSubstr("_GLOBAL__sub_I"))));
  }
}

// Modules share `namespace dz` with the runtime, so this tries every word of its headers.
TEST_F(GeneratedCode, AModuleMayHaveAnyNameThatTheRuntimeUses) {
  std::set<std::string> names = {"dz_runtime", "Game", "a::b", "a_b", "a"};
  for (const char* header : {"dz_runtime.h", "dz_prelude.h"}) {
    const std::string text = read_text(repository() / "runtime" / header);
    const std::regex declared(R"((?:struct|class|union|using) (\w+)|(\w+)\()");
    for (std::sregex_iterator it(text.begin(), text.end(), declared), end; it != end; ++it) {
      const std::string name = (*it)[1].str() + (*it)[2].str();
      if (name != "if" && name != "for" && name != "return") names.insert(name);
    }
  }
  std::string dependencies;
  std::string sum = "0";
  for (const auto [i, name] : llvm::enumerate(names)) {
    const std::string key = "m" + std::to_string(i);
    write(key + "/dazzle.toml", manifest(name));
    write(key + "/src/lib.dz", "pub fn b() -> i32 { return 1 }\n");
    dependencies += llvm::formatv("{0} = {{ path = \"{0}\" }\n", key);
    sum += " + " + key + "::b()";
  }
  write("dazzle.toml", manifest("game", dependencies));
  write("src/main.dz", "fn main() { println!(\"{}\", " + sum + ") }\n");
  EXPECT_THAT(dz({"run", "--no-line-directives"}), Prints(std::to_string(names.size()) + "\n"));
}

}  // namespace
}  // namespace dz::test
