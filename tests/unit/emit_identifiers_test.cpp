#include <gtest/gtest.h>
#include <llvm/ADT/StringMap.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>

#include "frontend/emit/identifiers.h"

namespace dz::emit {
namespace {

// Every way to join up to four of the fragments that the mapping treats specially.
std::vector<std::string> awkward_names() {
  const std::vector<std::string> fragments = {"_", "dz", "DZ", "x", "L", "class", "index", "3", "é", "·", "ref", "E"};
  std::vector<std::string> names = {""};
  for (size_t first = 0, round = 0; round < 4; ++round) {
    for (const size_t last = names.size(); first < last; ++first) {
      for (const std::string& fragment : fragments) names.push_back(names[first] + fragment);
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.empty() || name[0] == '3'; });
  return names;
}

TEST(Identifiers, OrdinaryNamesAreKept) {
  for (const char* name : {"speed", "Leg", "m_count", "_unused", "Größe", "высота", "名前", "tail_"}) {
    EXPECT_EQ(identifier(name), name);
  }
}

TEST(Identifiers, TakenNamesGetAnUnderscore) {
  EXPECT_EQ(identifier("class"), "class_");
  EXPECT_EQ(identifier("class_"), "class__");
  EXPECT_EQ(identifier("errno"), "errno_");
  EXPECT_EQ(identifier("index"), "index");
  EXPECT_EQ(namespace_identifier("index"), "index_");
}

TEST(Identifiers, EachMappingIsOneToOne) {
  for (const auto mapping : {identifier, namespace_identifier, stem, word}) {
    llvm::StringMap<std::string> sources;
    for (const std::string& name : awkward_names()) {
      const std::string& source = sources.try_emplace(mapping(name), name).first->second;
      ASSERT_EQ(source, name) << "both become " << mapping(name);
    }
  }
}

TEST(Identifiers, NoNameBecomesOneOfTheGenerators) {
  for (const std::string& name : awkward_names()) {
    const std::string mapped = identifier(name);
    if (mapped.starts_with("dz_")) continue;
    ASSERT_TRUE(mapped.find("__") == std::string::npos || mapped.ends_with('_')) << name;
  }
  EXPECT_NE(identifier("dz_t1"), "dz_t1");
}

TEST(Literals, TextStaysText) {
  EXPECT_EQ(string_literal("a\"b\\c\n"), R"("a\"b\\c\n")");
  EXPECT_EQ(string_literal(llvm::StringRef("\0"
                                           "7",
                                           2)),
            R"("\0007")");
  EXPECT_EQ(string_literal("?"
                           "?/"),
            R"("?\?/")");
  EXPECT_EQ(string_literal("é\xFF"), R"("é\377")");
  EXPECT_EQ(char_literal('\''), R"(U'\'')");
  EXPECT_EQ(char_literal(0x20AC), R"(U'\x20AC')");
}

TEST(Literals, FloatsReadBackExactly) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the same values in every run
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (std::isfinite(value)) ASSERT_EQ(std::strtod(float_literal(value, false).c_str(), nullptr), value);
  }
  EXPECT_EQ(float_literal(3, true), "3.0f");
  EXPECT_EQ(float_literal(-0.0, false), "-0.0");
}

}  // namespace
}  // namespace dz::emit
