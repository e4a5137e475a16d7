// The install needs nothing of the machine that it is on, and may be anywhere.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

using Install = ProjectTest;

TEST_F(Install, TheEnvironmentChangesNothing) {
  environment["DZ_CACHE_DIR"] = path("cache");
  ASSERT_THAT(dz({"build", "--track-memory"}), Succeeds());  // compiles the runtime too, which has system headers
  const std::string program = read("build/bin/game");
  fs::remove_all(path("build"));
  fs::remove_all(path("cache"));

  for (const char* name : {"stdio.h", "stdlib.h", "dz_runtime.h", "libc.so", "libm.so", "libgcc.a", "Scrt1.o"}) {
    write(std::string("poison/") + name, "#error poisoned\n");
  }
  for (const char* name :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "SDKROOT"}) {
    environment[name] = path("poison");
  }
  environment["PATH"] = "";
  environment["CXX"] = "false";
  environment["CCC_OVERRIDE_OPTIONS"] = "+-fno-such-thing";
  environment["LLD_REPRODUCE"] = path("reproducer.tar");
  environment["TMPDIR"] = path("absent");
  EXPECT_THAT(dz({"run", "--track-memory"}), Prints("one\n"));
  EXPECT_TRUE(read("build/bin/game") == program);
  EXPECT_FALSE(exists("reproducer.tar"));
}

TEST_F(Install, MayBeMovedLinkedToAndReadOnly) {
  const std::string moved = "far away/d'été, \"dz\"";
  copy_in(install_folder(), moved);
  fs::create_symlink(path(moved + "/bin/dz"), path("link"));
  ASSERT_THAT(run({"chmod", "-R", "a-w", path(moved)}), Succeeds());
  const Times before = times(moved);

  EXPECT_THAT(run({path("link"), "run"}), Prints("one\n"));
  EXPECT_EQ(times(moved), before);
  EXPECT_NE(fs::status(path("build/cpp/dz_runtime.h")).permissions() & fs::perms::owner_write, fs::perms::none);
  EXPECT_EQ(read("build/bin/game").find(install_folder()), std::string::npos);
  EXPECT_THAT(run({"chmod", "-R", "u+w", path(moved)}), Succeeds());
}

TEST_F(Install, TheProgramAloneSaysWhatIsMissing) {
  copy_in(install_folder() / "bin/dz", "lonely/bin/dz");
  EXPECT_THAT(run({path("lonely/bin/dz"), "check"}), FailsWith("lonely/lib/dazzle/std/dazzle.toml` is missing"));
}

// The root has the install and the C library's run-time files: no /proc, /dev, /tmp, shell, home or network.
TEST_F(Install, WorksInABareRoot) {
  Words isolated = {"unshare", "--net"};
  if (run({"unshare", "--net", "true"}).status != 0) {
    isolated.emplace_back("--map-root-user");
    if (run({"unshare", "--net", "--map-root-user", "true"}).status != 0) {
      GTEST_SKIP() << "changing the root needs either the superuser or unprivileged user namespaces";
    }
  }
  copy_in(install_folder(), "root/opt/dazzle");
  copy_in("/lib64/ld-linux-x86-64.so.2", "root/lib64/ld-linux-x86-64.so.2");
  for (const std::string name : {"libc.so.6", "libm.so.6", "libpthread.so.0"})
    copy_in("/lib/x86_64-linux-gnu/" + name, "root/lib/x86_64-linux-gnu/" + name);
  environment = {{"PATH", "/opt/dazzle/bin"}};
  const auto dz_inside = [&](const Words& arguments) {
    Words command = isolated;
    command.insert(command.end(), {"--root", path("root"), "dz"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run(command);
  };
  ASSERT_THAT(dz_inside({"new", "hello"}), Succeeds());
  EXPECT_THAT(dz_inside({"run", "hello"}), Prints("Hello, world!\n"));
  EXPECT_THAT(dz_inside({"run", "hello", "--release"}), Prints("Hello, world!\n"));
}

}  // namespace
}  // namespace dz::test
