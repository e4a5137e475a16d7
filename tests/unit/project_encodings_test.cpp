// A manifest or a lock file that is not UTF-8 is refused, with the cause.
#include <gtest/gtest.h>

#include "toolchain/project/lock_file.h"

namespace dz::tool {
namespace {

std::string widened(llvm::StringRef ascii, size_t bytes, bool is_big_endian) {
  std::string wide(ascii.size() * bytes, '\0');
  for (const auto [i, character] : llvm::enumerate(ascii))
    wide[(i * bytes) + (is_big_endian ? bytes - 1 : 0)] = character;
  return wide;
}

// As a manifest, then as a lock file.
std::string errors_of(const std::string& bytes) {
  const SourceFile file({}, bytes, 1);
  Diagnostics diagnostics;
  read_manifest(file, host_target(), diagnostics);
  parse_lock(file, diagnostics);
  std::string errors;
  for (const Diagnostic& each : diagnostics.all()) errors += code_text(each.code) + " " + each.message + "; ";
  return errors;
}

TEST(Encodings, AreNamed) {
  const std::string text = "git = []\n";
  const std::string utf16 = "DZ0002 this file is UTF-16; DZ0009 this file is UTF-16; ";
  EXPECT_EQ(errors_of("\xFF\xFE" + widened(text, 2, false)), utf16);
  EXPECT_EQ(errors_of(widened(text, 2, false)), utf16);
  EXPECT_EQ(errors_of(widened(text, 2, true)), utf16);
  const std::string utf32 = "DZ0002 this file is UTF-32; DZ0009 this file is UTF-32; ";
  EXPECT_EQ(errors_of(std::string("\xFF\xFE\0\0", 4) + widened(text, 4, false)), utf32);
  EXPECT_EQ(errors_of(widened(text, 4, true)), utf32);
  EXPECT_EQ(errors_of("# caf\xE9\n" + text), "DZ0002 invalid UTF-8; ") << "a lock file's other lines still count";
}

}  // namespace
}  // namespace dz::tool
