// The `[targets.<name>]` tables, which define targets or say how to run a built-in one's programs.
#pragma once

#include <map>

#include "toolchain/project/toml.h"
#include "toolchain/project/written.h"
#include "toolchain/support/target.h"

namespace dz::tool {

// Paths in it are absolute.
struct TargetTable {
  Span name_span;
  std::optional<Written> base;
  std::optional<Written> cxx;
  std::optional<std::string> os;
  std::optional<std::string> triple;
  std::optional<std::string> archiver;
  std::optional<std::string> suffix;
  std::optional<std::string> native;
  std::optional<uint32_t> pointer_bits;
  std::optional<Capabilities> capabilities;
  std::vector<std::string> flags;
  std::vector<std::string> link_flags;
  std::vector<std::string> include_dirs;
  std::vector<std::string> runner;
};

using TargetTables = std::map<std::string, TargetTable>;

// `targets` is the table of that name, in a file of `folder`. A key replaces the one that an earlier file gave.
void read_target_tables(const TomlValue& targets, const std::string& folder, TargetTables& tables,
                        Diagnostics& diagnostics);

// Nothing after an error.
std::optional<Target> define_target(const std::string& name, const TargetTable& table, Diagnostics& diagnostics);

}  // namespace dz::tool
