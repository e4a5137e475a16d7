// Recipes: how C and C++ libraries are found, built, imported and linked, and how their failures are told.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::AllOf;

// Prints a number before `main`, so that a library shows itself without being imported.
std::string announcing(const std::string& number, const std::string& first = "") {
  return first + "\n#include <stdio.h>\n__attribute__((constructor)) static void say(void) { printf(\"%d \", " +
         number + "); }\n";
}

class Recipes : public ProjectTest {
 protected:
  void write_manifest(const std::string& rest) const { write("dazzle.toml", manifest("game", rest)); }

  std::set<std::string> errors_with(const std::string& rest) const {
    write_manifest(rest);
    return check(*this).errors;
  }

  void write_cmake_project() const {
    write("dice/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.20)\nproject(dice C)\nadd_library(dice dice.c)\n"
          "target_compile_definitions(dice PRIVATE SIDES=${SIDES})\n"
          "install(TARGETS dice)\ninstall(FILES dice.h DESTINATION include)\n");
    write("dice/dice.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint roll(void);\n");
    write("dice/dice.c", "int roll(void) { return SIDES; }\n");
    write("use.c", announcing("roll()", "#include <dice.h>"));
  }
};

TEST_F(Recipes, MistakesAreToldWhereTheyAre) {
  write("a.c", "");
  write("CMakeLists.txt", "");
  for (const std::string line :
       {R"(sources = ["a.txt"])", R"(uses = ["none"])", "options = { A = 1 }", R"(version = "1")", "thread_safe = 1",
        R"(defines = [""])", R"(target.amiga.flags = [])", R"(target.windows.sources = "a.c")",
        R"(import = ["<a.h>"])"}) {
    EXPECT_THAT(errors_with("[cpp.libs.a]\n" + line), ElementsAre("dazzle.toml:8 DZ0004")) << line;
  }
  for (const std::string line : {R"(sources = ["b.c"])", R"(root = "none")", R"(header = "a.h")", R"(cmake = "src")"}) {
    EXPECT_THAT(errors_with("[cpp.libs.a]\n" + line), ElementsAre("dazzle.toml:8 DZ0701")) << line;
  }
  EXPECT_THAT(errors_with("[cpp.libs.a]\ncmake = \".\"\nsources = [\"a.c\"]"), ElementsAre("dazzle.toml:9 DZ0004"));
  EXPECT_THAT(errors_with("a = { cpp = \"a\" }\n[cpp.libs.a]"), ElementsAre("dazzle.toml:7 DZ0004"));
  write_library("b", "[cpp.libs.a]");
  EXPECT_THAT(errors_with("b = { path = \"libs/b\" }\n\n[cpp.libs.a]"), ElementsAre("dazzle.toml:9 DZ0004"));
}

TEST_F(Recipes, EachSettingReachesWhatItShould) {
  write_manifest(R"([cpp]
defines = ["ALL=1"]
[cpp.libs.tiny]
header = "tiny/tiny.h"
include_dirs = ["tiny"]
defines = ["TINY_IMPLEMENTATION"]
[cpp.libs.main]
root = "native"
sources = ["*"]
uses = ["tiny"]
flags = ["-DFLAG=10"]
target.linux = { defines = ["HERE=100"], link_libs = ["m"] }
target.windows = { defines = ["HERE=0"], link_libs = ["user32"] }
)");
  write("tiny/tiny.h", "int tiny(void);\n#ifdef TINY_IMPLEMENTATION\nint tiny(void) { return 1000; }\n#endif\n");
  write("native/notes.txt", "not a source");
  write("native/a.c", announcing("ALL + FLAG + HERE + tiny() + thrown()", "#include <tiny.h>\nint thrown(void);"));
  write("native/b.cc", "extern \"C\" int thrown() { try { throw 10000; } catch (int number) { return number; } }\n");
  EXPECT_THAT(dz({"run", "--hermetic"}), Prints("11111 one\n"));
  EXPECT_THAT(read("build/compile_commands.json"), AllOf(HasSubstr("native/a.c"), HasSubstr("cpp/game.cpp")));
  EXPECT_THAT(dz({"run", "--cxx", "g++"}), Prints("11111 one\n"));
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_FALSE(exists("build"));
}

