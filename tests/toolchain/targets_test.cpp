// Programs for each built-in target link, and run where this machine can run them.
#include <llvm/ADT/StringExtras.h>

#include "tests/toolchain/target_fixture.h"

namespace dz::test {
namespace {

using testing::AllOf;
using testing::Field;

struct Platform {
  std::string name;
  std::string runner;
  std::string suffix{};

  std::string program(const std::string& stem) const { return "build/target/" + name + "/bin/" + stem + suffix; }
  friend std::ostream& operator<<(std::ostream& stream, const Platform& platform) { return stream << platform.name; }
};

class OnEach : public TargetTest, public testing::WithParamInterface<Platform> {
 protected:
  void SetUp() override { DZ_REQUIRE(GetParam().name, GetParam().runner); }

  Result on_target(Words arguments, const std::string& folder = "") const {
    arguments.insert(arguments.begin() + 1, {"--target", GetParam().name});
    return dz(arguments, folder);
  }
};

std::string test_name(const testing::TestParamInfo<Platform>& info) {
  std::string name = info.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

const std::vector<Platform> hosted = {{"x86_64-linux-gnu", "sh"},         {"aarch64-linux-gnu", "qemu-aarch64-static"},
                                      {"x86_64-linux-musl", "sh"},        {"aarch64-linux-musl", "qemu-aarch64-static"},
                                      {"x86_64-windows", "wine", ".exe"}, {"wasm32-wasi", "node", ".wasm"}};
const std::vector<Platform> macs = {{"aarch64-macos", "llvm-objdump-22"}, {"x86_64-macos", "llvm-objdump-22"}};
const std::vector<Platform> bare = {{"x86_64-none", "qemu-system-x86_64"}, {"aarch64-none", "qemu-system-aarch64"}};

using Hosted = OnEach;
using Mac = OnEach;
using Bare = OnEach;
using Reproducible = OnEach;
INSTANTIATE_TEST_SUITE_P(Targets, Hosted, testing::ValuesIn(hosted), test_name);
INSTANTIATE_TEST_SUITE_P(Targets, Mac, testing::ValuesIn(macs), test_name);
INSTANTIATE_TEST_SUITE_P(Targets, Bare, testing::ValuesIn(bare), test_name);
// One for each way of linking.
INSTANTIATE_TEST_SUITE_P(Targets, Reproducible, testing::Values(hosted[0], hosted[4], hosted[5], macs[0], bare[0]),
                         test_name);

Words words_after(llvm::StringRef text, llvm::StringRef marker) {
  Words found;
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, marker))) {
    found.push_back(rest.ltrim().take_until(llvm::isSpace).str());
  }
  return found;
}

TEST_P(Hosted, RunsTheTour) {
  open("tests/targets/tour");
  const std::string& name = GetParam().name;
  const Result built = on_target({"build"});
  EXPECT_THAT(built, Prints("built " + path(GetParam().program("tour")).string() + "\n"));
  EXPECT_EQ(built.err, "");
  EXPECT_THAT(on_target({"run"}), Prints(tour_core + tour_system + (name == "wasm32-wasi" ? "" : tour_threads)));
  EXPECT_THAT(on_target({"run", "--", "é \"世界\""}),
              AllOf(Field(&Result::status, 7), Field(&Result::out, "<é \"世界\">\n")));
  const auto aborts_with = [&](const std::string& message) {
    return AllOf(Field(&Result::status, name.ends_with("windows") ? 3 : 1), Field(&Result::err, HasSubstr(message)));
  };
  EXPECT_THAT(on_target({"run", "--", "panic"}), aborts_with("main.dz:"));
  EXPECT_THAT(on_target({"run", "--", "overflow"}), aborts_with("stack overflow"));
  EXPECT_THAT(on_target({"test"}).out,
              AllOf(HasSubstr("ok    tour::halves"), HasSubstr("as it should"), HasSubstr("1 passed, 1 failed")));

  const std::string headers = headers_of(GetParam().program("tour"));
  if (name.ends_with("musl")) EXPECT_THAT(headers, AllOf(HasSubstr("LOAD"), Not(HasSubstr("NEEDED"))));
  if (name.ends_with("windows")) {
    const auto of_system = testing::AnyOf("KERNEL32.dll", StartsWith("api-ms-win-crt-"));
    EXPECT_THAT(words_after(headers, "DLL Name:"), AllOf(Not(IsEmpty()), testing::Each(of_system)));
    EXPECT_THAT(read("build/target/x86_64-windows/bin/tour.pdb"), HasSubstr("main.dz"));
    EXPECT_THAT(headers, HasSubstr("Windows CUI"));
  }
  if (name.ends_with("gnu") &&
      read_text(install_folder() / "lib/dazzle/targets" / name / "sysroot.id").starts_with("conda")) {
    EXPECT_THAT(headers, Not(testing::ContainsRegex("libstdc|libgcc_s|GLIBC_2\\.(29|[3-9][0-9])")));
  }

  write("hello.cpp", "#include <iostream>\nint main() { std::cout << 6 * 7; }\n");
  EXPECT_THAT(dz({"c++", "--target", name, "hello.cpp", "-o", "hello.out"}), Prints(""));
  EXPECT_EQ(words_after(headers_of("hello.out"), "file format"), words_after(headers, "file format"));
}

