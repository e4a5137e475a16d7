// The type table costs a program only what it asks for, and an edit only the table's own unit.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using TypeTable = ProjectTest;

TEST_F(TypeTable, AProgramWithoutReflectionHasNone) {
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_THAT(read("build/cpp/dz_typeinfo.cpp"), Not(HasSubstr("#include")));
  EXPECT_THAT(run({"llvm-nm-22", "--demangle", "build/bin/game"}).out, Not(HasSubstr("type_table")));

  write("dazzle.toml", manifest("game", "[build]\ntype_info = \"none\"\n"));
  ASSERT_THAT(dz({"build"}), Succeeds());
  EXPECT_FALSE(exists("build/cpp/dz_typeinfo.cpp"));
}

TEST_F(TypeTable, ANewTypeRenumbersNoOtherCode) {
  write_library("parts");
  write("libs/parts/src/lib.dz", "pub fn name() -> const &str { return typeinfo(typeid_of<u8>()).name }\n");
  write("dazzle.toml", manifest("game", "parts = { path = \"libs/parts\" }\n"));
  write("src/main.dz", "fn main() { println!(\"{}\", parts::name()) }\n");
  ASSERT_THAT(dz({"run"}), Prints("u8\n"));

  const Times before = times("build/cpp");
  write("src/main.dz", "fn main() { println!(\"{} {}\", parts::name(), typeid_of<bool>().index) }\n");
  EXPECT_THAT(dz({"run"}), Prints("u8 1\n"));
  EXPECT_THAT(written_since(before, "build/cpp"), ElementsAre("dz_typeinfo.cpp", "game.cpp", "game.h"));
}

}  // namespace
}  // namespace dz::test
