// The `build/` folder: what is in it, what is written again, and what happens when things go wrong.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::EndsWith;

class Builds : public ProjectTest {
 protected:
  // Whether the build found that it had nothing to do.
  bool is_no_op(Words arguments = {}) const {
    arguments.insert(arguments.begin(), {"build", "--timings"});
    const Result result = dz(arguments);
    EXPECT_THAT(result, Succeeds());
    return result.err.find("read sources") == std::string::npos;
  }

  void use_library() const {
    write_library("a");
    write("dazzle.toml", manifest("game", "a = { path = \"libs/a\" }"));
    write("src/main.dz", "fn main() { println!(\"{}\", a::seven()) }\n");
  }
};

TEST_F(Builds, Layout) {
  use_library();
  EXPECT_THAT(dz({"build"}), Prints("built " + path("build/bin/game").string() + "\n"));
  EXPECT_THAT(run({path("build/bin/game")}), Prints("7\n"));
  EXPECT_THAT(written_since({}, "build/cpp"),
              testing::IsSupersetOf({"a.h", "a.cpp", "game.h", "game.cpp", "std.h", "std.cpp", "dz_runtime.h",
                                     "dz_runtime.cpp", "dz_native.h", "dz_native.cpp", "dz_prelude.h"}));
}

TEST_F(Builds, OnlyChangedFilesAreWritten) {
  use_library();
  const std::string in_folder = " in " + path("build/cpp").string() + "\n";
  const Result first = dz({"cpp"});
  EXPECT_THAT(first, Prints("generated " + std::to_string(times("build/cpp").size()) + " files" + in_folder));
  EXPECT_THAT(dz({"cpp"}), Prints("generated 0 files" + in_folder));

  const Times before = times("build/cpp");
  write("libs/a/src/lib.dz", "pub fn seven() -> i32 { return 8 }\n");
  EXPECT_THAT(dz({"cpp"}), Prints("generated 1 file" + in_folder));
  EXPECT_THAT(written_since(before, "build/cpp"), ElementsAre("a.cpp"));
}

