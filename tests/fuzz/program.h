// A program of given texts and the repository's `std`, analysed as a build does it.
#pragma once

#include <map>

#include "frontend/frontend.h"

namespace dz::fuzz {

using Records = std::map<std::string, std::string>;  // by name

// The module `sample`, with `std` opened.
struct Program {
  enum class Std : uint8_t { empty, whole };

  Program(llvm::ArrayRef<std::string> texts, Std std);

  Sources sources;
  ProgramInput input;
};

struct Outcome {
  bool has_errors = false;
  std::string report;
  std::string cpp;  // every unit and readable file
};

// Checks the program and, if it is accepted, emits it and renews `records`. Those of `std` come as with an install.
Outcome build(llvm::ArrayRef<std::string> texts, bool optimized, Records& records);

}  // namespace dz::fuzz