TEST_P(Mac, LinksTheTourAndSignsIt) {
  open("tests/targets/tour");
  ASSERT_THAT(on_target({"build"}), Succeeds());
  const std::string headers = headers_of(GetParam().program("tour"));
  EXPECT_THAT(headers, HasSubstr(GetParam().name == "aarch64-macos" ? "ARM64" : "X86_64"));
  EXPECT_THAT(headers, AllOf(HasSubstr("LC_CODE_SIGNATURE"), HasSubstr("LC_MAIN"), HasSubstr("minos 11.0")));
  EXPECT_THAT(words_after(headers, " name /usr/lib/"),
              testing::IsSubsetOf({"dyld", "libSystem.B.dylib", "libc++.1.dylib"}));
  EXPECT_THAT(on_target({"run"}), FailsWith("needs a runner"));
}

TEST_P(Bare, BootsAndReportsFaults) {
  open("docs/examples/bare");
  EXPECT_THAT(on_target({"run"}), Prints("primes: 2 3 5 7 11 13 17 19 23 29 31 37 41 43 47\n"));
  EXPECT_THAT(dz({"run", "--target", GetParam().name, "--", "level"}), Succeeds());

  write("src/more.dz", "fn descend(depth: u64) -> u64 { return descend(depth + 1) + 1 }\n");
  write("src/main.dz", "fn main() -> i32 {\n    serial::put_byte(33)\n    return 5\n}\n");
  EXPECT_THAT(on_target({"run"}), AllOf(Field(&Result::status, 5), Field(&Result::out, "!")));
  write("src/main.dz", "fn main() { assert(1.5 > 2.5, \"in the small\") }\n");
  EXPECT_THAT(on_target({"run"}), AllOf(Field(&Result::status, 1), Field(&Result::out, HasSubstr("in the small"))));
  write("src/main.dz", "fn main() { descend(0) }\n");
  EXPECT_THAT(on_target({"run"}), AllOf(Field(&Result::status, 1), Field(&Result::out, HasSubstr("stack overflowed"))));
}

// The second build has another folder, install, cache, locale, time zone and number of jobs.
TEST_P(Reproducible, ShippingBuildsAreTheSame) {
  const std::string& name = GetParam().name;
  const bool is_bare = name.ends_with("none");
  const std::string far = "else where/100%";
  for (const std::string& folder : {std::string("here"), far})
    open(is_bare ? "docs/examples/bare" : "tests/targets/tour", folder);
  ASSERT_THAT(on_target({"build", "--shipping"}, "here"), Succeeds());

  std::filesystem::create_directories(path("moved/lib/dazzle/targets"));
  for (const std::string& part : Words{"bin", "lib/dazzle/std", "lib/dazzle/runtime", "lib/dazzle/clang",
                                       "lib/dazzle/ld.lld", "lib/dazzle/targets/" + name}) {
    ASSERT_THAT(run({"cp", "-a", install_folder() / part, path("moved/" + part)}), Succeeds());
  }
  environment.insert_or_assign("DZ_CACHE_DIR", path("cache"));
  environment.insert({{"TZ", "Pacific/Auckland"}, {"USER", "other"}, {"HOME", path()}});
  environment["LC_ALL"] = "C";
  ASSERT_THAT(run({path("moved/bin/dz"), "build", "--shipping", "--target", name, "-j1"}, far), Succeeds());

  const std::string program = GetParam().program(is_bare ? "primes" : "tour");
  EXPECT_THAT(read("here/" + program), Not(IsEmpty()));
  EXPECT_TRUE(read("here/" + program) == read(far + "/" + program));
}

using Targets = TargetTest;

