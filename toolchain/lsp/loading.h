// Reads a project as `dz check` does, but from unsaved text, and without running any program or writing the lock file.
#pragma once

#include "toolchain/lsp/documents.h"
#include "toolchain/support/install.h"
#include "toolchain/support/workers.h"

namespace dz::lsp {

// What all the projects of one server share.
struct Surroundings {
  const host::Environment& environment;
  tool::Install install;
  tool::Workers workers{0};
  Documents documents{};
  // These decide which `#if` branches exist.
  std::string target{};  // empty for the host
  std::optional<tool::Mode> mode{};
  std::vector<std::string> flags{};
};

// Files and folders, each as it was when it was read.
using Snapshot = std::map<std::string, tool::FileLog::Entry>;

// Whether `path` is still as it was.
bool is_current(const std::string& path, tool::FileLog::Entry& entry);

struct Loaded {
  Sources sources;
  Diagnostics diagnostics;
  std::optional<tool::Project> project;  // none if the manifests have errors
  tool::Target target = tool::host_target();
  Snapshot read;
  Snapshot searched;  // the folders whose listing decides what the sources are
};

enum class Depth : uint8_t { manifests, everything };

Loaded load(const std::string& manifest, Depth depth, Surroundings& around);

// A file that no project has, as a library of its own with `std` opened.
Loaded load_alone(const std::string& path, Surroundings& around);

// The manifests in a folder and below it, leaving out hidden folders and those that tools fill.
std::vector<std::string> manifests_below(const std::string& folder);

}  // namespace dz::lsp
