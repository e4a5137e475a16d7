// The C and C++ libraries of a whole program: its recipes, with their paths and their names resolved.
#pragma once

#include "frontend/base/input.h"
#include "toolchain/project/recipe.h"

namespace dz::tool {

enum class RecipeId : uint32_t { none = no_index };

enum class Language : uint8_t { c, cpp };

struct LibrarySource {
  std::string path;
  Language language = Language::c;
};

struct Library {
  Recipe recipe;                       // whose `root`, `header`, `cmake` and folders are absolute
  ModuleId module = ModuleId::none;    // whose manifest has it
  std::vector<LibrarySource> sources;  // sorted; or the one `header`
  std::vector<RecipeId> uses;
  ModuleId imported_as = ModuleId::none;  // the module of its headers, if a dependency names it

  // The rest is known once the libraries have been prepared.
  bool uses_host = false;                     // it names a system library
  std::vector<Written> public_defines{};      // those that a CMake install asks of its users
  std::vector<std::string> link_arguments{};  // and what it asks of the linker, beside folders and libraries
  std::string description{};                  // of the imported headers, encoded
};

// What one module's `[cpp]` says, beside its recipes.
struct ModuleCpp {
  CppSettings settings;  // whose folders are absolute
  std::vector<TemplateInstance> instances;
  std::vector<ModuleId> dependencies;
  std::vector<RecipeId> recipes;  // its own, and those that its dependencies name
  bool uses_host = false;         // as for a Library
};

struct Libraries {
  Store<RecipeId, Library> recipes;
  Store<ModuleId, ModuleCpp> modules;  // empty if no manifest has anything in `[cpp]`

  bool any() const { return modules.size() != 0; }
  RecipeId find(llvm::StringRef name) const;
  // The module and all that it depends on, at any depth, each before its dependencies.
  std::vector<ModuleId> reached_from(ModuleId module) const;
  // The recipe and those that it `uses`, at any depth.
  std::vector<RecipeId> used_by(RecipeId recipe) const;
};

}  // namespace dz::tool
