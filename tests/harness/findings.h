// What `dz check --format=json` reports, in a form that tests can compare.
#pragma once

#include <set>

#include "tests/harness/sandbox.h"

namespace dz::test {

// Each is "<file name>:<line> <code>", or the code alone for a diagnostic without a position.
struct Findings {
  std::set<std::string> errors;
  std::set<std::string> warnings;
  Result result;
};

// Output that is not the promised document, or a status that disagrees with it, is an error too.
Findings check(const Sandbox& sandbox, const Words& options = {});

}  // namespace dz::test
