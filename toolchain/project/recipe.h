// A manifest's `[cpp]` table, with the sections for the build's target added to their bases.
#pragma once

#include <optional>

#include "toolchain/project/toml.h"
#include "toolchain/project/written.h"
#include "toolchain/support/target.h"

namespace dz::tool {

// The keys that `[cpp]` shares with a recipe.
struct CppSettings {
  std::vector<Written> include_dirs;
  std::vector<Written> defines;
  std::vector<Written> lib_dirs;
  std::vector<Written> link_libs;
  std::vector<Written> frameworks;
};

// `[cpp.libs.<name>]`. A text that is empty was not written.
struct Recipe {
  Written name;
  Written root;
  Written git;
  Pin pin;
  CppSettings settings;

  std::vector<Written> sources;
  Written header;
  std::vector<Written> flags;
  std::vector<Written> uses;
  Written cmake;
  std::vector<std::string> options;  // each `NAME=value`

  std::vector<Written> imports;
  bool imports_on_some_target = false;
  std::optional<std::vector<Written>> keeps;
  bool is_all_thread_safe = false;
  std::vector<Written> thread_safe;
};

// An entry of `[cpp.instantiate]`.
struct TemplateInstance {
  Written spelling;
  Written name;
};

struct CppTable {
  CppSettings settings;
  std::vector<Recipe> recipes;
  std::vector<TemplateInstance> instances;
};

// The sections of other targets are checked, and then dropped.
CppTable read_cpp_table(const TomlValue& table, const Target& target, Diagnostics& diagnostics);

}  // namespace dz::tool
