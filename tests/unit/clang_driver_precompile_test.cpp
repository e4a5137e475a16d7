// Precompiled headers, and the look-ups that a compile reports.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clang-driver/driver.h"
#include "tests/harness/sandbox.h"

namespace dz::driver {
namespace {

using testing::Contains;

TEST(Precompile, AHeaderServesASourceThatDoesNotIncludeIt) {
  const test::Sandbox sandbox;
  sandbox.write("early/other.h", "");
  sandbox.write("late/dice.h", "#define SIDES 6\ntemplate <class T> T twice(T value) { return 2 * value; }\n");
  sandbox.write("all.h", "#include <dice.h>\n");
  llvm::Expected<Compiler> clang =
      Compiler::create({sandbox.path(), {"-g", "-I", sandbox.path("early"), "-I", sandbox.path("late")}});
  ASSERT_TRUE(static_cast<bool>(clang));

  const Compilation header = clang->precompile(sandbox.path("all.h").string());
  ASSERT_EQ(header.outcome.status, Outcome::Status::succeeded) << header.outcome.messages;
  EXPECT_THAT(header.files_read, Contains(sandbox.path("late/dice.h")));
  EXPECT_THAT(header.files_missing, Contains(sandbox.path("early/dice.h")));

  sandbox.write("all.pch", header.object);
  sandbox.write("late/dice.h", sandbox.read("late/dice.h"));  // time alone does not count
  const Compilation unit =
      clang->compile("unit.cpp", "int most() { return twice(SIDES); }", sandbox.path("all.pch").string());
  EXPECT_EQ(unit.outcome.status, Outcome::Status::succeeded) << unit.outcome.messages;
  EXPECT_THAT(unit.object, testing::HasSubstr("_Z5twiceIiET_S0_"));
}

}  // namespace
}  // namespace dz::driver
