// The JUnit report is well-formed XML, whatever a test has printed.
#include <gtest/gtest.h>

#include "toolchain/testing/junit.h"

namespace dz::tool {
namespace {

TEST(Junit, GroupsByModuleAndEscapes) {
  const std::chrono::milliseconds time(250);
  const std::vector<Trial> trials = {
      {"a::b::one", "", "\x1b[0m\xFF\xEF\xBF\xBF]]>é", "'said'", time},
      {"a::b::two", "\"why\"", "", "<&>\n", time},
      {"c::three", "", "", "", time},
  };
  EXPECT_EQ(render_junit(trials), R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" failures="1" errors="0" time="0.750">
  <testsuite name="a::b" tests="2" failures="1" errors="0" time="0.500">
    <testcase classname="a::b" name="one" time="0.250"><system-out>�[0m��]]&gt;é</system-out><system-err>&apos;said&apos;</system-err></testcase>
    <testcase classname="a::b" name="two" time="0.250"><failure message="&quot;why&quot;">&lt;&amp;&gt;
</failure></testcase>
  </testsuite>
  <testsuite name="c" tests="1" failures="0" errors="0" time="0.250">
    <testcase classname="c" name="three" time="0.250"></testcase>
  </testsuite>
</testsuites>
)");
}

}  // namespace
}  // namespace dz::tool
