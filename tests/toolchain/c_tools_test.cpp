// `dz` as a C and C++ toolchain, and behind a launcher.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class CTools : public ProjectTest {
 protected:
  CTools() {
    environment["PATH"].insert(0, (install_folder() / "bin").string() + ":");
    write("main.c",
          "#include <stdio.h>\nint two(void), three(void);\nint main(void) { printf(\"%d\\n\", two() * three()); }\n");
    write("two.cpp", "extern \"C\" int two() { try { throw 2; } catch (int number) { return number; } }\n");
    write("three.S", "#define VALUE 3\n.text\n.globl three\nthree: movl $VALUE, %eax\nret\n");
  }
};

TEST_F(CTools, AMakefileNeedsNoChange) {
  write("Makefile",
        "program: main.o libparts.a\n\t$(CXX) -o $@ main.o -L. -lparts -lm -ldl -pthread\n"
        "libparts.a: two.o three.o\n\t$(AR) rcu $@ $^\n\t$(RANLIB) $@\n");
  const Result made = run({"make", "CC=dz cc", "CXX=dz c++", "AR=dz ar", "RANLIB=dz ranlib", "CFLAGS=-O2 -Werror -MD"});
  ASSERT_THAT(made, Succeeds());
  EXPECT_EQ(made.err, "");
  EXPECT_THAT(run({path("program")}), Prints("6\n"));
  EXPECT_THAT(read("main.d"), HasSubstr("sysroot/usr/include/stdio.h"));
  EXPECT_THAT(dz({"c++", "-x", "c", "main.c", "-x", "none", "two.cpp", "three.S", "-flto"}), Succeeds());
  EXPECT_THAT(run({path("a.out")}), Prints("6\n"));
}

TEST_F(CTools, TheCompilersOwnHeadersAreWhole) {
  write("simd.c", "#include <immintrin.h>\n#include <stdatomic.h>\n#include <tgmath.h>\n");
  EXPECT_THAT(dz({"cc", "-fsyntax-only", "simd.c"}), Succeeds());
}

TEST_F(CTools, AVersionScriptMayNameWhatIsNotThere) {
  write("parts.map", "PARTS { global: three; local: absent; };\n");
  EXPECT_THAT(dz({"cc", "-shared", "three.S", "-Wl,--version-script,parts.map"}), Succeeds());
}

TEST_F(CTools, TheSystemIsSearchedOnlyOnRequest) {
  write("z.c", "#include <zlib.h>\nint main(void) { return zlibVersion() == 0; }\n");
  environment["CPATH"] = "/usr/include";
  EXPECT_THAT(dz({"cc", "z.c", "-lz"}), FailsWith("'zlib.h' file not found"));
  EXPECT_THAT(dz({"cc", "--host-libraries", "z.c", "-lz"}), Succeeds());
  EXPECT_THAT(dz({"cc", "-c", "main.c", "--no-such-flag"}), FailsWith("--no-such-flag"));
  EXPECT_THAT(dz({"cc", "main.c"}), FailsWith("undefined symbol: two"));
}

TEST_F(CTools, AnArchiveCanBeChangedAndRead) {
  write("a", "1");
  write("b", "2");
  EXPECT_THAT(dz({"ar", "qc", "lib.a", "a", "b"}), Succeeds());
  write("a", "3");
  EXPECT_THAT(dz({"ar", "-r", "-v", "lib.a", "a"}), Prints("r - a\n"));
  EXPECT_THAT(dz({"ar", "p", "lib.a"}), Prints("32"));
  EXPECT_THAT(dz({"ar", "x", "../lib.a", "b"}, "src"), Succeeds());
  EXPECT_EQ(read("src/b"), "2");
  EXPECT_THAT(dz({"ar", "d", "lib.a", "a"}), Succeeds());
  EXPECT_THAT(dz({"ar", "t", "lib.a"}), Prints("b\n"));
  EXPECT_THAT(dz({"ar", "t", "lib.a", "a"}), FailsWith("no member `a`"));
  EXPECT_THAT(dz({"ar", "r", "main.c", "a"}), FailsWith("`main.c`"));
  EXPECT_THAT(dz({"ar", "z", "lib.a"}), FailsWith("usage"));
}