TEST_F(Recipes, NoObjectIsStale) {
  write_manifest("[cpp.libs.a]\nsources = [\"native/*.c\"]\ninclude_dirs = [\"early\", \"late\"]");
  write("native/a.c", announcing("VALUE", "#include <sub/value.h>"));
  for (const Words& run : {Words{"run"}, Words{"run", "--cxx=g++"}}) {
    std::filesystem::remove_all(path("early"));
    write("late/sub/value.h", "#define VALUE 1\n");
    EXPECT_THAT(dz(run), Prints("1 one\n"));
    write("late/sub/value.h", "#define VALUE 2\n");
    EXPECT_THAT(dz(run), Prints("2 one\n"));
    write("early/sub/value.h", "#define VALUE 3\n");
    EXPECT_THAT(dz(run), Prints("3 one\n"));
    write("native/b.c", announcing("3"));
    EXPECT_THAT(dz(run), Prints("3 3 one\n"));
    std::filesystem::remove(path("native/b.c"));
    EXPECT_THAT(dz(run), Prints("3 one\n"));
  }
}

TEST_F(Recipes, ASecondProjectCompilesNothingOfTheSameSources) {
  for (const std::string project : {"first", "second"}) {
    write(project + "/dazzle.toml", manifest("game", "[cpp.libs.a]\nsources = [\"a.c\"]\ninclude_dirs = [\"inc\"]"));
    write(project + "/src/main.dz", program_printing("one"));
    write(project + "/a.c", announcing("VALUE", "#include <value.h>\n// " + path().string()));
    write(project + "/inc/value.h", "#define VALUE 1\n");
  }
  EXPECT_THAT(dz({"run", "--verbose", "first"}).err, HasSubstr("compiling " + path("first/a.c").string()));
  EXPECT_THAT(dz({"run", "--verbose", "second"}).err, HasSubstr("cached " + path("second/a.c").string()));
  write("second/inc/value.h", "#define VALUE 2\n");
  EXPECT_THAT(dz({"run", "second"}), Prints("2 one\n"));
}

TEST_F(Recipes, FailuresAreToldAtTheRecipe) {
  write_manifest("[cpp.libs.a]\nsources = [\"a.c\"]");
  write("a.c", "int broken = ;\n");
  EXPECT_THAT(dz({"build"}), AllOf(FailsWith("error[DZ0701]"), FailsWith("dazzle.toml:7:"), FailsWith("a.c:1:")));
  write("a.c", announcing("nowhere()", "int nowhere(void);"));
  for (const std::string compiler : {"bundled", "g++"}) {
    EXPECT_THAT(dz({"build", "--cxx", compiler}),
                AllOf(FailsWith("undefined symbol `nowhere`"), FailsWith("dazzle.toml:7:"), FailsWith("`link_libs`")));
  }
  write_manifest("[cpp.libs.a]\nlink_libs = [\"no-such-library\"]");
  EXPECT_THAT(dz({"build"}),
              AllOf(FailsWith("cannot find the library `no-such-library`"), FailsWith("dazzle.toml:8:")));
}

TEST_F(Recipes, TheSystemIsSearchedOnlyWhenItIsNamed) {
  write("a.c", announcing("(int)crc32(0, (const Bytef*)\"\", 0)", "#include <zlib.h>"));
  write_manifest("[cpp.libs.packer]\nsources = [\"a.c\"]");
  EXPECT_THAT(dz({"build"}), FailsWith("'zlib.h' file not found"));
  write_manifest("[cpp.libs.packer]\nsources = [\"a.c\"]\nlink_libs = [\"z\"]");
  EXPECT_THAT(dz({"run"}), Prints("0 one\n"));
  EXPECT_THAT(dz({"build", "--hermetic"}), FailsWith("the recipe `packer` needs the system's `z`"));
}

TEST_F(Recipes, APrebuiltLibraryIsLinkedAgainWhenItChanges) {
  write_manifest("[cpp.libs.a]\nsources = [\"a.c\"]\nlib_dirs = [\"lib\"]\nlink_libs = [\"dice\"]");
  write("a.c", announcing("roll()", "int roll(void);"));
  for (const std::string value : {"1", "2"}) {
    write("lib/dice.c", "int roll(void) { return " + value + "; }\n");
    ASSERT_THAT(dz({"cc", "-c", "dice.c"}, "lib"), Succeeds());
    ASSERT_THAT(dz({"ar", "rcs", "libdice.a", "dice.o"}, "lib"), Succeeds());
    EXPECT_THAT(dz({"run", "--hermetic"}), Prints(value + " one\n"));
  }
  write("lib/dice.c", "int roll(void) { return 3; }\n");
  ASSERT_THAT(dz({"cc", "-shared", "-fPIC", "dice.c", "-o", "libdice.so"}, "lib"), Succeeds());
  EXPECT_THAT(dz({"run"}), Prints("3 one\n"));
  EXPECT_THAT(dz({"run", "--shipping"}), Prints("3 one\n"));
}

