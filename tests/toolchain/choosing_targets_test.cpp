// Naming, defining and checking against targets. None of this needs more of an install than the host's target.
#include "tests/toolchain/target_fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;

using ChoosingTargets = TargetTest;
using Capabilities = TargetTest;

TEST_F(ChoosingTargets, ListsThem) {
  write("dazzle.targets.toml", "[targets.toy]\ncxx = \"toy-g++\"\ncapabilities = [\"heap\", \"libm\"]\n");
  const Result list = dz({"targets"});
  EXPECT_THAT(list, Succeeds());
  EXPECT_THAT(list.out, ContainsRegex("\nx86_64-linux-gnu +bundled +this machine +all\n"));
  EXPECT_THAT(list.out, ContainsRegex("\nwasm32-wasi .* heap stdio files clock process libm\n"));
  EXPECT_THAT(list.out, ContainsRegex("\ntoy +toy-g\\+\\+ \\(not found\\) +none +heap libm\n"));
  EXPECT_THAT(dz({"check", "--target", "switch"}), FailsWith("aarch64-none, toy"));
  EXPECT_THAT(dz({"build", "--target", "toy"}), FailsWith("cannot find the C++ compiler `toy-g++`"));
}

TEST_F(ChoosingTargets, SetsTheFlagsAndThePointerWidth) {
  write("src/main.dz",
        "fn main() {\n    #if OS_WEB { let _big: usize = 5_000_000_000 }\n    #if OS_MACOS { absent() }\n}\n");
  EXPECT_THAT(check(*this).errors, IsEmpty());
  EXPECT_THAT(check(*this, {"--target=wasm32-wasi"}).errors, ElementsAre(StartsWith("main.dz:2")));
  EXPECT_THAT(check(*this, {"--target", "aarch64-macos"}).errors, ElementsAre("main.dz:3 DZ0301"));
}

TEST_F(ChoosingTargets, ReportsBadDefinitions) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[targets.toy]\nos = \"none\"", "has no `cxx`"},
      {"[targets.\"../toy\"]\ncxx = \"g++\"", "cannot be the name of a target"},
      {"[targets.toy]\ncxx = \"g++\"\npointer_bits = 16", "must be 32 or 64"},
      {"[targets.toy]\ncxx = \"g++\"\ncapabilities = [\"disk\"]", "no capability `disk`"},
      {"[targets.toy]\ncxx = \"g++\"\nsuffix = \"/../x\"", "has no `/`"},
      {"[targets.toy]\ncxx = \"g++\"\ntriple = \"toy-none\"", "names no processor"},
      {"[targets.toy]\nbase = \"z80-none\"", "no built-in target `z80-none`"},
      {"[targets.toy]\nbase = \"x86_64-none\"\ncxx = \"g++\"", "`base` excludes"},
      {"[targets.toy", "DZ0002"}};
  for (const auto& [text, complaint] : cases) {
    write("dazzle.targets.toml", text);
    EXPECT_THAT(dz({"check", "--target", "toy"}), FailsWith(complaint)) << text;
  }
}

