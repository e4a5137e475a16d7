#include "toolchain/lsp/loading.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/libraries/prepare.h"
#include "toolchain/project/git_sources.h"
#include "toolchain/project/targets.h"
#include "toolchain/support/files.h"

namespace dz::lsp {
namespace {

using namespace tool;

void add_manifests(const std::string& folder, std::vector<std::string>& found) {
  std::vector<std::string> inner;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator at(folder, error, /*follow_symlinks=*/false), end; !error && at != end;
       at.increment(error)) {
    const llvm::StringRef name = llvm::sys::path::filename(at->path());
    if (name == manifest_name) found.push_back(at->path());
    const bool is_skipped = name.starts_with(".") || name == "build" || name == "node_modules" ||
                            is_inside(at->path() + "/", vendor_folder(folder));
    if (at->type() == llvm::sys::fs::file_type::directory_file && !is_skipped) inner.push_back(at->path());
  }
  std::ranges::sort(inner);
  for (const std::string& each : inner) add_manifests(each, found);
}

}  // namespace

bool is_current(const std::string& path, FileLog::Entry& entry) {
  if (FileLog().watch(path) != entry.identity) return false;
  if (entry.identity.empty() || entry.content.empty()) return true;
  // It was read so soon after a write that another could have left its identity as it is.
  FileLog now;
  if (now.digest(path) != entry.content) return false;
  entry = now.entries().at(path);
  return true;
}

Loaded load(const std::string& manifest, Depth depth, Surroundings& around) {
  Loaded loaded;
  FileLog log;
  FileLog seen;
  Timings timings;
  Progress progress(/*is_terminal=*/false, /*is_verbose=*/false);
  const LoadContext context{llvm::sys::path::parent_path(manifest).str(),
                            around.install.std_manifest(),
                            loaded.target,
                            loaded.sources,
                            loaded.diagnostics,
                            log,
                            around.environment,
                            progress,
                            &around.documents.texts(),
                            &seen};
  ProjectRequest request;
  request.path = manifest;
  request.mode = around.mode;
  request.git = {.is_offline = true, .writes_lock = false, .leaves_fetching = true};
  if (manifest != around.install.std_manifest()) {
    request.flags = around.flags;
    const auto chosen =
        around.target.empty() ? std::nullopt : choose_target(around.target, manifest, around.install, context);
    if (chosen) loaded.target = *chosen;
  }
  if (!loaded.diagnostics.has_errors()) loaded.project = load_project(request, context);
  if (loaded.project && depth == Depth::everything && read_sources(*loaded.project, context)) {
    const Workshop workshop{around.environment, around.install, loaded.target, around.workers, log, timings, progress};
    prepare_libraries(*loaded.project, {.cxx = "", .runs_programs = false}, workshop, loaded.diagnostics);
  }
  loaded.read = log.entries();
  for (auto& [path, entry] : loaded.read) {
    // A file that is there but cannot be read is not tried again until it changes.
    if (entry.identity.empty() && entry.content != FileLog::absent) entry.identity = FileLog().watch(path);
  }
  loaded.searched = seen.entries();
  return loaded;
}

Loaded load_alone(const std::string& path, Surroundings& around) {
  Loaded loaded = load(around.install.std_manifest(), Depth::everything, around);
  if (!loaded.project) return loaded;
  const std::string* text = around.documents.text(path);
  const std::string name = llvm::sys::path::filename(path).str();
  ModuleInput module;
  module.name = llvm::sys::path::stem(name);
  module.is_library = true;
  module.files = {loaded.sources.add({name, path, name}, text == nullptr ? "" : *text)};
  module.dependencies = {{.key = "std", .module = ModuleId::std, .open = true, .span = {}}};
  loaded.project->input.modules.add(std::move(module));
  return loaded;
}

std::vector<std::string> manifests_below(const std::string& folder) {
  std::vector<std::string> found;
  add_manifests(folder, found);
  return found;
}

}  // namespace dz::lsp