TEST_F(Recipes, AHeaderThatWasOnlyAskedAboutIsAnInput) {
  write_manifest("[cpp.libs.a]\nsources = [\"a.c\"]\ninclude_dirs = [\"include\"]");
  write("include/other.h", "");
  write("a.c", announcing("N", "#if __has_include(<extra.h>)\n#define N 2\n#else\n#define N 1\n#endif"));
  EXPECT_THAT(dz({"run"}), Prints("1 one\n"));
  write("include/extra.h", "");
  EXPECT_THAT(dz({"run"}), Prints("2 one\n"));
  std::filesystem::remove(path("include/extra.h"));
  EXPECT_THAT(dz({"run"}), Prints("1 one\n"));
}

TEST_F(Recipes, AnImportFollowsAHeaderThatWasOnlyAskedAbout) {
  write_manifest("a = { cpp = \"a\" }\n[cpp.libs.a]\nimport = [\"a.h\"]\ninclude_dirs = [\"include\"]");
  write("include/a.h", "#if __has_include(<extra.h>)\n#define N 2\n#else\n#define N 1\n#endif\n");
  write("include/extra.h", "");
  write("src/main.dz", "fn main() { println!(\"{}\", a::N) }\n");
  EXPECT_THAT(dz({"run"}), Prints("2\n"));
  std::filesystem::remove(path("include/extra.h"));
  EXPECT_THAT(dz({"run"}), Prints("1\n"));
}

TEST_F(Recipes, ASharedLibrarysOwnImportsAreLeftToTheLoader) {
  write_manifest("[cpp.libs.a]\nsources = [\"a.c\"]\nlib_dirs = [\"lib\"]\nlink_libs = [\"dice\"]");
  write("a.c", announcing("roll()", "int roll(void);"));
  write("lib/dice.c", "int newer(void);\nint unused(void) { return newer(); }\nint roll(void) { return 3; }\n");
  ASSERT_THAT(dz({"cc", "-shared", "-fPIC", "dice.c", "-o", "libdice.so"}, "lib"), Succeeds());
  EXPECT_THAT(dz({"run"}), Prints("3 one\n"));
}

TEST_F(Recipes, OneFromGitNeedsNoManifest) {
  environment["DZ_CACHE_DIR"] = path("../cache");
  write("../dice/code/a.c", announcing("6"));
  ASSERT_THAT(
      run({"sh", "-ec",
           "git init -q; git add .; git -c user.name=test -c user.email=test@invalid commit -qm one; git tag v1"},
          "../dice"),
      Succeeds());
  write_manifest("[cpp.libs.dice]\ngit = \"../dice\"\nversion = \"1\"\nroot = \"code\"\nsources = [\"*.c\"]");
  EXPECT_THAT(dz({"run"}), Prints("6 one\n"));
  EXPECT_THAT(read("dazzle.lock"), HasSubstr("../dice"));
}

TEST_F(Recipes, CMakeRunsOnlyWhenSomethingHasChanged) {
  write_cmake_project();
  const std::string recipes =
      "[cpp.libs.use]\nsources = [\"use.c\"]\nuses = [\"dice\"]\n[cpp.libs.dice]\ncmake = \"dice\"\n";
  write_manifest(recipes + "options = { SIDES = 6 }");
  EXPECT_THAT(dz({"run"}), Prints("6 one\n"));
  write("src/main.dz", program_printing("two"));
  write("dice/dice.c", read("dice/dice.c"));
  EXPECT_THAT(dz({"run", "--verbose"}).err, Not(HasSubstr("CMake")));
  write("dice/dice.c", "int roll(void) { return SIDES + 1; }\n");
  EXPECT_THAT(dz({"run"}), Prints("7 two\n"));
  write("dice/dice.c", "int roll(void) { return SIDES + 2; }\n");
  std::filesystem::last_write_time(path("dice/dice.c"), std::filesystem::last_write_time(path("use.c")));
  EXPECT_THAT(dz({"run"}), Prints("8 two\n"));
  EXPECT_THAT(dz({"run", "--cxx=g++"}), Prints("8 two\n"));

  write("dice/dice.pc", "libdir=${pcfiledir}/..\nName: dice\nLibs: -L${libdir} -ldice\nLibs.private: -lz\n");
  write("dice/CMakeLists.txt", read("dice/CMakeLists.txt") + "install(FILES dice.pc DESTINATION lib/pkgconfig)\n");
  write_manifest(recipes + "options = { SIDES = 20 }");
  EXPECT_THAT(dz({"run"}), Prints("22 two\n"));
  EXPECT_THAT(dz({"check", "--hermetic"}), FailsWith("the recipe `dice` needs the system's `z`"));

  write("dice/dice.c", "broken\n");
  EXPECT_THAT(dz({"check"}), AllOf(FailsWith("error[DZ0701]: CMake could not build `dice`"), FailsWith("dice.c:1:")));
  environment["PATH"] = "";
  EXPECT_THAT(dz({"check"}), FailsWith("the recipe `dice` needs CMake"));
  EXPECT_THAT(dz({"clean"}), Succeeds());
  EXPECT_FALSE(exists("build"));
}