TEST_F(CTools, ACMakeProjectNeedsNoChange) {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(parts C CXX ASM)\nadd_library(parts two.cpp three.S)\n"
        "add_executable(program main.c)\ntarget_link_libraries(program parts)\n"
        "find_package(ZLIB)\nif(ZLIB_FOUND)\n  message(FATAL_ERROR \"the system was searched\")\nendif()\n");
  ASSERT_THAT(run({"cmake", "-B", "out", "--toolchain", install_folder() / "lib/cmake/Dazzle/toolchain.cmake"}),
              Succeeds());
  ASSERT_THAT(run({"cmake", "--build", "out"}), Succeeds());
  EXPECT_THAT(run({path("out/program")}), Prints("6\n"));
}

class Launchers : public ProjectTest {
 protected:
  Launchers() {
    environment["DZ_CACHE_DIR"] = path("../cache");
    write("dazzle.toml", manifest("game", "[cpp.libs.a]\nsources = [\"a.c\"]\n[build]\nlauncher = \"ccache\""));
    write("a.c", "#include <stdio.h>\n__attribute__((constructor)) static void say(void) { puts(\"zero\"); }\n");
  }
};

// Nothing listens on it just now.
std::string free_loopback_port() {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  EXPECT_EQ(getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size), 0);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

TEST_F(Launchers, CcacheServesASecondBuildWithEitherCompiler) {
  environment["CCACHE_DIR"] = path("../ccache");
  for (const std::string compiler : {"bundled", "g++"}) {
    for (int round = 0; round < 2; ++round) {
      std::filesystem::remove_all(path("build"));
      std::filesystem::remove_all(path("../cache"));
      ASSERT_THAT(run({"ccache", "--zero-stats"}), Succeeds());
      EXPECT_THAT(dz({"run", "--cxx", compiler}), Prints("zero\none\n"));
    }
    const std::string counts = run({"ccache", "--print-stats"}).out;
    EXPECT_THAT(counts, HasSubstr("\ncache_miss\t0\n")) << compiler;
    EXPECT_THAT(counts, testing::ContainsRegex("_cache_hit\t[1-9]")) << compiler;
  }
  environment["DZ_LAUNCHER"] = "no-such-launcher";
  EXPECT_THAT(dz({"build"}), FailsWith("cannot find the launcher `no-such-launcher`"));
}

TEST_F(Launchers, DistccCompilesOnItsServer) {
  namespace fs = std::filesystem;
  // Started by the superuser, the server runs as another.
  for (const std::string folder : {"..", "."})
    fs::permissions(path(folder), fs::perms::others_exec, fs::perm_options::add);
  write("allowed", (install_folder() / "bin/dz-c++").string() + "\n");
  const std::string port = free_loopback_port();
  environment.insert({{"DZ_LAUNCHER", "distcc"},
                      {"DZ", install_folder() / "bin/dz"},
                      {"PORT", port},
                      {"DISTCC_HOSTS", "127.0.0.1:" + port},
                      {"DISTCC_FALLBACK", "0"},
                      {"DISTCC_DIR", path()},
                      {"DISTCC_CMDLIST", path("allowed")}});
  write_script("farm", R"(
distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --port "$PORT" --jobs 2 --log-stderr --log-level info 2>log &
trap "kill $!" EXIT
until grep -q listening log; do kill -0 $! || exit 1; sleep 0.05; done
"$DZ" run
)");
  EXPECT_THAT(run({path("farm")}), Prints("zero\none\n")) << read("log");
  EXPECT_THAT(read("log"), testing::ContainsRegex("COMPILE_OK[^\n]*dz-c\\+\\+[^\n]*a\\.c"));
}

}  // namespace
}  // namespace dz::test
