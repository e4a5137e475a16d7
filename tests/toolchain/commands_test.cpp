// The command line: what each command prints, and its exit status.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;
using testing::MatchesRegex;

using Commands = ProjectTest;

TEST_F(Commands, VersionAndHelp) {
  EXPECT_THAT(dz({"--version"}).out, MatchesRegex("dz [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(dz({"-V"}), Prints(dz({"--version"}).out));
  const std::string usage = dz({"--help"}).out;
  EXPECT_THAT(dz({}), Prints(usage));
  EXPECT_THAT(dz({"-h"}), Prints(usage));
  EXPECT_THAT(dz({"help"}), Prints(usage));
  EXPECT_THAT(dz({"help", "run"}), Prints(dz({"run", "--help"}).out));
  for (const std::string command : {"new", "check", "cpp", "build", "run", "test", "bench", "fix", "fmt", "expand",
                                    "doc", "placements", "explain", "vendor", "clean", "lex", "parse", "hir"}) {
    EXPECT_THAT(usage, HasSubstr("\n  " + command + " "));
    const Result help = dz({command, "--help"});
    EXPECT_THAT(help, Succeeds());
    EXPECT_THAT(help.out, StartsWith("usage: dz " + command));
  }
}

TEST_F(Commands, BadUsage) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"x"}, "unknown subcommand `x`"},
      {{"--x"}, "unknown option `--x`"},
      {{"build", "--x"}, "unknown option `--x`"},
      {{"build", "--format=json"}, "unknown option `--format=json`"},
      {{"check", "--format", "xml"}, "unknown format `xml`"},
      {{"build", "--cxx"}, "`--cxx` needs a value"},
      {{"build", "a", "b"}, "unexpected argument `b`"},
      {{"build", "--", "a"}, "only `dz run` and `dz debug` take `--`"},
      {{"test", ".", "a", "b"}, "unexpected argument `b`"},
      {{"build", "--watch"}, "unknown option `--watch`"},
      {{"new"}, "`dz new` needs a path"},
      {{"lex"}, "`dz lex` needs a file"},
  };
  for (const auto& [arguments, problem] : cases) {
    const Result result = dz(arguments);
    EXPECT_THAT(result, FailsWith("error: " + problem + "\n\nusage: dz"));
    EXPECT_EQ(result.out, "");
  }
}

TEST_F(Commands, AScriptStandsForAProject) {
  write("alone/one.dz", "fn add(all: &mut List<i32>) { all.push(1) }\n#[test]\nfn holds() { }\nfn main() { }\n");
  EXPECT_THAT(dz({"check", "one.dz"}, "alone"), FailsWith("kills"));
  EXPECT_THAT(dz({"fix", "one.dz"}, "alone"), Succeeds());
  EXPECT_THAT(dz({"test", "one.dz"}, "alone").out, HasSubstr("1 passed"));
  EXPECT_FALSE(exists("alone/build"));
}

TEST_F(Commands, AScriptNeedsAMainOnlyToRun) {
  std::filesystem::remove(path("dazzle.toml"));
  write("alone/one.dz", "#[derive(Eq)]\nstruct Unit { }\n#[test]\nfn holds() { assert(Unit{} == Unit{}) }\n");
  EXPECT_THAT(dz({"test", "one.dz"}, "alone").out, HasSubstr("1 passed"));
  const Result expanded = dz({"expand", "one.dz"}, "alone");
  EXPECT_THAT(expanded, Succeeds());
  EXPECT_THAT(expanded.out, HasSubstr("impl Eq for Unit"));
  EXPECT_THAT(dz({"run", "one.dz"}, "alone"), FailsWith("DZ0802"));
}

TEST_F(Commands, NewMakesAProjectThatRuns) {
  ASSERT_THAT(dz({"new", "deep/my-game"}), Succeeds());
  EXPECT_THAT(read("deep/my-game/dazzle.toml"), HasSubstr("name = \"my_game\""));
  EXPECT_EQ(read("deep/my-game/.gitignore"), "/build/\n");
  EXPECT_EQ(dz({"check", "deep/my-game"}).err, "");
  EXPECT_THAT(dz({"run", "deep/my-game"}), Prints("Hello, world!\n"));
}

