// A Dazzle library, used from a C++ program.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Hosts : public ProjectTest {
 protected:
  Hosts() {
    write_rules("250");
    write("host.cpp", R"(#include <rules.h>
#include <stdio.h>
int main() {
    rules_start();
    puts("started");
    printf("%d\n", dz::rules::toll_for(2));
    rules_stop();
    puts("stopped");
}
)");
  }

  void write_module(const std::string& output) const {
    write("rules/dazzle.toml", manifest("rules", "[build]\noutput = \"" + output +
                                                     "\"\n[cpp.libs.a]\nsources = [\"a.c\"]\nlink_libs = [\"z\"]"));
    write("rules/a.c", "#include <zlib.h>\nconst char* version(void) { return zlibVersion(); }\n");
  }

  void write_rules(const std::string& rate) const {
    write("rules/src/lib.dz", R"(fn first_rate() -> i32 {
    println!("built")
    return )" + rate + R"(
}
struct Booth { pub rate: i32 = first_rate() }
impl Drop for Booth {
    fn drop(&mut self) { println!("dropped") }
}
static BOOTH: Booth = Booth{}

#[export]
pub fn toll_for(axles: i32) -> i32 { return axles * BOOTH.rate }
)");
  }
};

TEST_F(Hosts, ASharedLibraryBuildsAndDropsItsStatics) {
  write_module("shared-lib");
  ASSERT_THAT(dz({"build", "rules"}), Succeeds());
  ASSERT_THAT(
      run({"g++", "host.cpp", "-Irules/build/include", "-Lrules/build/bin", "-lrules", "-Wl,-rpath,rules/build/bin"}),
      Succeeds());
  EXPECT_THAT(run({path("a.out")}), Prints("built\nstarted\n500\ndropped\nstopped\n"));
}

TEST_F(Hosts, TheCMakePackageRebuildsWhatItMust) {
  write_module("static-lib");
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(engine CXX)\nfind_package(Dazzle REQUIRED)\n"
        "dazzle_add_module(rules PATH rules)\nadd_executable(host host.cpp)\ntarget_link_libraries(host rules)\n");
  ASSERT_THAT(run({"cmake", "-GNinja", "-B", "out dir", "-DCMAKE_PREFIX_PATH=" + install_folder().string()}),
              Succeeds());
  const Words build = {"cmake", "--build", "out dir"};
  ASSERT_THAT(run(build), Succeeds());
  EXPECT_THAT(run({path("out dir/host")}), Prints("built\nstarted\n500\ndropped\nstopped\n"));
  EXPECT_THAT(run(build).out, Not(HasSubstr("CXX")));
  write_rules("300");
  ASSERT_THAT(run(build), Succeeds());
  EXPECT_THAT(run({path("out dir/host")}), Prints("built\nstarted\n600\ndropped\nstopped\n"));
  write_module("shared-lib");
  ASSERT_THAT(run(build), Succeeds());
  EXPECT_THAT(run({path("out dir/host")}), Prints("built\nstarted\n600\ndropped\nstopped\n"));
}

}  // namespace
}  // namespace dz::test
