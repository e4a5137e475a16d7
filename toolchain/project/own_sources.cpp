#include "toolchain/project/own_sources.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include "toolchain/project/glob.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

std::vector<std::string> sources_of_project(const std::string& root, const LoadContext& context) {
  const llvm::StringRef root_folder = llvm::sys::path::parent_path(root);
  std::vector<std::string> paths;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> manifests;
  manifests.insert(root);
  for (size_t i = 0; i < manifests.size(); ++i) {
    const size_t errors_before = context.diagnostics.error_count();
    const std::optional<Module> module = read_module(manifests[i], {}, context);
    if (!module) continue;
    std::vector<SourcePaths> sources = find_sources(*module, context);
    if (context.diagnostics.error_count() != errors_before) continue;  // `exclude` may not have been understood
    for (SourcePaths& source : sources) paths.push_back(std::move(source.shown));
    for (const Dependency& dependency : module->manifest.dependencies) {
      if (dependency.source != Dependency::Source::path) continue;
      const llvm::ErrorOr<std::string> next =
          canonical(manifest_at(join_path(module->folder, dependency.location.text)));
      if (next && is_inside(*next, root_folder)) manifests.insert(*next);
    }
  }
  return paths;
}

std::vector<std::string> sources_below(const std::string& folder, const std::string& real_folder) {
  std::vector<std::string> paths;
  for (const GlobMatch& match : llvm::cantFail(expand_glob(real_folder, "**/*.dz"))) {
    const bool is_vendored = llvm::StringRef(match.real).contains(vendor_folder("/") + "/");
    if (!is_vendored && is_inside(match.real, real_folder))
      paths.push_back(join_path(folder == "." ? "" : folder, match.path));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<std::string> own_sources(const std::string& path, const LoadContext& context) {
  if (path.empty() || llvm::sys::fs::exists(manifest_at(path))) {
    const std::optional<std::string> root = find_root_manifest(path, context);
    return root ? sources_of_project(*root, context) : std::vector<std::string>();
  }
  const llvm::ErrorOr<std::string> real = canonical(path);
  return real && is_plain_folder(*real) ? sources_below(path, *real) : std::vector<std::string>{path};
}

}  // namespace dz::tool