TEST_F(Commands, NewUsesTheWorkingFolderAndKeepsItsFiles) {
  write("here/.gitignore", "*.tmp");
  ASSERT_THAT(dz({"new", "."}, "here"), Succeeds());
  EXPECT_THAT(read("here/dazzle.toml"), HasSubstr("name = \"here\""));
  EXPECT_EQ(read("here/.gitignore"), "*.tmp\n/build/\n");
}

TEST_F(Commands, NewRefusesAndCreatesNothing) {
  for (const char* name : {"2d", "a b", "while", "std"}) {
    EXPECT_THAT(dz({"new", name}), FailsWith("cannot name a project"));
    EXPECT_FALSE(exists(name));
  }
  EXPECT_THAT(dz({"new", "."}), FailsWith("already holds a project"));
  EXPECT_EQ(read("src/main.dz"), program_printing("one"));
}

TEST_F(Commands, TheProjectIsNamedOrFoundAbove) {
  const std::string checked = dz({"check"}).out;
  EXPECT_THAT(checked, MatchesRegex("checked 2 modules, [0-9]+ files\n"));
  EXPECT_THAT(dz({"check"}, "src"), Prints(checked));
  EXPECT_THAT(dz({"check", ".."}, "src"), Prints(checked));
  EXPECT_THAT(dz({"check", path("dazzle.toml")}, ".."), Prints(checked));
  EXPECT_FALSE(exists("build"));
}

TEST_F(Commands, TheLastModeWinsOverTheOthersAndTheManifest) {
  write("dazzle.toml", manifest("game", "[build]\noptimize = \"shipping\""));
  write("src/main.dz", R"(fn main() {
    #if DEBUG { println!("debug") }
    #if RELEASE { println!("release") }
    #if SHIPPING { println!("shipping") }
}
)");
  EXPECT_THAT(dz({"run"}), Prints("shipping\n"));
  EXPECT_THAT(dz({"run", "--release", "--debug"}), Prints("debug\n"));
  EXPECT_THAT(dz({"run", "--release", "--debug", "--release"}), Prints("release\n"));
}

TEST_F(Commands, RunPassesArgumentsEnvironmentAndStatus) {
  write("src/main.dz", R"(fn main() -> i32 {
    let args = Process::args()
    println!("{} [{}] [{}]", args.len(), args[1], args[2])
    let value = Process::env("CPATH") or return 2
    println!("{}", value)
    return 200
}
)");
  environment["CPATH"] = "kept";
  const Result result = dz({"run", "--", "--release", "a b"});
  EXPECT_EQ(result.out, "3 [--release] [a b]\nkept\n") << result;
  EXPECT_EQ(result.status, 200);
}

TEST_F(Commands, APanicGivesStatusOne) {
  write("src/main.dz", "fn main() { panic!(\"out of luck\") }\n");
  EXPECT_THAT(dz({"run"}), FailsWith("out of luck"));
}

TEST_F(Commands, AnExecutableNeedsMainAndALibraryDoesNotRun) {
  write("src/main.dz", "pub fn seven() -> i32 { return 7 }\n");
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0802]"));
  write("dazzle.toml", manifest("game", "[build]\noutput = \"static-lib\""));
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_THAT(dz({"run"}), FailsWith("error[DZ0802]"));
}

TEST_F(Commands, Timings) {
  const std::string line = "  [^\n]{24} [ 0-9]{7}\\.[0-9] ms\n";
  for (const char* command : {"check", "cpp", "build", "run"}) {
    const std::string timings = dz({command, "--timings"}).err;
    EXPECT_THAT(timings, MatchesRegex("timings:\n(" + line + ")+"));
    EXPECT_THAT(timings, ContainsRegex("\n  total [^\n]*\n$"));
  }
}

TEST_F(Commands, Dumps) {
  EXPECT_THAT(dz({"lex", "src/main.dz"}).out, HasSubstr("println"));
  EXPECT_THAT(dz({"parse", "src/main.dz"}).out, HasSubstr("main"));
  EXPECT_THAT(dz({"hir"}).out, HasSubstr("main"));
  EXPECT_THAT(dz({"lex", "absent.dz"}), FailsWith("error: cannot read `absent.dz`"));
  write("bad.dz", "fn (");
  EXPECT_THAT(dz({"parse", "bad.dz"}), FailsWith("bad.dz:1:"));
}

