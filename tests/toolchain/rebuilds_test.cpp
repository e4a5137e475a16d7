// What a rebuild compiles, the cache that spares it more, and the ways to watch or stop one.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <set>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;

class Rebuilds : public ProjectTest {
 protected:
  Rebuilds() {
    environment["DZ_CACHE_DIR"] = path("cache");
    write("src/main.dz", "fn main() { println!(\"{} {}\", seven(), Point{}.x) }\n");
    write("src/point.dz", "struct Point { pub x: i32 = 1 }\nfn origin() -> i32 { return 0 }\n");
    set_seven(7);
  }

  void set_seven(int value) const {
    write("src/seven.dz", "fn seven() -> i32 { return " + std::to_string(value) + " }\n");
  }

  // The lines of `--verbose` about the units that a run had to compile.
  Words compiled(const std::string& output, Words options = {}, const std::string& folder = "") const {
    options.insert(options.begin(), {"run", "--verbose"});
    const Result result = dz(options, folder);
    EXPECT_THAT(result, Prints(output));
    Words lines;
    for (const llvm::StringRef line : llvm::split(result.err, '\n')) {
      if (line.starts_with("compiling ")) lines.push_back(line.str());
    }
    return lines;
  }
};

TEST_F(Rebuilds, AnEditCompilesOneUnitInEveryMode) {
  for (const Words& options : {Words{}, Words{"--release"}, Words{"--cxx", "g++"}}) {
    set_seven(7);
    EXPECT_THAT(compiled("7 1\n", options), Not(IsEmpty()));
    set_seven(8);
    EXPECT_THAT(compiled("8 1\n", options), testing::SizeIs(1));
  }
}

TEST_F(Rebuilds, VerboseSaysWhy) {
  EXPECT_THAT(compiled("7 1\n"), Each(testing::AnyOf(HasSubstr("nothing is known of an earlier build"),
                                                     HasSubstr("dz_symboliser.cpp: no object was made"))));
  set_seven(8);
  EXPECT_THAT(compiled("8 1\n"), ElementsAre(HasSubstr("src/seven.dz changed")));
  write("src/point.dz", "struct Point { pub x: i32 = 2 }\nfn origin() -> i32 { return 0 }\n");
  EXPECT_THAT(compiled("8 2\n"), ElementsAre(HasSubstr("src/main.dz uses a declaration that changed")));
}

TEST_F(Rebuilds, AnEditToAGenericCompilesItsInstancesAlone) {
  write("src/main.dz", "fn main() { println!(\"{}\", weight(&Point{}) + heavy()) }\n");
  write("src/rock.dz", "struct Rock { pub mass: i32 = 1 }\nfn heavy() -> i32 { return weight(&Rock{}) }\n");
  write("src/weight.dz", "fn weight<T>(_item: &T) -> i32 { return 1 }\n");
  ASSERT_THAT(compiled("2\n"), Not(IsEmpty()));
  write("src/weight.dz", "fn weight<T>(_item: &T) -> i32 { return 4 }\n");
  EXPECT_THAT(compiled("8\n"), ElementsAre(HasSubstr("game.generics")));
}