class Imports : public Recipes {
 protected:
  Imports() {
    write_manifest(
        "dice = { cpp = \"dice\" }\n[cpp.libs.dice]\nimport = [\"dice.h\"]\ninclude_dirs = [\"early\", \"late\"]\n"
        "sources = [\"dice.c\"]");
    write("late/dice.h", "int roll(void);\nint lost(void);\nstatic inline int sides(void) { return 6; }\n");
    write("dice.c", "int roll(void) { return 4; }\n");
    write_main("dice::roll() + dice::sides()");
  }

  void write_main(const std::string& value) const {
    write("src/main.dz", "fn main() {\n    println!(\"{}\", " + value + ")\n}\n");
  }
};

TEST_F(Imports, AHeaderThatCannotBeReadIsToldAtTheRecipe) {
  write("late/dice.h", "int broken = ;\n");
  EXPECT_THAT(dz({"check"}), AllOf(FailsWith("error[DZ0702]"), FailsWith("dazzle.toml:8:"), FailsWith("dice.h:1:")));
  std::filesystem::remove(path("late/dice.h"));
  EXPECT_THAT(dz({"check"}), AllOf(FailsWith("error[DZ0702]: cannot find the header `dice.h`"),
                                   FailsWith("dazzle.toml:9:"), FailsWith("`include_dirs`")));
}

TEST_F(Imports, ALiteralLeavesTheFieldsOfEveryBaseZero) {
  write("late/dice.h",
        "struct A { int a = 1; virtual ~A() {} };\nstruct B { int b = 2; };\nstruct D : A, B { int d = 3; };\n");
  write_manifest("dice = { cpp = \"dice\" }\n[cpp.libs.dice]\nimport = [\"dice.h\"]\ninclude_dirs = [\"late\"]");
  write("src/main.dz", "fn main() {\n    let d = dice::D{}\n    println!(\"{} {} {}\", d.a, d.b, d.d)\n}\n");
  EXPECT_THAT(dz({"run"}), Prints("0 0 0\n"));
}

TEST_F(Imports, HeadersAreReadOnceAndAreNeverStale) {
  const Result first = dz({"run", "--verbose"});
  EXPECT_THAT(first, Prints("10\n"));
  EXPECT_THAT(first.err, AllOf(HasSubstr("importing"), HasSubstr("precompiling")));
  write_main("dice::roll() * dice::sides()");
  const Result second = dz({"run", "--verbose"});
  EXPECT_THAT(second, Prints("24\n"));
  EXPECT_THAT(second.err, Not(testing::AnyOf(HasSubstr("importing"), HasSubstr("precompiling"))));

  write("late/dice.h", "int roll(void);\nstatic inline int sides(void) { return 8; }\n");
  EXPECT_THAT(dz({"run"}), Prints("32\n"));
  write("early/dice.h", "int roll(void);\nstatic inline int sides(void) { return 20; }\n");
  EXPECT_THAT(dz({"run"}), Prints("80\n"));
  EXPECT_THAT(dz({"run", "--cxx=g++"}), Prints("80\n"));
}

TEST_F(Imports, AProjectThatIsMovedUsesTheHeadersInItsNewPlace) {
  const Words parts = {"dazzle.toml", "dice.c", "late", "src"};
  std::filesystem::create_directory(path("before"));
  for (const std::string& part : parts) std::filesystem::rename(path(part), path("before/" + part));
  EXPECT_THAT(dz({"run"}, "before"), Prints("10\n"));
  std::filesystem::rename(path("before"), path("after"));
  write("after/src/main.dz", "fn main() { println!(\"{}\", dice::sides()) }\n");
  EXPECT_THAT(dz({"run"}, "after"), Prints("6\n"));
  write("after/late/dice.h", "static inline int sides(void) { return 8; }\n");
  EXPECT_THAT(dz({"run"}, "after"), Prints("8\n"));
}

TEST_F(Imports, APrebuiltCLibraryNeedsCLinkage) {
  write_manifest("dice = { cpp = \"dice\" }\n[cpp.libs.dice]\nimport = [\"dice.h\"]\ninclude_dirs = [\"late\"]");
  EXPECT_THAT(dz({"build"}), FailsWith("its header lacks `extern \"C\"`"));
}

TEST_F(Imports, AnUndefinedSymbolIsToldAtTheCall) {
  write_main("dice::lost()");
  for (const std::string compiler : {"bundled", "g++"}) {
    EXPECT_THAT(dz({"build", "--cxx", compiler}),
                AllOf(FailsWith("undefined symbol `lost`"), FailsWith("src/main.dz:2:26")));
  }
}

}  // namespace
}  // namespace dz::test