TEST_F(Targets, APageRunsTheProgram) {
  DZ_REQUIRE("wasm32-wasi", "chromium", "python3");
  write("src/main.dz",
        "fn main() -> i32 {\n"
        "    println!(\"héllo {} {}\", Process::args()[1], Path(\"/\").exists())\n    return 3\n}\n");
  ASSERT_THAT(dz({"build", "--target", "wasm32-wasi"}), Succeeds());
  const Result page =
      run({"python3", repository() / "tests/targets/browse.py", "game.html?arg=web"}, "build/target/wasm32-wasi/bin");
  EXPECT_THAT(page.out, HasSubstr("data-status=\"3\">héllo web false\n</pre>")) << page;
}

TEST_F(Targets, GlfwOpensAWindow) {
  DZ_REQUIRE("", "xvfb-run");
  const Result source = run({"env", "HOME=" + std::string(std::getenv("HOME") ? std::getenv("HOME") : "/tmp"),
                             "/usr/bin/python3", "-B", repository() / "sysroots/fetch.py", "debian-source:glfw3"});
  if (source.status != 0) GTEST_SKIP() << source.err;
  open("tests/targets/window");
  copy_in(llvm::StringRef(source.out).trim().str(), "glfw");
  for (const std::string target : {"x86_64-linux-gnu", "x86_64-windows"}) {
    DZ_REQUIRE(target, target.ends_with("gnu") ? "sh" : "wine");
    EXPECT_THAT(run({"xvfb-run", "-a", install_folder() / "bin/dz", "run", "--hermetic", "--target", target}),
                Prints("320 by 200, visible: 1\n"));
  }
  EXPECT_THAT(headers_of("build/target/x86_64-windows/bin/window.exe"), HasSubstr("Windows GUI"));
}

TEST_F(Targets, AppleSdkIsUsedIfNamed) {
  DZ_REQUIRE("aarch64-macos");
  const std::filesystem::path sysroot = install_folder() / "lib/dazzle/targets/aarch64-macos/sysroot";
  copy_in(sysroot / "usr", "sdk/usr");
  write("sdk/usr/include/pretend.h", "#define PRETEND 1\n");
  write("sdk/System/Library/Frameworks/Pretend.framework/Pretend.tbd",
        "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: /Pretend\n...\n");
  write("uses.c", "#include <pretend.h>\nint pretend(void) { return PRETEND; }\n");
  append("dazzle.toml", "[cpp.libs.uses]\nsources = [\"uses.c\"]\nframeworks = [\"Pretend\"]\n");
  const Words build = {"build", "--target", "aarch64-macos"};
  EXPECT_THAT(dz(build), FailsWith("'pretend.h' file not found"));
  environment["SDKROOT"] = path("absent");
  EXPECT_THAT(dz(build), FailsWith("SDKROOT names"));
  environment["SDKROOT"] = path("sdk");
  EXPECT_THAT(dz(build), Succeeds());
  EXPECT_THAT(headers_of("build/target/aarch64-macos/bin/game"), HasSubstr("name /Pretend"));
}

TEST_F(Targets, LibrariesAndCMakeRecipes) {
  DZ_REQUIRE("x86_64-windows", "cmake");
  DZ_REQUIRE("wasm32-wasi");
  write("seven/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(seven C)\n"
        "add_library(seven seven.c)\ninstall(TARGETS seven)\ninstall(FILES seven.h TYPE INCLUDE)\n");
  write("seven/seven.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint seven(void);\n");
  write("seven/seven.c", "int seven(void) { return 7; }\n");
  write("dazzle.toml", manifest("game",
                                "seven = { cpp = \"seven\" }\n[build]\noutput = \"shared-lib\"\n"
                                "[cpp.libs.seven]\ncmake = \"seven\"\nimport = [\"seven.h\"]\n"));
  write("src/main.dz", "#[export(c)]\npub fn lucky() -> i32 { return seven::seven() }\n");
  EXPECT_THAT(dz({"build", "--target", "x86_64-windows"}), Succeeds());
  EXPECT_THAT(headers_of("build/target/x86_64-windows/bin/libgame.dll"),
              AllOf(HasSubstr("libgame.dll"), HasSubstr(" lucky")));
  EXPECT_TRUE(exists("build/target/x86_64-windows/bin/libgame.dll.a"));
  EXPECT_THAT(dz({"build", "--target", "wasm32-wasi"}), FailsWith("has no shared libraries"));
}

}  // namespace
}  // namespace dz::test