TEST_F(Rebuilds, AnEditToALongFileCompilesAPartOfIt) {
  constexpr int count = 200;
  const auto write_chain = [&](int middle_step) {
    std::string text = "fn seven() -> i32 { return step0() }\n";
    for (int i = 0; i < count; ++i) {
      text += llvm::formatv(
          "struct Cell{0} {{ pub size: i32 }\n"
          "fn step{0}() -> i32 {{\n"
          "    let mut cells = List<Cell{0}>()\n"
          "    cells.push(Cell{0}{{ size: {1} })\n"
          "    return cells[0].size + {2}\n"
          "}\n",
          i, i == count / 2 ? middle_step : 1, i + 1 < count ? "step" + std::to_string(i + 1) + "()" : "0");
    }
    write("src/seven.dz", text);
  };
  write_chain(1);
  EXPECT_THAT(compiled("200 1\n"), testing::Contains(HasSubstr("game.seven.")).Times(testing::Gt(4)));
  write_chain(2);
  EXPECT_THAT(compiled("201 1\n"), testing::SizeIs(1));

  const std::string rebuilt = read("build/bin/game");
  fs::remove_all(path("build"));
  fs::remove_all(path("cache"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_TRUE(read("build/bin/game") == rebuilt);
}

TEST_F(Rebuilds, GoingBackCompilesNothing) {
  ASSERT_THAT(compiled("7 1\n"), Not(IsEmpty()));
  set_seven(8);
  ASSERT_THAT(compiled("8 1\n"), Not(IsEmpty()));
  ASSERT_THAT(compiled("8 1\n", {"--release"}), Not(IsEmpty()));
  EXPECT_THAT(compiled("8 1\n"), IsEmpty());
  set_seven(7);
  EXPECT_THAT(compiled("7 1\n"), IsEmpty());
  fs::remove_all(path("build"));
  EXPECT_THAT(compiled("7 1\n"), IsEmpty());
}

TEST_F(Rebuilds, ProjectsShareTheObjectsOfALibrary) {
  write_library("kit");
  for (const std::string name : {"one", "two"}) {
    write(name + "/dazzle.toml", manifest(name, "kit = { path = \"../libs/kit\" }"));
    write(name + "/src/main.dz", "fn main() { println!(\"{}\", kit::seven()) }\n");
  }
  EXPECT_THAT(compiled("7\n", {}, "one"), testing::Contains(HasSubstr(" kit.")));
  EXPECT_THAT(compiled("7\n", {}, "two"), AllOf(Not(IsEmpty()), Each(Not(HasSubstr(" kit.")))));
}

TEST_F(Rebuilds, ADamagedOrUnwritableCacheOnlyCostsTime) {
  const size_t units = compiled("7 1\n").size();
  for (const auto& [name, time] : times("cache")) {
    std::string bytes = read("cache/" + name);
    bytes[bytes.size() / 2] ^= 1;
    write("cache/" + name, bytes);
  }
  fs::remove_all(path("build"));
  EXPECT_THAT(compiled("7 1\n"), testing::SizeIs(units));

  fs::remove_all(path("build"));
  environment["DZ_CACHE_DIR"] = path("dazzle.toml/cache");
  EXPECT_THAT(compiled("7 1\n"), testing::SizeIs(units));
}

TEST_F(Rebuilds, ConcurrentBuildsShareAColdCache) {
  write_library("kit");
  std::string script;
  for (const std::string name : {"a", "b", "c", "d"}) {
    write(name + "/dazzle.toml", manifest("same", "kit = { path = \"../libs/kit\" }"));
    write(name + "/src/main.dz", "fn main() { println!(\"{}\", kit::seven()) }\n");
    script += "\"$0\" run " + name + " & ";
  }
  EXPECT_THAT(run({"sh", "-c", script + "wait", install_folder() / "bin/dz"}), Prints("7\n7\n7\n7\n"));
}

TEST_F(Rebuilds, TheCacheCanBeShownAndCleared) {
  const size_t entries = compiled("7 1\n").size() + 1;  // the units, and the runtime's precompiled headers
  write("cache/notes.txt", "not an entry");
  EXPECT_THAT(dz({"cache"}).out,
              AllOf(HasSubstr(path("cache")), HasSubstr("entries  " + std::to_string(entries) + "\n")));
  EXPECT_THAT(dz({"cache", "clear"}).out, HasSubstr("entries  0\n"));
  EXPECT_THAT(written_since({}, "cache"), ElementsAre("notes.txt"));
  EXPECT_THAT(dz({"cache", "purge"}), FailsWith("unexpected argument `purge`"));
}

TEST_F(Rebuilds, ARepeatedWarningFollowsWhatItPointsToInAnotherFile) {
  const std::string declaration = "#[deprecated]\nfn seven() -> i32 { return 7 }\n";
  write("src/seven.dz", declaration);
  EXPECT_THAT(dz({"build"}).err, HasSubstr("src/seven.dz:2:4"));
  write("src/seven.dz", "// Two lines\n// above it.\n" + declaration);
  EXPECT_THAT(dz({"build"}).err, HasSubstr("src/seven.dz:4:4"));
}

TEST_F(Rebuilds, ANewImplIsComparedWithOneThatNoNameLeadsTo) {
  write("src/trait.dz", "trait Marked { }\n");
  write("src/a.dz", "struct A { }\nimpl<T> Marked for (A, T) { }\n");
  write("src/b.dz", "struct B { }\n");
  ASSERT_THAT(dz({"build"}), Succeeds());
  write("src/b.dz", "struct B { }\nimpl<T> Marked for (T, B) { }\n");
  EXPECT_THAT(dz({"build"}), FailsWith("DZ0540"));
}

TEST_F(Rebuilds, WarningsOfUntouchedFilesAreRepeated) {
  write("src/spare.dz", "fn spare() { let forgotten = 1 }\n");
  const std::string warnings = dz({"build"}).err;
  ASSERT_THAT(warnings, HasSubstr("forgotten"));
  set_seven(1000);
  EXPECT_EQ(dz({"build"}).err, warnings);
}

TEST_F(Rebuilds, OneJobMakesTheSameProgramOnOneThread) {
  ASSERT_THAT(dz({"build", "-j", "1", "--trace", "trace.json"}), Succeeds());
  const std::string program = read("build/bin/game");
  llvm::Expected<llvm::json::Value> trace = llvm::json::parse(read("trace.json"));
  ASSERT_TRUE(static_cast<bool>(trace));
  std::set<int64_t> threads;
  Words names;
  for (const llvm::json::Value& event : *trace->getAsObject()->getArray("traceEvents")) {
    threads.insert(*event.getAsObject()->getInteger("tid"));
    names.push_back(event.getAsObject()->getString("name")->str());
  }
  EXPECT_THAT(threads, testing::SizeIs(1));
  EXPECT_THAT(names, AllOf(testing::Contains("link"), testing::Contains(StartsWith("game.seven."))));

  fs::remove_all(path("build"));
  fs::remove_all(path("cache"));
  ASSERT_THAT(dz({"build", "-j8"}), Succeeds());
  EXPECT_TRUE(read("build/bin/game") == program);
  EXPECT_THAT(dz({"build", "-j", "0"}), FailsWith("--jobs"));
  EXPECT_THAT(dz({"build", "--trace", "src"}), FailsWith("cannot write `src`"));
}

TEST_F(Rebuilds, ProgressIsShownOnlyOnATerminal) {
  write_script("slow", "case \"$*\" in *game.cpp*) sleep 1.2;; esac\nexec g++ \"$@\"");
  environment["DZ"] = install_folder() / "bin/dz";
  const Result on_terminal = run({"script", "-qec", "\"$DZ\" build --cxx ./slow", "/dev/null"});
  EXPECT_THAT(on_terminal.out, AllOf(HasSubstr("\x1b[Kcompiling "), HasSubstr("\x1b[Kbuilt ")));
  set_seven(8);
  EXPECT_EQ(dz({"build", "--cxx", "./slow"}).err, "");
}

TEST_F(Rebuilds, AnInterruptLeavesNothingHalfWritten) {
  ASSERT_THAT(dz({"build"}), Succeeds());
  // This compiler starts on its output, and then does to `dz` what Ctrl-C would.
  write_script("stopping", "for last; do :; done\necho half > \"$last\"\nkill -INT $PPID\nsleep 1");
  set_seven(8);
  EXPECT_LT(dz({"build", "-j1", "--cxx", "./stopping"}).status, 0);
  for (const std::string folder : {"build", "cache"})
    EXPECT_THAT(written_since({}, folder), Each(Not(HasSubstr(".tmp"))));
  EXPECT_THAT(run({path("build/bin/game")}), Prints("7 1\n"));
  EXPECT_THAT(dz({"run"}), Prints("8 1\n"));
}

}  // namespace
}  // namespace dz::test
