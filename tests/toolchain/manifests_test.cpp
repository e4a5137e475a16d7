// What a manifest may say, and the diagnostic for each thing that it may not.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Manifests : public ProjectTest {
 protected:
  std::set<std::string> errors_of(const std::string& text) const {
    write("dazzle.toml", text);
    return check(*this).errors;
  }
  // `rest` starts on line 7, inside `[dependencies]`.
  std::set<std::string> errors_after(const std::string& rest) const { return errors_of(manifest("game", rest)); }
  static std::string with_module(const std::string& keys) {
    return "[module]\nname = \"game\"\n" + keys + "\n[dependencies]\nstd = { open = true }\n";
  }
};

TEST_F(Manifests, Unreadable) {
  EXPECT_THAT(errors_after("gone = { path = \"libs/gone\" }"), ElementsAre("dazzle.toml:7 DZ0001"));
  EXPECT_THAT(check(*this, {"elsewhere"}).errors, ElementsAre("DZ0001"));
  std::filesystem::remove(path("dazzle.toml"));
  EXPECT_THAT(dz({"build"}), FailsWith("error[DZ0001]: there is no `dazzle.toml`"));
}

TEST_F(Manifests, BadTomlOrEncoding) {
  for (const char* line : {"a = ", "[", "[[", "a = \"open", "= 1", "é = 1", "a = é", "a = { b = 1", "a = \"\xff\"",
                           "a = [}", "a = { , }", "a = 1979-05-27T"}) {
    EXPECT_THAT(errors_after(line), ElementsAre("dazzle.toml:7 DZ0002")) << line;
  }
  EXPECT_THAT(errors_after("a = " + std::string(100'000, '[')), ElementsAre("dazzle.toml:7 DZ0002"));
  EXPECT_THAT(errors_of("[module]\nname = \"a\"\nname = \"b\"\n"), ElementsAre("dazzle.toml:3 DZ0002"));
}

TEST_F(Manifests, MissingKeys) {
  EXPECT_THAT(errors_of(""), ElementsAre("dazzle.toml:1 DZ0003"));
  EXPECT_THAT(errors_of("\n[module]\nname = \"game\"\n"), ElementsAre("dazzle.toml:2 DZ0003"));
  EXPECT_THAT(errors_of("[module]\nsources = [\"src/*.dz\"]\n"), ElementsAre("dazzle.toml:1 DZ0003"));
  EXPECT_THAT(errors_after("a = { open = true }"), ElementsAre("dazzle.toml:7 DZ0003"));
  EXPECT_THAT(errors_after("a = { git = \"a.git\" }"), ElementsAre("dazzle.toml:7 DZ0003"));
}

TEST_F(Manifests, BadDependencies) {
  write_library("a");
  for (const char* line : {
           R"(a = "libs/a")",
           R"(a = { path = 3 })",
           R"(a = { path = "libs/a", via = "std::a" })",
           R"(a = { path = "libs/a", open = "yes" })",
           R"(a = { path = "libs/a", flags = "X" })",
           R"(a = { path = "libs/a", version = "1.0" })",
           R"(a = { path = "libs/a", namespaces = ["n"] })",
           R"(a = { git = "a.git", rev = "main" })",
           R"(a = { git = "a.git", rev = "main", version = "1" })",
           R"(a = { cpp = "none" })",
           R"(a = { via = "std" })",
           R"(a-b = { path = "libs/a" })",
           R"(while = { path = "libs/a" })",
           R"(std = { open = false })",
       }) {
    EXPECT_THAT(errors_after(line), ElementsAre("dazzle.toml:7 DZ0004")) << line;
  }
}

TEST_F(Manifests, BadValues) {
  for (const char* table :
       {"[build]\noutput = \"dll\"", "[build]\noptimize = true", "[build]\ncpp_standard = \"c++14\"",
        "[build]\ntype_info = \"some\"", "[build]\ntrack_memory = 1", "\n[build.target.amiga]",
        "[build.target.web]\ncxx = []", "[flags]\nDEBUG = true", "[flags]\nA = \"on\"", "[flags]\nA = { default = 1 }",
        "[names]\nPath = true"}) {
    EXPECT_THAT(errors_after(table), ElementsAre("dazzle.toml:8 DZ0004")) << table;
  }
  for (const char* name : {"my-game", "", "a::", "2d", "../up", "std"}) {
    EXPECT_THAT(errors_of(manifest(name)), ElementsAre("dazzle.toml:2 DZ0004")) << name;
  }
  EXPECT_THAT(errors_of(with_module("sources = \"src\"")), ElementsAre("dazzle.toml:3 DZ0004"));
  EXPECT_THAT(errors_of(with_module("sources = [\"src/[a.dz\"]")), ElementsAre("dazzle.toml:3 DZ0004"));
}

TEST_F(Manifests, LoadingGoesOnAfterAnError) {
  write_library("a");
  EXPECT_THAT(errors_after("a = { path = \"libs/a\" }\na = { path = \"libs/a\" }\nb = { path = \"libs/b\" }\nc = {}"),
              ElementsAre("dazzle.toml:10 DZ0003", "dazzle.toml:8 DZ0004", "dazzle.toml:9 DZ0001"));
}

TEST_F(Manifests, UnknownKeysAreWarnings) {
  write("dazzle.toml", manifest("game", "[build]\noptimise = \"release\"\n[editor]\n"));
  const Findings found = check(*this);
  EXPECT_THAT(found.errors, IsEmpty());
  EXPECT_THAT(found.warnings, ElementsAre("dazzle.toml:8 DZ0004", "dazzle.toml:9 DZ0004"));
  EXPECT_THAT(found.result.out, HasSubstr("did you mean `optimize`?"));
}

TEST_F(Manifests, PatternsThatMatchNothing) {
  EXPECT_THAT(errors_of(with_module("sources = [\"code/*.dz\"]")), ElementsAre("dazzle.toml:3 DZ0005"));
  EXPECT_THAT(errors_of(with_module("sources = [\"src/*.dz\"]\nexclude = [\"**\"]")),
              ElementsAre("dazzle.toml:3 DZ0005"));
  EXPECT_THAT(errors_of(with_module("sources = [\"src/*.dz\",\n\"code/*.dz\"]")), IsEmpty());
  EXPECT_THAT(check(*this).warnings, ElementsAre("dazzle.toml:4 DZ0005"));
}

TEST_F(Manifests, AFileCountsOnceAndMayBeExcluded) {
  write("src/scratch/deep/old.dz", "not Dazzle");
  std::filesystem::create_symlink("main.dz", path("src/same.dz"));
  EXPECT_THAT(errors_of(with_module("sources = [\"src/**/*.dz\", \"./src/main.dz\"]\nexclude = [\"src/scratch/**\"]")),
              IsEmpty());
}

TEST_F(Manifests, Cycles) {
  EXPECT_THAT(errors_after("me = { path = \".\" }"), ElementsAre("dazzle.toml:7 DZ0006"));
  write_library("a", "\ngame = { path = \"../..\" }");
  EXPECT_THAT(errors_after("a = { path = \"libs/a\" }"), ElementsAre("dazzle.toml:8 DZ0006"));
  EXPECT_THAT(dz({"check"}), FailsWith("game → a → game"));
  EXPECT_THAT(errors_after("b = { via = \"b::c\" }"), ElementsAre("dazzle.toml:7 DZ0006"));
}

TEST_F(Manifests, OneManifestByTwoRoutesIsOneModule) {
  write_library("a");
  std::filesystem::create_directory_symlink("a", path("libs/link"));
  write("dazzle.toml", manifest("game", "a = { path = \"libs/a\" }\nb = { path = \"libs/link/dazzle.toml\" }"));
  EXPECT_THAT(dz({"check"}).out, StartsWith("checked 3 modules, "));

  copy_in(path("libs/a"), "libs/copy");
  EXPECT_THAT(errors_after("a = { path = \"libs/a\" }\nb = { path = \"libs/copy\" }"),
              ElementsAre("dazzle.toml:2 DZ0004"));
}

TEST_F(Manifests, ViaReachesOnlyPublicDependencies) {
  write_library("shown");
  write_library("hidden");
  write_library("a", "shown = { path = \"../shown\", pub = true }\nhidden = { path = \"../hidden\" }");
  const std::string then_a = "\na = { path = \"libs/a\" }";
  EXPECT_THAT(errors_after(R"(b = { via = "a::hidden" })" + then_a), ElementsAre("dazzle.toml:7 DZ0304"));
  EXPECT_THAT(errors_after(R"(b = { via = "a::absent" })" + then_a), ElementsAre("dazzle.toml:7 DZ0305"));
  EXPECT_THAT(errors_after(R"(b = { via = "z::shown" })" + then_a), ElementsAre("dazzle.toml:7 DZ0303"));

  write("dazzle.toml", manifest("game", R"(b = { via = "a::shown" })" + then_a));
  write("src/main.dz", "fn main() { println!(\"{}\", b::seven()) }\n");
  EXPECT_THAT(dz({"run"}), Prints("7\n"));
}

TEST_F(Manifests, FlagsAreTurnedOnByDefaultsDependentsAndTheCommandLine) {
  write_library("a", "[flags]\nLISTED = false\nASKED = { doc = \"by hand\" }");
  write("dazzle.toml",
        manifest("game",
                 "a = { path = \"libs/a\", flags = [\"LISTED\"] }\n[flags]\nON = true\nOFF = { default = false }"));
  write("src/main.dz", R"(fn main() {
    #if ON && a::LISTED && OS_LINUX { println!("always") }
    #if OFF { println!("own") }
    #if a::ASKED { println!("a's") }
}
)");
  EXPECT_THAT(dz({"run"}), Prints("always\n"));
  EXPECT_THAT(dz({"run", "--flag", "OFF", "."}), Prints("always\nown\n"));
  EXPECT_THAT(dz({"run", "--flag=a::ASKED", "--flag", "OFF"}), Prints("always\nown\na's\n"));
}

TEST_F(Manifests, UndeclaredFlags) {
  write_library("a");
  EXPECT_THAT(errors_after(R"(a = { path = "libs/a", flags = ["NO"] })"), ElementsAre("dazzle.toml:7 DZ0309"));
  write("dazzle.toml", manifest("game", R"(a = { path = "libs/a" })"));
  for (const char* flag : {"NO", "a::NO", "b::NO", "a::std::TRACK_MEMORY", "DEBUG"}) {
    EXPECT_THAT(check(*this, {"--flag", flag}).errors, ElementsAre("DZ0309")) << flag;
  }
}

TEST_F(Manifests, ByteOrderMarkAndCarriageReturns) {
  const std::string head = "\xEF\xBB\xBF[module]\r\nname = \"game\"\r\nsources = [\r\n  \"src/*.dz\",\r\n]\r\n";
  EXPECT_THAT(errors_of(head), IsEmpty());

  const std::string before = head + "[build]\r\n\"é\" = 1\r\noutput = ";
  write("dazzle.toml", before + "\"é\"\r\n");
  EXPECT_THAT(check(*this).result.out, HasSubstr(R"("line":8,"column":10,"start":)" + std::to_string(before.size()) +
                                                 R"(,"end":)" + std::to_string(before.size() + 4)));
}

}  // namespace
}  // namespace dz::test
