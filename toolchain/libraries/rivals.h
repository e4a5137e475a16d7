// One file of generated code may include libraries that know nothing of each other. These keep a header's name and a
// macro of `[cpp]` meaning there what they meant when the library was imported.
#pragma once

#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

// What to include for one of a recipe's `import` headers: its name, or its path if another folder has that name too.
std::string unambiguous_header(const std::string& name, const Project& project, RecipeId recipe,
                               const Workshop& workshop);

// The `defines` that all imports have, which can therefore be on the command line of generated code.
std::vector<std::string> undisputed_defines(const Libraries& libraries);

// Surrounds a recipe's include lines with directives that give the other `defines` the values that its import had.
std::string with_disputed_defines(llvm::StringRef includes, const Libraries& libraries, RecipeId recipe);

}  // namespace dz::tool
