// What must be done with a program's libraries before its sources can be checked.
#pragma once

#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

struct LibraryOptions {
  std::string cxx;  // as the command line has it
  bool is_hermetic = false;
  bool runs_programs = true;  // if not, a CMake recipe is taken as it was last installed, and no compiler is asked
};

// Finds the system libraries, builds the CMake recipes and imports the headers. False after an error.
bool prepare_libraries(Project& project, const LibraryOptions& options, const Workshop& workshop,
                       Diagnostics& diagnostics);

}  // namespace dz::tool
