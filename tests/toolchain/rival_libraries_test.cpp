// Libraries that know nothing of each other may use the same header names and macros.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class RivalLibraries : public ProjectTest {
 protected:
  RivalLibraries() { write("dazzle.toml", manifest("game", "red = { path = \"red\" }\nblue = { path = \"blue\" }\n")); }

  // A module around a library whose `util.h` has `<name>_number()`.
  void write_module(const std::string& name, const std::string& defines, const std::string& header) const {
    write(name + "/dazzle.toml",
          manifest(name, "c = { cpp = \"" + name + "_c\", pub = true }\n[cpp]\ndefines = [" + defines +
                             "]\n[cpp.libs." + name + "_c]\ninclude_dirs = [\"include\"]\nimport = [\"util.h\"]\n"));
    write(name + "/include/util.h",
          "#pragma once\n" + header + "\ninline int " + name + "_number() { return " + name + "_value; }\n");
    write(name + "/src/lib.dz", "pub fn number() -> i32 { return c::" + name + "_number() }\n");
  }
};

TEST_F(RivalLibraries, EachKeepsItsHeadersAndDefinesInOneFile) {
  write_module("red", R"("SIZE=1", "FAST")", "const int red_value = SIZE + FAST * 10;");
  write_module("blue", R"("SIZE=2")", "#ifndef FAST\nconst int blue_value = SIZE;\n#endif");
  write("src/main.dz",
        "fn main() {\n    println!(\"{} {} {} {}\", red::number(), blue::number(), red::c::red_number(), "
        "blue::c::blue_number())\n}\n");
  EXPECT_THAT(dz({"run"}), Prints("11 2 11 2\n"));
  EXPECT_THAT(dz({"run", "--cxx", "g++"}), Prints("11 2 11 2\n"));
  write_module("blue", R"("SIZE=3")", "const int blue_value = SIZE;");
  EXPECT_THAT(dz({"run"}), Prints("11 3 11 3\n"));
}

TEST_F(RivalLibraries, AUnitSeesOnlyTheFoldersOfItsLibrary) {
  write_module("red", "", "#include <config.h>");
  write_module("blue", "", "#include <config.h>");
  write("red/include/config.h", "const int red_value = 5;\n");
  write("blue/include/config.h", "const int blue_value = 6;\n");
  write("src/main.dz", "fn main() { println!(\"{} {}\", red::number(), blue::number()) }\n");
  EXPECT_THAT(dz({"run"}), Prints("5 6\n"));
}

TEST_F(RivalLibraries, RecipesOfOneModuleMayListOneName) {
  write("dazzle.toml", manifest("game", R"(a = { cpp = "a" }
b = { cpp = "b" }
[cpp.libs.a]
include_dirs = ["a"]
import = ["api.h"]
[cpp.libs.b]
include_dirs = ["b"]
import = ["api.h"]
)"));
  write("a/api.h", "inline int first() { return 1; }\n");
  write("b/api.h", "inline int second() { return 2; }\n");
  write("src/main.dz", "fn main() { println!(\"{} {}\", a::first(), b::second()) }\n");
  EXPECT_THAT(dz({"run"}), Prints("1 2\n"));
}

}  // namespace
}  // namespace dz::test