TEST_F(Commands, DiagnosticsGoToStandardErrorAndJsonToStandardOutput) {
  write("src/main.dz", "fn main() {\n    absent()\n}\n");
  const Result human = dz({"check"});
  EXPECT_THAT(human, FailsWith("┌─ src/main.dz:2:5\n  │\n2 │     absent()\n  │     ^^^^^^"));
  EXPECT_THAT(human.err, testing::EndsWith("\n\n1 error emitted\n"));
  EXPECT_EQ(human.out, "");

  const Result json = dz({"check", "--format", "json"});
  EXPECT_THAT(json.out, HasSubstr(R"("file":"src/main.dz","line":2,"column":5,"start":16,"end":22)"));
  EXPECT_EQ(json.err, "");
  EXPECT_EQ(json.status, 1);
}

TEST_F(Commands, ColourIsOnlyForATerminalThatWantsIt) {
  write("src/main.dz", "fn main() { absent() }\n");
  environment["DZ"] = install_folder() / "bin/dz";
  const Words on_a_terminal = {"script", "--quiet", "--command", "\"$DZ\" check", "/dev/null"};
  EXPECT_THAT(run(on_a_terminal).out, HasSubstr("\x1b[1;31merror[DZ0301]"));
  EXPECT_THAT(dz({"check"}).err, Not(HasSubstr("\x1b")));
  environment["NO_COLOR"] = "1";
  EXPECT_THAT(run(on_a_terminal).out, testing::AllOf(HasSubstr("error[DZ0301]"), Not(HasSubstr("\x1b[1"))));
}

TEST_F(Commands, Placements) {
  write("src/main.dz", "fn main() {\n    let _all = (String(\"a\"), Box(1))\n}\n");
  write("src/a.dz", "fn name() -> String { return format!(\"{}\", 1) }\n");
  EXPECT_THAT(dz({"placements"}).out, MatchesRegex("src/a.dz:1:30: [^\n]+  heap\n"
                                                   "src/main.dz:2:17: String[^\n]*  heap\n"
                                                   "src/main.dz:2:30: Box[^\n]*  heap\n"
                                                   "3 allocations, 0 in a region\n"));
  EXPECT_THAT(dz({"placements", "--format=json"}).out,
              testing::AllOf(StartsWith("{\"sites\": [\n  {\"file\":\"src/a.dz\",\"line\":1,\"column\":30,"),
                             HasSubstr(R"("drop_skipped":false,"placement":"heap","why":)")));
  write("src/a.dz", "fn name() { absent() }\n");
  EXPECT_THAT(dz({"placements"}), testing::AllOf(FailsWith("DZ0301"), testing::Field(&Result::out, "")));
}

TEST_F(Commands, Explain) {
  const Result explained = dz({"explain", "DZ0401"});
  EXPECT_THAT(explained.out,
              testing::AllOf(StartsWith("DZ0401: "), ContainsRegex("\nWrong:\n\n    .*\nRight:\n\n    ")));
  EXPECT_THAT(explained.out, testing::AllOf(Not(HasSubstr("```")), Not(HasSubstr("## "))));
  for (const char* spelling : {"0401", "401", "dz0401"}) EXPECT_THAT(dz({"explain", spelling}), Prints(explained.out));
  for (const char* unknown : {"DZ9999", "0", "x", "65937"})
    EXPECT_THAT(dz({"explain", unknown}), FailsWith("there is no code"));
  EXPECT_THAT(dz({"explain"}).out, MatchesRegex("(DZ0[0-9]{3}  [^\n]+\n)+"));
}

TEST_F(Commands, AFailedWriteToStandardOutputIsAnError) {
  EXPECT_THAT(run({"sh", "-c", "\"$0\" --version >/dev/full", install_folder() / "bin/dz"}), FailsWith("cannot write"));
}

}  // namespace
}  // namespace dz::test
