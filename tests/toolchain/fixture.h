// A project named `game`, ready to be changed and built.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/harness/findings.h"

namespace dz::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// NOLINTBEGIN(readability-identifier-naming): matchers are named as GoogleMock's are
inline auto Succeeds() { return testing::Field("status", &Result::status, 0); }
inline auto Prints(const std::string& out) {
  return testing::AllOf(Succeeds(), testing::Field("out", &Result::out, out));
}
inline auto FailsWith(const std::string& text) {
  return testing::AllOf(testing::Field("status", &Result::status, 1),
                        testing::Field("err", &Result::err, HasSubstr(text)));
}
// NOLINTEND(readability-identifier-naming)

inline std::string program_printing(const std::string& text) {
  return "fn main() {\n    println!(\"" + text + "\")\n}\n";
}

class ProjectTest : public testing::Test, public Sandbox {
 protected:
  ProjectTest() {
    write("dazzle.toml", manifest("game"));
    write("src/main.dz", program_printing("one"));
  }

  // A library in `libs/<name>` with the function `seven`.
  void write_library(const std::string& name, const std::string& rest = "") const {
    write("libs/" + name + "/dazzle.toml", manifest(name, rest));
    write("libs/" + name + "/src/lib.dz", "pub fn seven() -> i32 { return 7 }\n");
  }

  // When each file below a folder was last written.
  using Times = std::map<std::string, std::filesystem::file_time_type>;
  Times times(const std::string& folder) const {
    Times found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path(folder))) {
      if (entry.is_regular_file()) found[entry.path().lexically_relative(path(folder))] = entry.last_write_time();
    }
    return found;
  }

  // The files that are new, or have been written, since `before`.
  Words written_since(const Times& before, const std::string& folder) const {
    Words names;
    for (const auto& [name, time] : times(folder)) {
      if (!before.contains(name) || before.at(name) != time) names.push_back(name);
    }
    return names;
  }
};

}  // namespace dz::test
