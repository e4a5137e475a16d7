// `dz run --hot` beside editors, debuggers and hosts, in a large program, and over a long session.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <fstream>
#include <thread>

#include "tests/toolchain/conversation.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

std::string frame_giving(const std::string& value) { return "fn frame() -> i32 {\n    return " + value + "\n}\n"; }

std::string proc_file(pid_t process, const std::string& name) {
  std::ifstream file("/proc/" + std::to_string(process) + "/" + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

pid_t child_of(pid_t parent) {
  for (const auto& thread : fs::directory_iterator("/proc/" + std::to_string(parent) + "/task")) {
    const std::string children = proc_file(parent, "task/" + thread.path().filename().string() + "/children");
    if (!children.empty()) return std::stoi(children);
  }
  return 0;
}

size_t resident_kilobytes(pid_t process) {
  return std::stoul(llvm::StringRef(proc_file(process, "status")).split("VmRSS:").second.str());
}

size_t library_count(pid_t process) {
  const std::string maps = proc_file(process, "maps");
  return llvm::count_if(llvm::split(maps, '\n'),
                        [](llvm::StringRef line) { return line.contains(" r-x") && line.contains("memfd:"); });
}

class Hot : public ProjectTest {
 protected:
  Hot() {
    write("src/main.dz", read_text(repository() / "tests/hot/main.dz"));
    write("src/game.dz", frame_giving("1"));
  }

  void replace(const std::string& file, const std::string& old, const std::string& with) const {
    std::string text = read(file);
    ASSERT_THAT(text, HasSubstr(old));
    write(file, text.replace(text.find(old), old.size(), with));
  }

  std::string outcome_of(Conversation& session, const std::string& text) const {
    session.at_once([&] { write("src/game.dz", text); });
    return session.ask_until_outcome();
  }

  std::string outcome_of(Conversation& session, const std::string& old, const std::string& with) const {
    session.at_once([&] { replace("src/game.dz", old, with); });
    return session.ask_until_outcome();
  }

  // What the program says once it has taken the new text.
  std::string after_saving(Conversation& session, const std::string& text) const {
    EXPECT_THAT(outcome_of(session, text), StartsWith("reloaded")) << session.errors();
    return session.ask();
  }

  // Each has a text and a function of its own, and every 25th another layout.
  void reload_often(const Words& arguments, int count, bool checks_memory) const {
    const auto version = [](int n) {
      return llvm::formatv(R"(struct Kept {{ pub pad{1}: List<i32>, pub text: String = String("kept") }
static KEPT: Kept = Kept{{}
fn frame() -> String {{ return format!("{{} {{}", KEPT.text, version()) }
fn version() -> const &str {{ return helper{0}() }
fn helper{0}() -> const &str {{ return "version {0}" }
)",
                           n, n / 25)
          .str();
    };
    write("src/game.dz", version(0));
    Conversation session(*this, arguments);
    ASSERT_EQ(session.ask(), "kept version 0") << session.errors();
    const pid_t program = child_of(session.process());
    size_t program_early = 0;
    size_t dz_early = 0;
    for (int n = 1; n <= count; ++n) {
      ASSERT_EQ(after_saving(session, version(n)), "kept version " + std::to_string(n));
      if (n != count / 10) continue;
      program_early = resident_kilobytes(program);
      dz_early = resident_kilobytes(session.process());
    }
    EXPECT_LE(library_count(program), 4U);
    if (checks_memory) {
      EXPECT_LT(resident_kilobytes(program), program_early + 512);
      EXPECT_LT(resident_kilobytes(session.process()), dz_early + 40'000);
    }
    EXPECT_EQ(session.finish(), 0) << session.errors();
  }
};

TEST_F(Hot, MemoryStaysBoundedOverAThousandReloads) { reload_often({"run", "--hot"}, 1000, true); }

TEST_F(Hot, AThousandReloadsAreCleanUnderTheAddressSanitizer) {
  reload_often({"run", "--hot", "--sanitize=address"}, 1000, false);
}

TEST_F(Hot, CodeThatAThreadHasLeftIsUnloaded) {
  const auto version = [](int n) {
    return R"(static STOP: Atomic<bool> = Atomic<bool>(false)
struct Crew { pub worker: Thread = spawn!(work()) }
static CREW: Crew = Crew{}
fn work() { while !STOP.load() { nap() } }
fn nap() { Time::sleep(Duration::from_micros()" +
           std::to_string(100 + n) + ")) }\n" + frame_giving(std::to_string(n));
  };
  write("src/game.dz", version(0));
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "0") << session.errors();
  for (int n = 1; n <= 40; ++n) ASSERT_EQ(after_saving(session, version(n)), std::to_string(n));
  EXPECT_LT(library_count(child_of(session.process())), 30U);
}

TEST_F(Hot, FollowsRenamesAndBurstsAndWritesNothing) {
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "1") << session.errors();
  const Times built = times("build");
  session.at_once([&] {
    fs::rename(path("src/game.dz"), path("src/game.dz~"));
    write("src/game.dz", frame_giving("2"));
  });
  EXPECT_THAT(session.ask_until_outcome(), StartsWith("reloaded"));
  EXPECT_EQ(session.ask(), "2");
  write("src/.draft", frame_giving("3"));
  fs::rename(path("src/.draft"), path("src/game.dz"));
  EXPECT_THAT(session.ask_until_outcome(), StartsWith("reloaded"));
  EXPECT_EQ(session.ask(), "3");

  for (int n = 4; n <= 30; ++n) {
    write("src/game.dz", frame_giving(std::to_string(n)));
    std::this_thread::sleep_for(std::chrono::milliseconds(n % 5));
  }
  const auto deadline = std::chrono::steady_clock::now() + Conversation::patience;
  while (session.ask() != "30" && std::chrono::steady_clock::now() < deadline)
    session.outcome(std::chrono::milliseconds(2));
  EXPECT_EQ(session.ask(), "30");
  EXPECT_THAT(written_since(built, "build"), IsEmpty());
  EXPECT_EQ(session.finish(), 0);
}

TEST_F(Hot, SyncTellsOfEachReloadAndIsFalseInOtherBuilds) {
  replace("src/main.dz", "Hot::sync()", "if Hot::sync() { RELOADS += 1 }");
  const std::string counter = "static RELOADS: i32 = 0\n";
  write("src/game.dz", counter + frame_giving("RELOADS"));
  EXPECT_EQ(Conversation(*this, {"run"}).ask(), "0");
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "0") << session.errors();
  EXPECT_EQ(after_saving(session, counter + frame_giving("RELOADS + 10")), "11");
  EXPECT_EQ(after_saving(session, counter + frame_giving("RELOADS + 20")), "22");
}

// Only an excerpt is analysed at first, and the lines that the edit has moved follow.
TEST_F(Hot, ALargeProgramTakesABodyAndThenItsMovedLines) {
  for (int file = 0; file < 4; ++file)
    write(llvm::formatv("src/filler{0}.dz", file),
          llvm::formatv("// {0}\nfn filler{1}() -> i32 {{ return {1} }\n", std::string(80'000, 'x'), file));
  const std::string below = "fn line() -> i32 { return #location.line as i32 }\n";
  write("src/game.dz", frame_giving("line()") + below);
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "4") << session.errors();
  for (int n = 1; n <= 3; ++n) {
    const std::string value = "(filler" + std::to_string(n) + "() * 100 +" + std::string(n, '\n') + " line())";
    std::string answer = after_saving(session, frame_giving(value) + below);
    EXPECT_EQ(std::stoi(answer) / 100, n);
    const auto deadline = std::chrono::steady_clock::now() + Conversation::patience;
    while (std::stoi(answer) % 100 != 4 + n && std::chrono::steady_clock::now() < deadline) answer = session.ask();
    EXPECT_EQ(std::stoi(answer) % 100, 4 + n);
  }
  EXPECT_THAT(outcome_of(session, frame_giving("missing") + below), StartsWith("not reloaded"));
  EXPECT_EQ(after_saving(session, frame_giving("7") + below), "7");
}

TEST_F(Hot, ABreakpointAndAPanicNameLinesOfReloadedCode) {
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "1") << session.errors();
  EXPECT_EQ(
      after_saving(session, "\nfn added(lives: i32) -> i32 {\n    return 6 / lives\n}\n" + frame_giving("added(3)")),
      "2");

  std::atomic<bool> is_done = false;
  std::jthread player([&] {
    while (!is_done && !session.ask().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  });
  const Result gdb = run({"gdb", "-batch", "-nx", "-p", std::to_string(child_of(session.process())), "-ex",
                          "break game.dz:3", "-ex", "continue", "-ex", "backtrace", "-ex", "detach"});
  is_done = true;
  player.join();
  // A system may let only a program's parent debug it.
  if (!llvm::StringRef(gdb.err).contains("ptrace: "))
    EXPECT_THAT(gdb.out, testing::ContainsRegex("added \\(lives=3\\) at .*game.dz:3")) << gdb;

  outcome_of(session, "added(3)", "added(0)");
  EXPECT_EQ(session.finish(), 1);
  EXPECT_THAT(session.errors(), testing::ContainsRegex("game.dz:3: division by zero"));
  EXPECT_THAT(session.errors(), testing::ContainsRegex("frame[^\n]*\n?[^\n]*game.dz:6"));
}

TEST_F(Hot, AHostGetsReloadsThroughItsExports) {
  fs::remove(path("src/main.dz"));
  write("dazzle.toml", manifest("game", "\n[build]\noutput = \"shared-lib\"\n"));
  write("src/game.dz", R"(struct Count { pub calls: i32 = 40 }
static COUNT: Count = Count{}
#[export(c)]
pub fn answer(base: i32) -> i32 { return base + COUNT.calls }
)");
  write("host.c", R"(#include <stdio.h>
#include "game.h"
int answer(int base);
int main(void) {
  game_start();
  for (char line[8]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    game_sync();
    printf("%d\n", answer(2));
  }
  game_stop();
})");
  ASSERT_THAT(dz({"build"}), Succeeds());
  ASSERT_THAT(dz({"cc", "host.c", "-Ibuild/include", "-Lbuild/bin", "-lgame", "-o", "host"}), Succeeds());
  EXPECT_THAT(dz({"run", "--hot"}), FailsWith("name the program that loads it"));

  Conversation session(*this, {"run", "--hot", "--", "./host"});
  ASSERT_EQ(session.ask(), "42") << session.errors();
  EXPECT_THAT(outcome_of(session, "pub calls: i32 = 40", "pub bonus: i32 = 100, pub calls: i32"),
              StartsWith("reloaded"))
      << session.errors();
  EXPECT_THAT(outcome_of(session, "base + COUNT", "base + COUNT.bonus + COUNT"), StartsWith("reloaded"))
      << session.errors();
  EXPECT_EQ(session.ask(), "142");
  EXPECT_THAT(outcome_of(session, "base: i32)", "base: i32, _more: i32)"),
              HasSubstr("the host was built for the old one"));
  EXPECT_EQ(session.finish(), 0) << session.errors();
}

TEST_F(Hot, SaysWhatItCannotDo) {
  EXPECT_THAT(dz({"run", "--hot", "--release"}), FailsWith("only debug builds"));
  replace("src/main.dz", "Hot::sync()", "");
  Conversation session(*this, {"run", "--hot"});
  ASSERT_EQ(session.ask(), "1") << session.errors();
  EXPECT_THAT(outcome_of(session, frame_giving("2")), HasSubstr("never calls `Hot::sync()`"));
}

using Scripts = ProjectTest;

TEST_F(Scripts, RunWithoutAManifestAndLeaveNothingBeside) {
  const std::string text = "#!/usr/bin/env dz\nfn main() { println!(\"{}\", Process::args().len()) }\n";
  write("odd [\"dir\"]/count.dz", text);
  EXPECT_THAT(dz({"run", "count.dz", "a", "--b"}, "odd [\"dir\"]"), Prints("3\n"));
  EXPECT_THAT(dz({"run", "count.dz", "--verbose", "--", "-a"}, "odd [\"dir\"]"), Prints("2\n"));
  EXPECT_EQ(times("odd [\"dir\"]").size(), 1U);

  write("LOUD.DZ", "fn main() { println!(\"loud\") }\n");
  EXPECT_THAT(dz({"run", "LOUD.DZ"}), Prints("loud\n"));

  write("tool", text);
  fs::permissions(path("tool"), fs::perms::owner_exec, fs::perm_options::add);
  environment["PATH"] += ":" + (install_folder() / "bin").string();
  EXPECT_THAT(run({path("tool"), "--help"}), Prints("2\n"));
  write("bad.dz", "#!/usr/bin/env dz\nfn main() { missing() }\n");
  EXPECT_THAT(dz({"run", "bad.dz"}), FailsWith("bad.dz:2:13"));
  EXPECT_THAT(dz({"run", "absent.dz"}), FailsWith("cannot read `absent.dz`"));
}

TEST_F(Hot, ANewStaticIsNoEditOfMain) {
  Conversation dz(*this, {"run", "--hot"});
  ASSERT_EQ(dz.ask(), "1");
  dz.at_once([&] {
    write("src/game.dz", "struct Name { pub text: String = String(\"ab\") }\nstatic NAME: Name = Name{}\n" +
                             frame_giving("NAME.text.len() as i32"));
  });
  EXPECT_THAT(dz.ask_until_outcome(),
              testing::AllOf(testing::StartsWith("reloaded"), testing::Not(HasSubstr("is running"))));
  EXPECT_EQ(dz.ask(), "2");
}

TEST_F(Hot, AHeadersVariablesKeepNoReloadLoaded) {
  write("dazzle.toml",
        "[module]\nname = \"game\"\nsources = [\"src/*.dz\"]\n[dependencies]\nstd = { open = true }\n"
        "c = { cpp = \"names\" }\n[cpp.libs.names]\ninclude_dirs = [\"c\"]\nimport = [\"names.h\"]\n");
  write("c/names.h",
        "#pragma once\n#include <string>\nconst std::string VERSION = \"1.0\";\ninline std::string title = \"a\";\n"
        "static inline int length() { return static_cast<int>(VERSION.size()); }\n");
  write("src/game.dz", frame_giving("c::length()"));
  Conversation dz(*this, {"run", "--hot"});
  ASSERT_EQ(dz.ask(), "3");
  for (int step = 1; step <= 8; ++step) {
    dz.at_once([&] { write("src/game.dz", frame_giving("c::length() + " + std::to_string(step))); });
    ASSERT_THAT(dz.ask_until_outcome(), testing::StartsWith("reloaded"));
    ASSERT_EQ(dz.ask(), std::to_string(3 + step));
  }
  EXPECT_LE(library_count(child_of(dz.process())), 3U);
}

using Restarts = Hot;

TEST_F(Restarts, AProgramThatBuilds) {
  write("src/main.dz",
        "fn main() {\n    println!(\"{}\", frame())\n    let _ = Stdin::read_line() or { ignore; return }\n}\n");
  Conversation session(*this, {"run", "--watch"});
  EXPECT_EQ(session.line(), "1");
  session.at_once([&] { write("src/game.dz", frame_giving("missing")); });
  EXPECT_THAT(session.outcome().value_or(""), StartsWith("not restarted"));
  session.at_once([&] { write("src/game.dz", frame_giving("2")); });
  EXPECT_EQ(session.outcome(), "restarted");
  EXPECT_EQ(session.line(), "2");
}

TEST_F(Restarts, Tests) {
  write("src/test.dz", "#[test]\nfn is_two() { assert(frame() == 2) }\n");
  Conversation session(*this, {"test", "--watch"});
  EXPECT_EQ(session.line(), "running 1 test");
  EXPECT_EQ(session.line(), "  FAIL  game::is_two");
  session.at_once([&] { write("src/game.dz", frame_giving("2")); });
  EXPECT_EQ(session.outcome(), "restarted");
  for (int lines = 0; session.line() != "  ok    game::is_two"; ++lines) ASSERT_LT(lines, 50);
}

}  // namespace
}  // namespace dz::test