TEST_F(ChoosingTargets, OnlyABuildRunsTheSdk) {
  write_script("sdk/cxx", "touch " + path("ran").string() + "\nexit 1");
  write("sdk/include/pad.h", "#if TOY == 2 && __SIZEOF_POINTER__ == 4\nint buttons(void);\n#endif\n");
  write("dazzle.toml", manifest("game", R"(pad = { cpp = "pad" }
[cpp.libs.pad]
import = ["pad.h"]
[targets.toy]
cxx = "sdk/cxx"
pointer_bits = 32
flags = ["-D", "TOY=2", "-msecret"]
include_dirs = ["sdk/include"]
)"));
  write("src/main.dz", "fn main() -> i32 { return pad::buttons() }\n");
  for (const char* command : {"check", "cpp"}) EXPECT_THAT(dz({command, "--target", "toy"}), Succeeds());
  EXPECT_THAT(dz({"targets"}), Succeeds());
  EXPECT_FALSE(exists("ran"));
  EXPECT_THAT(dz({"build", "--target", "toy"}), FailsWith("DZ0803"));
  EXPECT_TRUE(exists("ran"));
}

TEST_F(ChoosingTargets, HasAFolderAndARunnerOfItsOwn) {
  const Words run_there = {"run", "--target", "x86_64-linux-gnu", "--", "a", "b"};
  const std::string program = path("build/target/x86_64-linux-gnu/bin/game");
  EXPECT_THAT(dz(run_there), Prints("one\n"));
  EXPECT_FALSE(exists("build/bin"));
  write("dazzle.targets.toml", "[targets.x86_64-linux-gnu]\nrunner = [\"echo\", \"<{arguments}>\", \"{program}!\"]\n");
  EXPECT_THAT(dz(run_there), Prints("<a b> " + program + "!\n"));
  environment["DZ_RUNNER"] = "echo on";
  EXPECT_THAT(dz(run_there), Prints("on " + program + " a b\n"));
  environment["DZ_RUNNER"] = "absent";
  EXPECT_THAT(dz(run_there), FailsWith("cannot find `absent`, the runner"));
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_FALSE(exists("build"));
}

TEST_F(ChoosingTargets, AProjectNamesItsToolchain) {
  const std::string version = llvm::StringRef(dz({"--version"}).out).trim().split(' ').second.str();
  const auto check_with = [&](llvm::StringRef wanted) {
    write("dazzle.toml", manifest("game", "[build]\ndz = \"" + wanted.str() + "\"\n"));
    return dz({"check"});
  };
  EXPECT_THAT(check_with(version), Succeeds());
  EXPECT_THAT(check_with(llvm::StringRef(version).rsplit('.').first), Succeeds());
  EXPECT_THAT(check_with(version + "0"), FailsWith("this is dz " + version));
  EXPECT_THAT(check_with("latest"), FailsWith("must be a version"));
}

TEST_F(Capabilities, EachIsReportedWhereTheProgramCallsStd) {
  write("src/main.dz", R"(fn grow() { let mut items = List<i32>(); items.push(1) }
fn say() { eprintln!("x") }
fn look() { Path("x").exists() }
fn wait() { Time::sleep(Duration::from_millis(1)) }
fn idle() {}
fn start() { let _thread = spawn!(idle()) }
fn leave() { Process::exit(0) }
fn bend(x: f32) -> f32 { return Vec2{ x: x, y: x }.length() }
fn never_called() { println!("{}", Process::args().len()) }
fn main() {
    grow(); say(); look(); wait(); start(); leave(); bend(1.0)
    let mut cells = [1, 2]
    for &mut cell in cells.parallel() { cell += 1 }
    assert(cells[0] == 2, "formatting a panic needs nothing")
}
)");
  const std::map<std::string, Words> lines_by_lack = {
      {"heap", {"1", "3", "6"}}, {"stdio", {"2"}},   {"files", {"3"}}, {"clock", {"4"}},
      {"threads", {"6"}},        {"process", {"7"}}, {"libm", {"8"}}};
  for (const auto& [lacked, lines] : lines_by_lack) {
    std::string table = "[targets.toy]\ncxx = \"toy\"\ncapabilities = [";
    for (const auto& [name, unused] : lines_by_lack) table += name == lacked ? "" : "\"" + name + "\", ";
    write("dazzle.targets.toml", table + "]\n");
    std::set<std::string> expected;
    for (const std::string& line : lines) expected.insert("main.dz:" + line + " DZ0805");
    const Findings found = check(*this, {"--target", "toy"});
    EXPECT_EQ(found.errors, expected) << lacked;
    EXPECT_THAT(found.result.out, HasSubstr("needs `" + lacked + "`"));
  }
}

TEST_F(Capabilities, TheChainGoesThroughDropsTablesAndGenerics) {
  write("src/main.dz", R"(trait Job { fn run(&self) }
struct Loud {}
impl Drop for Loud {
    fn drop(&mut self) { println!("bye") }
}
struct Maker {}
impl Job for Maker {
    fn run(&self) { make<Loud>() }
}
fn make<T>() { let _made: T? = none }
fn main() {
    let job: &Job = &Maker{}
    job.run()
}
)");
  EXPECT_THAT(dz({"check", "--target", "x86_64-none"}),
              FailsWith("`main` → `Maker::run` → `make` → `Loud::drop` → `Formatter::stdout`"));
}

TEST_F(Capabilities, TestsAndALibrarysInterfaceAreReached) {
  write("src/main.dz",
        "fn idle() {}\npub fn start() { let _thread = spawn!(idle()) }\n#[test]\nfn starts() { start() }\nfn main() "
        "{}\n");
  EXPECT_THAT(dz({"check", "--target", "wasm32-wasi"}), Succeeds());
  EXPECT_THAT(dz({"test", "--target", "wasm32-wasi"}), FailsWith("`starts` → `start`"));
  append("dazzle.toml", "[build]\noutput = \"static-lib\"\n");
  EXPECT_THAT(dz({"check", "--target", "wasm32-wasi"}), FailsWith("needs `threads`"));
}

}  // namespace
}  // namespace dz::test