TEST_F(Builds, AnEditCompilesOneUnitAndDropsItsOldObject) {
  use_library();
  ASSERT_THAT(dz({"build"}), Succeeds());
  const Times before = times("build/obj/dz");
  write("libs/a/src/lib.dz", "pub fn seven() -> i32 { return 8 }\n");
  EXPECT_THAT(dz({"run"}), Prints("8\n"));
  Words written = written_since(before, "build/obj/dz");
  std::erase_if(written, [](const std::string& name) { return name.starts_with("records/"); });
  EXPECT_THAT(written, testing::UnorderedElementsAre(EndsWith(".o"), EndsWith(".stamp")));
  EXPECT_EQ(times("build/obj/dz").size(), before.size());

  const std::string incremental = read("build/bin/game");
  environment["DZ_CACHE_DIR"] = path("empty");
  fs::remove_all(path("build"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_TRUE(read("build/bin/game") == incremental);
}

TEST_F(Builds, FilesOfARemovedModuleGo) {
  use_library();
  ASSERT_THAT(dz({"build"}), Succeeds());
  write("dazzle.toml", manifest("game"));
  write("src/main.dz", program_printing("alone"));
  EXPECT_THAT(dz({"run"}), Prints("alone\n"));
  EXPECT_FALSE(exists("build/cpp/a.cpp"));
}

TEST_F(Builds, WhatIsNotOursIsNeverRemoved) {
  write("mine/notes.cpp", "");
  fs::create_directories(path("build/obj"));
  fs::create_directory_symlink(path("mine"), path("build/cpp"));
  fs::create_directory_symlink(path("mine"), path("build/obj/dz"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_THAT(written_since({}, "mine"), ElementsAre("notes.cpp"));

  write("build/cpp/Makefile", "");
  write("build/bin/level.map", "");
  write("src/main.dz", program_printing("two"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_TRUE(exists("build/cpp/Makefile"));
  EXPECT_TRUE(exists("build/bin/level.map"));
}

TEST_F(Builds, NothingChangedDoesNothingButRepeatTheWarnings) {
  write("dazzle.toml", manifest("game", "[editor]\n"));
  const Result first = dz({"build"});
  EXPECT_THAT(first.err, HasSubstr("warning[DZ0004]"));
  const Times before = times("build/bin");
  EXPECT_TRUE(is_no_op());
  EXPECT_EQ(dz({"build"}).err, first.err);
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
  EXPECT_THAT(written_since(before, "build/bin"), IsEmpty());
}

TEST_F(Builds, EveryKindOfChangeIsNoticed) {
  ASSERT_FALSE(is_no_op());
  write("src/extra.dz", "fn extra() {}\n");
  EXPECT_FALSE(is_no_op());
  fs::remove(path("src/extra.dz"));
  EXPECT_FALSE(is_no_op());
  write("dazzle.toml", manifest("game", "[flags]\nA = false"));
  EXPECT_FALSE(is_no_op());
  EXPECT_FALSE(is_no_op({"--flag", "A"}));
  EXPECT_FALSE(is_no_op());
  fs::remove(path("build/bin/game"));
  EXPECT_FALSE(is_no_op());
  EXPECT_TRUE(is_no_op());
}

TEST_F(Builds, AnEditThatKeepsSizeAndTimeIsNoticed) {
  ASSERT_THAT(dz({"run"}), Prints("one\n"));
  const fs::file_time_type time = fs::last_write_time(path("src/main.dz"));
  write("src/main.dz", program_printing("two"));
  fs::last_write_time(path("src/main.dz"), time);
  EXPECT_THAT(dz({"run"}), Prints("two\n"));
}

TEST_F(Builds, DamagedFilesAreMadeAgain) {
  ASSERT_THAT(dz({"build"}), Succeeds());
  const std::string source = read("build/cpp/game.cpp");
  for (const auto& [name, time] : times("build")) {
    std::string bytes = read("build/" + name);
    if (!bytes.empty()) bytes[bytes.size() / 2] ^= 1;
    write("build/" + name, bytes);
  }
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
  EXPECT_EQ(read("build/cpp/game.cpp"), source);

  for (const auto& [name, time] : times("build")) {
    fs::remove(path("build/" + name));
    write("build/" + name + "/inside", "a folder in the place of a file");
  }
  EXPECT_THAT(dz({"run"}), Prints("one\n"));

  for (const std::string folder : {"build/cpp", "build/obj", "build/bin"}) {
    fs::remove_all(path(folder));
    write(folder, "a file in the place of a folder");
  }
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
}

TEST_F(Builds, AFailedBuildLeavesTheLastGoodOne) {
  ASSERT_THAT(dz({"build"}), Succeeds());
  const Times before = times("build");
  write("src/main.dz", "fn main() { absent() }\n");
  EXPECT_THAT(dz({"run"}), FailsWith("error[DZ0301]"));
  write("dazzle.toml", "[module");
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0002]"));
  EXPECT_EQ(times("build"), before);

  write("dazzle.toml", manifest("game"));
  write("src/main.dz", program_printing("two"));
  environment["DZ_CXXFLAGS"] = "-labsent";
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0803]: linking"));
  EXPECT_THAT(run({path("build/bin/game")}), Prints("one\n"));
}

TEST_F(Builds, AFailedWriteIsAnOrdinaryError) {
  EXPECT_THAT(run({"sh", "-c", "ulimit -f 1; exec \"$0\" build", install_folder() / "bin/dz"}),
              FailsWith("error: cannot write"));
  EXPECT_THAT(dz({"run"}), Prints("one\n"));

  fs::remove_all(path("build"));
  write("build", "the user's own");
  EXPECT_THAT(dz({"build"}), FailsWith("error: cannot create the folder"));
  EXPECT_EQ(read("build"), "the user's own");
}

TEST_F(Builds, ConcurrentRunsEachRunTheirOwnProgram) {
  write("dazzle.toml", manifest("game", "[flags]\nB = false"));
  write("src/main.dz", "fn main() {\n    #if B { println!(\"b\") } #else { println!(\"a\") }\n}\n");
  const std::string script = R"(for i in 1 2 3; do "$0" run >>a & "$0" run --flag B >>b & done; wait)";
  EXPECT_EQ(run({"sh", "-c", script, install_folder() / "bin/dz"}).err, "");
  EXPECT_EQ(read("a"), "a\na\na\n");
  EXPECT_EQ(read("b"), "b\nb\nb\n");
}

TEST_F(Builds, OddFolderNames) {
  const std::string folder = "a b/\"q\" 'é' $x #1, 100% [z]\\n";
  write(folder + "/dazzle.toml", manifest("game"));
  write(folder + "/src/a \"b\".dz", "fn main() { panic!(\"here\") }\n");
  for (const char* option : {"--debug", "--release", "--cxx=g++"}) {
    EXPECT_THAT(dz({"run", folder, option}), FailsWith("a \"b\".dz:1")) << option;
  }
}

TEST_F(Builds, Libraries) {
  write("src/main.dz", "pub fn seven() -> i32 { return 7 }\n");
  write("user.cpp", "#include \"build/cpp/a_b.h\"\nint main() { return dz::a::b::seven() - 7; }\n");
  for (const auto& [output, file] : {std::pair("static-lib", "liba_b.a"), std::pair("shared-lib", "liba_b.so")}) {
    write("dazzle.toml", manifest("a::b", std::string("[build]\noutput = \"") + output + "\""));
    const std::string library = path("build/bin") / file;
    ASSERT_THAT(dz({"build", "--release"}), Prints("built " + library + "\n"));
    ASSERT_THAT(run({"g++", "user.cpp", library, "-o", "user"}), Succeeds());
    EXPECT_THAT(run({path("user")}), Succeeds());
  }
}

TEST_F(Builds, WithoutACacheTheFirstSaysWhereItKeepsOne) {
  environment["DZ_CACHE_DIR"] = path("dazzle.toml/impossible");
  const Result first = dz({"run"});
  EXPECT_THAT(first, Prints("one\n"));
  EXPECT_THAT(first.err, HasSubstr("note: there is no cache that can be written"));
  write("src/main.dz", program_printing("two"));
  EXPECT_EQ(dz({"run"}).err, "");
}

TEST_F(Builds, AChangedStdIsBuiltInTheCacheOrWithoutOne) {
  environment["DZ_CACHE_DIR"] = path("cache");
  EXPECT_THAT(dz({"run"}), Prints("one\n"));
  EXPECT_THAT(written_since({}, "cache"), Not(Contains(EndsWith(".o"))));
  EXPECT_THAT(dz({"run", "--track-memory"}), Prints("one\n"));
  EXPECT_THAT(written_since({}, "cache"), Contains(EndsWith(".o")));

  environment["DZ_CACHE_DIR"] = path("dazzle.toml/impossible");
  EXPECT_THAT(dz({"run", "--track-memory"}), Prints("one\n"));
}

}  // namespace
}  // namespace dz::test
